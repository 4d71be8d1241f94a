/**
 * In Postgres NaN equals itself and exceeds every number. That is spelled out in plain comparisons, which the planner
 * knows cannot fail, and a test that NaN does not affect is left alone, so that a scan can still skip data by it.
 */
import { literal, type Expr } from '../../../spi/index.js'
import { and, call, caseOf, not } from '../../typing.js'
import type { Reuse } from '../dialect.js'
import { isFloat } from './types.js'

export function mayBeNan(expr: Expr): boolean {
  if (!isFloat(expr.type)) return false
  if (expr.kind === 'literal') return Number.isNaN(expr.value)
  if (expr.kind !== 'cast') return true
  const [source] = expr.args
  return source.type.kind === 'varchar' || source.type.kind === 'json' || mayBeNan(source)
}

export const isNan = (operand: Expr): Expr => call('<>', operand, operand)

export const nanIf = (condition: Expr, otherwise: Expr): Expr =>
  caseOf([[condition, literal(otherwise.type, NaN)]], otherwise)

/** Undefined where the declared operator is right. */
export function compareFloats(operator: string, left: Expr, right: Expr, reuse: Reuse): Expr | undefined {
  switch (operator) {
    case '=':
      return mayBeNan(left) && mayBeNan(right) ? equal(reuse(left), reuse(right)) : undefined
    case '<>':
      return mayBeNan(left) && mayBeNan(right) ? not(equal(reuse(left), reuse(right))) : undefined
    case '<':
      return mayBeNan(right) ? not(atMost(right, left, reuse)) : undefined
    case '<=':
      return mayBeNan(right) ? atMost(left, right, reuse) : undefined
    case '>':
    case '>=':
      return compareFloats(operator.replace('>', '<'), right, left, reuse)
  }
}

/** Two equalities, each with one operand on either side, so that a join takes both as its keys. */
function equal(left: Expr, right: Expr): Expr {
  const withoutNan = (operand: Expr) => caseOf([[isNan(operand), literal(operand.type, 0)]], operand)
  return and([call('=', withoutNan(left), withoutNan(right)), call('=', isNan(left), isNan(right))])
}

function atMost(low: Expr, high: Expr, reuse: Reuse): Expr {
  if (!mayBeNan(high)) return call('<=', low, high)
  if (!mayBeNan(low)) return not(call('>', low, high))
  // At most one of the two holds. Unlike OR, this is unknown whenever an operand is.
  const bound = reuse(high)
  return call('<>', call('<=', low, bound), isNan(bound))
}
