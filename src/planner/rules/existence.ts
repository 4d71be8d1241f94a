import type { Call, Expr } from '../../spi/index.js'
import { BOOLEAN, isOrderable, physicalOf } from '../../types/index.js'
import { isVolatile } from '../effects.js'
import { mapArgs, MIRRORED, operandOf, or, predicate, readsOnly } from '../exprs.js'
import type { Join } from '../plan.js'
import { hasAtMostOneRow } from '../properties.js'
import { rule } from '../rule.js'
import { outputIds } from '../tree.js'

/** A join that asks only whether a row has a match, and has no key to look it up by, needs few of the right rows. */

const asksExistence = ({ type, keys }: Join): boolean =>
  (type === 'mark' || type === 'semi' || type === 'anti') && keys.length === 0

/** With no condition, any one row will do. */
export const limitExistenceTest = rule('join', (node) =>
  asksExistence(node) && !node.condition && !hasAtMostOneRow(node.right)
    ? { ...node, right: { kind: 'limit', input: node.right, offset: 0, count: 1 } }
    : undefined,
)

/**
 * If x < y holds for some y, it holds for the least or the greatest. So does its negation, and its being unknown, given
 * that NULL and NaN are kept apart from the other values.
 */
export const summarizeExistenceTest = rule('join', (node, { columns: factory }) => {
  const { condition, left, right } = node
  const comparison = asksExistence(node) && condition && decisiveComparisonIn(condition)
  if (!comparison || isVolatile(comparison) || hasAtMostOneRow(right)) return undefined
  const [own, value] = readsOnly(comparison.args[0], outputIds(left)) ? comparison.args : comparison.args.toReversed()
  const isBetweenSides = readsOnly(own, outputIds(left)) && readsOnly(value, outputIds(right))
  if (!isBetweenSides || physicalOf(value.type) === 'nested' || !isOrderable(value.type)) return undefined

  const sort = { column: factory.create('ordinary', BOOLEAN), expr: predicate('=', value, value) }
  const calls = ['min', 'max'].map((name) => ({ column: factory.create(name, value.type), name, args: [value] }))
  const replace = (expr: Expr, extreme: Expr): Expr =>
    expr === value ? extreme : mapArgs(expr, (arg) => replace(arg, extreme))
  return {
    ...node,
    right: { kind: 'aggregate', input: right, keys: [sort], calls },
    condition: or(calls.map(({ column }) => replace(condition, column))),
  }
})

/** The comparison that is all there is to the condition, unless the condition seeks an equal value. */
function decisiveComparisonIn(condition: Expr): Call | undefined {
  const [unknown, negated] = [operandOf('is null', condition), operandOf('not', condition)]
  const test = operandOf('not', unknown) ?? unknown ?? negated ?? condition
  if (test.kind !== 'call' || !MIRRORED.has(test.name)) return undefined
  return unknown || test.name !== (negated ? '<>' : '=') ? test : undefined
}
