import { argsOf, type Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { isHarmless } from '../effects.js'
import { and, conjuncts, MIRRORED, partition } from '../exprs.js'
import type { Estimate } from './estimate.js'
import { selectivity } from './selectivity.js'

/**
 * Puts first the conjuncts that drop the most rows for their cost. Those that can fail come last, in their own order,
 * and so stay behind every guard that they had.
 */
export function orderConjuncts(condition: Expr, input: Estimate): Expr {
  if (condition.kind !== 'and') return condition
  const [harmless, failing] = partition(conjuncts(condition), isHarmless)
  const ranked = harmless.map((expr) => ({ expr, rank: costOf(expr) / (1.01 - selectivity(expr, input)) }))
  return and([...ranked.sort((a, b) => a.rank - b.rank).map(({ expr }) => expr), ...failing])
}

/** In comparisons of two numbers. */
function costOf(expr: Expr): number {
  if (!('args' in expr)) return 0
  const operands = argsOf(expr).reduce((sum, arg) => sum + costOf(arg), 0)
  if (expr.kind === 'and' || expr.kind === 'or') return operands
  const isComparison = expr.kind === 'in' || (expr.kind === 'call' && MIRRORED.has(expr.name))
  const readsBytes = expr.args.some(({ type }) => physicalOf(type) === 'bytes' || physicalOf(type) === 'nested')
  return operands + (!readsBytes ? 1 : isComparison ? 3 : 15)
}
