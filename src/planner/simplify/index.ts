import { argsOf, literal, type Expr } from '../../spi/index.js'
import { conditionOf, filter } from '../build.js'
import { implementationOf } from '../effects.js'
import { and, FALSE, isLiteral, mapArgs, or } from '../exprs.js'
import type { PlannerContext, Rule } from '../rule.js'
import { mapExprs } from '../tree.js'
import { compareRowsByField, putLiteralOnRight, singleInToEquality, unwrapCast } from './comparisons.js'
import { dropDecidedBranches, factorDisjunction, flattenConnective, propagateNull, pushNegation } from './logic.js'

/** Gives an expression with the same value, or undefined where it does not apply. */
export type ExprRule = (expr: Expr) => Expr | undefined

const RULES: readonly ExprRule[] = [
  propagateNull,
  pushNegation,
  flattenConnective,
  factorDisjunction,
  dropDecidedBranches,
  singleInToEquality,
  putLiteralOnRight,
  compareRowsByField,
  unwrapCast,
]

/** What is as simple as it gets, so that a later pass neither walks it nor runs a failing constant again. */
const settled = new WeakSet<Expr>()

export function simplify(expr: Expr, context: PlannerContext): Expr {
  if (!('args' in expr) || settled.has(expr)) return expr
  const result = fold(expr, context) ?? rewrite(expr, context)
  settled.add(result)
  return result
}

function rewrite(expr: Expr, context: PlannerContext): Expr {
  const node = mapArgs(expr, (arg) => simplify(arg, context))
  for (const rule of RULES) {
    const rewritten = rule(node)
    if (rewritten) return simplify(rewritten, context)
  }
  return node === expr ? node : (fold(node, context) ?? node)
}

/** A constant that fails is left in place, since it may be in a branch that no row takes. */
function fold(expr: Expr, context: PlannerContext): Expr | undefined {
  if (!isFoldable(expr)) return undefined
  try {
    return literal(expr.type, context.evaluate(expr))
  } catch {
    return undefined
  }
}

/** Folding runs on the main thread, so it leaves out what can take long, and a lambda can. */
function isFoldable(expr: Expr): boolean {
  if (expr.kind === 'column' || expr.kind === 'variable' || expr.kind === 'lambda' || !argsOf(expr).every(isFoldable))
    return false
  return expr.kind !== 'call' || !(implementationOf(expr).volatile || implementationOf(expr).slow)
}

/** Simplifies an expression of which it matters only whether it is true. */
export const simplifyCondition = (condition: Expr, context: PlannerContext): Expr =>
  withNullAsFalse(simplify(condition, context))

function withNullAsFalse(condition: Expr): Expr {
  if (condition.kind !== 'and' && condition.kind !== 'or') return isLiteral(condition, null) ? FALSE : condition
  const changed = mapArgs(condition, withNullAsFalse)
  return changed === condition ? condition : (condition.kind === 'and' ? and : or)(argsOf(changed))
}

/** Folds constants and puts conditions into the forms that other rules look for. A VALUES runs once anyway. */
export const simplifyExpressions: Rule = (plan, context) => {
  if (plan.kind === 'filter') return filter(plan.input, [simplifyCondition(plan.predicate, context)])
  if (plan.kind === 'join' && plan.condition) {
    return { ...plan, condition: conditionOf([simplifyCondition(plan.condition, context)]) }
  }
  return plan.kind === 'values' || plan.kind === 'scan' ? undefined : mapExprs(plan, (expr) => simplify(expr, context))
}
