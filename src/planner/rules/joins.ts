import { literal, type Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { conditionOf, extend, filter, join } from '../build.js'
import { canFail, implied, rejectsNulls } from '../effects.js'
import { keyBetween } from '../equalities.js'
import { and, conjuncts, FALSE, onlyWhen, operandOf, predicate, substitute, TRUE } from '../exprs.js'
import { outputsOf, type Join, type JoinKey, type Plan } from '../plan.js'
import { hasExactlyOneRow, matchesAtMostOnce } from '../properties.js'
import { rule } from '../rule.js'
import { mapChildren, outputIds } from '../tree.js'

/**
 * Equalities between the sides → keys. A key is computed for every row of its side, so one that can fail keeps the
 * guards that came before it. An equality of arrays or rows is still tested after the match: a NULL inside unsettles it.
 */
export const extractJoinKeys = rule('join', (node) => {
  const [leftIds, rightIds] = [outputIds(node.left), outputIds(node.right)]
  const keys: JoinKey[] = []
  const rest: Expr[] = []
  for (const condition of conjuncts(node.condition)) {
    const key = keyBetween(condition, leftIds, rightIds)
    const guarded = (side: Expr, ids: ReadonlySet<number>) =>
      canFail(side) ? onlyWhen(implied(and(rest), ids), side) : side
    if (key) keys.push({ ...key, left: guarded(key.left, leftIds), right: guarded(key.right, rightIds) })
    if (!key || (!key.nullsMatch && physicalOf(key.left.type) === 'nested')) rest.push(condition)
  }
  return keys.length > 0 ? { ...node, keys, condition: conditionOf(rest) } : undefined
})

/** Single join → left join, where there can be no second match to complain of. */
export const relaxSingleJoin = rule('join', (node) =>
  node.type === 'single' && matchesAtMostOnce(node) ? { ...node, type: 'left' } : undefined,
)

/** Left join → inner join: one with no condition to exactly one row matches every time. */
export const simplifyJoinToOneRow = rule('join', (node) =>
  node.type === 'left' && !node.condition && hasExactlyOneRow(node.right) ? { ...node, type: 'inner' } : undefined,
)

/**
 * Filter(mark, mark join) → semi join, and Filter(NOT mark) → anti join. Not so for NOT IN, which is also unknown for
 * rows that have no match.
 */
export const markJoinToSemiJoin = rule('filter', ({ input, predicate: whole }) => {
  if (input.kind !== 'join' || !input.mark) return undefined
  const { left, right, mark, keys, condition } = input
  const conditions = conjuncts(whole)
  const isMark = (expr?: Expr) => expr?.kind === 'column' && expr.id === mark.id
  const test = conditions.find((expr) => isMark(expr) || (!input.nullAware && isMark(operandOf('not', expr))))
  if (!test) return undefined
  const matching = [...keys.map((key) => predicate('=', key.left, key.right)), ...conjuncts(condition)]
  const value = isMark(test) ? TRUE : FALSE
  const others = conditions.filter((expr) => expr !== test).map((expr) => substitute(expr, new Map([[mark.id, value]])))
  return extend(filter(join(isMark(test) ? 'semi' : 'anti', left, right, matching), others), [
    { column: mark, expr: value },
  ])
})

/** Filter(r IS NULL, left join) → anti join, where the join's condition shows that no matching row has a NULL r. */
export const leftJoinToAntiJoin = rule('filter', ({ input, predicate: whole }) => {
  if (input.kind !== 'join' || input.type !== 'left') return undefined
  const conditions = conjuncts(whole)
  const test = conditions.find((condition) => {
    const operand = operandOf('is null', condition)
    if (operand?.kind !== 'column' || !outputIds(input.right).has(operand.id)) return false
    return rejectsNulls(input.condition ?? TRUE, new Set([operand.id]))
  })
  if (!test) return undefined
  return filter(
    withNullsForRight({ ...input, type: 'anti' }, input),
    conditions.filter((condition) => condition !== test),
  )
})

/** Adds the columns of a join's right side as an unmatched row has them. */
export const withNullsForRight = (plan: Plan, { right }: Join): Plan =>
  extend(
    plan,
    outputsOf(right).map((column) => ({ column, expr: literal(column.type, null) })),
  )

/** An outer join need not pad rows with NULLs that a filter above it rejects. */
export const narrowOuterJoinsBelowFilter = rule('filter', (node) => {
  const input = withoutRejectedPadding(node.input, node.predicate)
  return input === node.input ? undefined : { ...node, input }
})

/** Nor need it make rows that a join above can neither match nor put out unmatched. */
export const narrowOuterJoinsBelowJoin = rule('join', (node) => {
  const { condition } = node
  if (!condition) return undefined
  const left = dropsUnmatched(node, 'left') ? withoutRejectedPadding(node.left, condition) : node.left
  const right = dropsUnmatched(node, 'right') ? withoutRejectedPadding(node.right, condition) : node.right
  return left === node.left && right === node.right ? undefined : { ...node, left, right }
})

function withoutRejectedPadding(plan: Plan, condition: Expr): Plan {
  if (plan.kind === 'filter') return mapChildren(plan, (input) => withoutRejectedPadding(input, condition))
  if (plan.kind !== 'join') return plan
  const padsLeft = isPadded(plan, 'left') && !rejectsNulls(condition, outputIds(plan.left))
  const padsRight = isPadded(plan, 'right') && !rejectsNulls(condition, outputIds(plan.right))
  const isOuter = plan.type === 'left' || plan.type === 'right' || plan.type === 'full'
  const type = !isOuter ? plan.type : padsLeft ? (padsRight ? 'full' : 'right') : padsRight ? 'left' : 'inner'
  const left = padsLeft ? plan.left : withoutRejectedPadding(plan.left, condition)
  const right = type === 'inner' || type === 'right' ? withoutRejectedPadding(plan.right, condition) : plan.right
  return type === plan.type && left === plan.left && right === plan.right ? plan : { ...plan, type, left, right }
}

export type Side = 'left' | 'right'

/** Whether the join may put out NULLs in place of a row of this side. */
export const isPadded = ({ type }: Join, side: Side): boolean =>
  type === 'full' || (side === 'left' ? type === 'right' : type === 'left' || type === 'single')

/** Whether a row of this side that matches nothing might as well not be there. */
export function dropsUnmatched({ type, nullAware }: Join, side: Side): boolean {
  if (side === 'right') return type !== 'right' && type !== 'full' && type !== 'rightAnti' && !nullAware
  return type === 'inner' || type === 'right' || type === 'semi' || type === 'rightSemi' || type === 'rightAnti'
}
