import { isPassThrough } from './build.js'
import { keyBetween } from './equalities.js'
import { conjuncts, idsOf } from './exprs.js'
import type { Join, Plan } from './plan.js'
import { outputIds } from './tree.js'

/** What is certain about a plan's rows, whatever the data. */

export function hasExactlyOneRow(plan: Plan): boolean {
  if (plan.kind === 'project' || plan.kind === 'sort' || plan.kind === 'window') return hasExactlyOneRow(plan.input)
  if (plan.kind === 'values') return plan.rows.length === 1
  return plan.kind === 'aggregate' && plan.keys.length === 0
}

export const hasAtMostOneRow = (plan: Plan): boolean => isUniqueOn(plan, new Set())

/** Whether no two rows agree in all of these columns. */
function isUniqueOn(plan: Plan, ids: ReadonlySet<number>): boolean {
  switch (plan.kind) {
    case 'values':
      return plan.rows.length <= 1
    case 'aggregate':
      return plan.keys.every(({ column, expr }) => ids.has(column.id) || expr.kind === 'literal')
    case 'limit':
      return (plan.count ?? Infinity) <= 1 || isUniqueOn(plan.input, ids)
    case 'filter':
    case 'sort':
    case 'window':
      return isUniqueOn(plan.input, ids)
    case 'project': {
      const sources = plan.assignments.filter(({ column }) => ids.has(column.id)).map(({ expr }) => expr)
      return isUniqueOn(plan.input, idsOf(sources.filter((expr) => expr.kind === 'column')))
    }
    default:
      return false
  }
}

/** Whether no left row can match two right rows. */
export function matchesAtMostOnce({ left, right, condition }: Join): boolean {
  const keys = conjuncts(condition).map((conjunct) => keyBetween(conjunct, outputIds(left), outputIds(right))?.right)
  return isUniqueOn(right, idsOf(keys.filter((key) => key?.kind === 'column')))
}

/** Whether the node does no more than leave columns out. */
export const onlyNarrows = (plan: Plan): boolean => plan.kind === 'project' && plan.assignments.every(isPassThrough)
