import { emptied, extend, project } from '../build.js'
import { FALSE, isLiteral } from '../exprs.js'
import type { Plan } from '../plan.js'
import { rule, type Rule } from '../rule.js'
import { dropsUnmatched, withNullsForRight } from './joins.js'

/** Plans that are known to have no rows read no data. These rules run bottom-up. */

const isEmpty = (plan: Plan): boolean => plan.kind === 'values' && plan.rows.length === 0

/** No rows in, no rows out; but an aggregate with no keys still has its one. */
export const propagateEmptyInput: Rule = (plan) => {
  if (!('input' in plan) || (plan.kind === 'aggregate' && plan.keys.length === 0)) return undefined
  const passesNothing =
    (plan.kind === 'filter' && isLiteral(plan.predicate, false)) || (plan.kind === 'limit' && plan.count === 0)
  return passesNothing || isEmpty(plan.input) ? emptied(plan) : undefined
}

/** With an empty side nothing matches, which leaves the other side's unmatched rows, if the join keeps them. */
export const removeEmptyJoin = rule('join', (node) => {
  const { left, right, mark } = node
  if (isEmpty(left)) return dropsUnmatched(node, 'right') || node.nullAware ? emptied(node) : undefined
  if (!isEmpty(right)) return undefined
  if (dropsUnmatched(node, 'left')) return emptied(node)
  if (mark) return extend(left, [{ column: mark, expr: FALSE }])
  return node.type === 'anti' ? left : withNullsForRight(left, node)
})

/** An empty input adds nothing to a union. */
export const removeEmptyUnionInputs = rule('union', (union) => {
  const inputs = union.inputs.filter(({ plan }) => !isEmpty(plan))
  if (inputs.length === union.inputs.length) return undefined
  if (inputs.length !== 1) return inputs.length === 0 ? emptied(union) : { ...union, inputs }
  return project(
    inputs[0].plan,
    union.columns.map((column, i) => ({ column, expr: inputs[0].columns[i] })),
  )
})
