import type { Expr } from '../../spi/index.js'
import { conditionOf, filter } from '../build.js'
import { canFail, implied, isVolatile } from '../effects.js'
import { isKeyWithin } from '../equalities.js'
import { and, conjuncts, hasZones, idsOf, readsOnly, substitute, type ColumnIds } from '../exprs.js'
import { FEW_OPERATIONS, inlinable } from '../inlining.js'
import type { Aggregate, Assignment, Filter, Plan, Project } from '../plan.js'
import { rule, type PlannerContext } from '../rule.js'
import { simplifyCondition } from '../simplify/index.js'
import { outputIds } from '../tree.js'
import { dropsUnmatched, isPadded } from './joins.js'

/** Moving filters towards the scans. These rules run top-down, so one pass takes a condition all the way. */

interface Division {
  readonly moved: Expr[]
  readonly kept: Expr[]
}

/**
 * Sorts conditions into those that can move to where only some columns are known, and those that stay. Of one that
 * stays, what it implies moves instead. One that can fail moves only if it would meet no row that it does not meet now:
 * `isUnguarded` says so, given whether an earlier condition is staying behind.
 */
function divide(
  conditions: readonly Expr[],
  ids: ColumnIds,
  isUnguarded: (condition: Expr, overtakes: boolean) => boolean,
): Division {
  const division: Division = { moved: [], kept: [] }
  for (const condition of conditions) {
    const moves =
      readsOnly(condition, ids) &&
      !isVolatile(condition) &&
      (!canFail(condition) || isUnguarded(condition, division.kept.length > 0))
    division.moved.push(moves ? condition : implied(condition, ids))
    if (!moves) division.kept.push(condition)
  }
  return division
}

/** A join's key goes to its join even if it can fail, since the alternative is a cross product. */
const divideFor = (child: Plan, conditions: readonly Expr[], keepsAllRows: boolean): Division =>
  divide(
    conditions,
    outputIds(child),
    (condition, overtakes) => (keepsAllRows && !overtakes) || isKeyWithin(child, condition),
  )

const movesNothing = ({ moved }: Division): boolean => conditionOf(moved) === undefined

const filterBelow = (node: Extract<Plan, { input: Plan }>, division: Division): Plan | undefined =>
  movesNothing(division) ? undefined : filter({ ...node, input: filter(node.input, division.moved) }, division.kept)

/** Filter(Filter(x)) → Filter(x), with the lower conditions first. */
export const mergeFilters = rule('filter', ({ input, predicate }) =>
  input.kind === 'filter' ? filter(input, [predicate]) : undefined,
)

function pushThrough(
  node: Filter,
  below: Project | Aggregate,
  assignments: readonly Assignment[],
  context: PlannerContext,
) {
  const definitions = inlinable(assignments, [node.predicate], FEW_OPERATIONS)
  const division = divide(
    conjuncts(node.predicate),
    definitions,
    (condition, overtakes) => !overtakes || isKeyWithin(below, condition),
  )
  if (movesNothing(division)) return undefined
  const moved = simplifyCondition(substitute(and(division.moved), definitions), context)
  return filter({ ...below, input: filter(below.input, [moved]) }, division.kept)
}

/** A condition on a projected column is one on its expression, unless that gives another value each time. */
export const pushFilterThroughProject = rule('filter', (node, context) =>
  node.input.kind === 'project' ? pushThrough(node, node.input, node.input.assignments, context) : undefined,
)

/** A condition on the keys removes whole groups. With no keys there is a row even when the input has none. */
export const pushFilterThroughAggregate = rule('filter', (node, context) =>
  node.input.kind === 'aggregate' && node.input.keys.length > 0
    ? pushThrough(node, node.input, node.input.keys, context)
    : undefined,
)

/** Filtering keeps the order, so it may come first. */
export const pushFilterThroughSort = rule('filter', ({ input, predicate }) =>
  input.kind === 'sort' && input.limit === undefined
    ? { ...input, input: filter(input.input, [predicate]) }
    : undefined,
)

/** Each row of a union is a row of one of its inputs. */
export const pushFilterThroughUnion = rule('filter', ({ input: union, predicate }) => {
  if (union.kind !== 'union') return undefined
  const division = divideFor(union, conjuncts(predicate), true)
  if (movesNothing(division)) return undefined
  const inputs = union.inputs.map(({ plan, columns }) => {
    const names = new Map(union.columns.map(({ id }, i) => [id, columns[i]]))
    return { plan: filter(plan, [substitute(and(division.moved), names)]), columns }
  })
  return filter({ ...union, inputs }, division.kept)
})

/** A condition on the partition keys removes whole partitions, and no call looks beyond its own. */
export const pushFilterThroughWindow = rule('filter', ({ input: window, predicate }) => {
  if (window.kind !== 'window') return undefined
  const keys = idsOf(window.partitionBy.filter(({ type }) => !hasZones(type)))
  return filterBelow(
    window,
    divide(conjuncts(predicate), keys, (_, overtakes) => !overtakes),
  )
})

/** A condition on the input's columns is the same for all the rows that one row becomes. */
export const pushFilterThroughUnnest = rule('filter', ({ input: unnest, predicate }) =>
  unnest.kind === 'unnest'
    ? filterBelow(unnest, divideFor(unnest.input, conjuncts(predicate), !!unnest.outer))
    : undefined,
)

/** Fewer rows for the subquery to run on, and a smaller domain if it needs one. */
export const pushFilterThroughApply = rule('filter', ({ input: apply, predicate }) => {
  if (apply.kind !== 'apply') return undefined
  const dropsRows = apply.use.kind === 'lateral' && apply.use.type === 'inner'
  return filterBelow(apply, divideFor(apply.input, conjuncts(predicate), !dropsRows))
})

/** A filter over an inner join is more of its condition. */
export const mergeFilterIntoJoin = rule('filter', ({ input, predicate }) =>
  input.kind === 'join' && input.type === 'inner'
    ? { ...input, condition: conditionOf([...conjuncts(input.condition), predicate]) }
    : undefined,
)

/** Only to a side that is never padded with NULLs: on the other, it would make unmatched rows, not remove them. */
export const pushFilterThroughJoin = rule('filter', ({ input: node, predicate }) => {
  if (node.kind !== 'join' || node.type === 'inner') return undefined
  const side = node.type === 'right' ? 'right' : 'left'
  if (isPadded(node, side)) return undefined
  const division = divideFor(node[side], conjuncts(predicate), node.type !== 'semi' && node.type !== 'anti')
  return movesNothing(division)
    ? undefined
    : filter({ ...node, [side]: filter(node[side], division.moved) }, division.kept)
})

/** A row that fails a condition on its own side matches nothing, so it can go if unmatched rows are not put out. */
export const pushJoinCondition = rule('join', (node) => {
  let result = node
  for (const side of ['left', 'right'] as const) {
    if (!dropsUnmatched(node, side)) continue
    const division = divideFor(node[side], conjuncts(result.condition), false)
    if (movesNothing(division)) continue
    result = { ...result, [side]: filter(node[side], division.moved), condition: conditionOf(division.kept) }
  }
  return result === node ? undefined : result
})
