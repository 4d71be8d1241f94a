import type { Expr } from '../spi/index.js'
import { isVolatile } from './effects.js'
import { areHeldAlike, operandOf, readsColumns, readsOnly, type ColumnIds } from './exprs.js'
import type { JoinKey, Plan } from './plan.js'
import { childrenOf, outputIds } from './tree.js'

/** The sides of an `=` or `IS NOT DISTINCT FROM` that a hash table could test. */
export function equalityOf(condition: Expr): JoinKey | undefined {
  const negated = operandOf('not', condition)
  const test = negated ?? condition
  if (test.kind !== 'call' || test.name !== (negated ? 'is distinct from' : '=')) return undefined
  const [left, right] = test.args
  if (!readsColumns(left) || !readsColumns(right) || !areHeldAlike(left.type, right.type) || isVolatile(test)) {
    return undefined
  }
  return negated ? { left, right, nullsMatch: true } : { left, right }
}

/** The condition as an equality between these two sets of columns, turned to face them. */
export function keyBetween(condition: Expr, leftIds: ColumnIds, rightIds: ColumnIds): JoinKey | undefined {
  const key = equalityOf(condition)
  if (!key) return undefined
  if (readsOnly(key.left, leftIds) && readsOnly(key.right, rightIds)) return key
  if (readsOnly(key.right, leftIds) && readsOnly(key.left, rightIds))
    return { ...key, left: key.right, right: key.left }
  return undefined
}

/** Whether the condition would be a key of some join in the plan, if it were moved down to it. */
export function isKeyWithin(plan: Plan, condition: Expr): boolean {
  const child = childrenOf(plan).find((child) => readsOnly(condition, outputIds(child)))
  if (child) return isKeyWithin(child, condition)
  return plan.kind === 'join' && keyBetween(condition, outputIds(plan.left), outputIds(plan.right)) !== undefined
}
