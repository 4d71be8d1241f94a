import type { Plan } from '../plan.js'
import { hasAtMostOneRow } from '../properties.js'
import { rule, type Rule } from '../rule.js'
import { mapChildren } from '../tree.js'

/** Limit(Sort(x)): the sort need keep only the rows that the limit skips or passes. */
export const limitSort = rule('limit', (node) => {
  if (node.count === undefined) return undefined
  const limit = node.offset + node.count
  const limited = (plan: Plan): Plan =>
    plan.kind === 'sort' ? { ...plan, limit } : plan.kind === 'project' ? mapChildren(plan, limited) : plan
  const input = limited(node.input)
  return input === node.input ? undefined : { ...node, input }
})

/** Sort(x) → x: a single row is already ordered. */
export const dropTrivialSort = rule('sort', ({ input }) => (hasAtMostOneRow(input) ? input : undefined))

/** A join, union, aggregate or other sort does not keep the order of its input, so only a limit gives that a meaning. */
export const dropUnseenSort: Rule = (plan) => {
  if (plan.kind !== 'join' && plan.kind !== 'union' && plan.kind !== 'aggregate' && plan.kind !== 'sort')
    return undefined
  const changed = mapChildren(plan, unsorted)
  return changed === plan ? undefined : changed
}

function unsorted(plan: Plan): Plan {
  if (plan.kind === 'sort' && plan.limit === undefined) return plan.input
  return plan.kind === 'project' || plan.kind === 'filter' ? mapChildren(plan, unsorted) : plan
}
