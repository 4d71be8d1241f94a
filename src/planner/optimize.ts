import { fetchStatistics } from './estimates/statistics.js'
import { reorderJoins } from './joins/reorder.js'
import type { Plan, Query } from './plan.js'
import { pruneColumns } from './prune.js'
import { bottomUp, topDown, type PlannerContext } from './rule.js'
import { dropRepeatedConditions, orderConditions } from './rules/conditions.js'
import { expandDistinctCalls } from './rules/distinct.js'
import * as empty from './rules/empty.js'
import { limitExistenceTest, summarizeExistenceTest } from './rules/existence.js'
import * as filters from './rules/filters.js'
import * as joins from './rules/joins.js'
import * as limits from './rules/limits.js'
import { mergeProjectIntoAggregate, mergeProjects } from './rules/projects.js'
import { adviseScan } from './rules/scans.js'
import { fuseSummaries } from './rules/summaries.js'
import { inferAcrossJoin } from './rules/transitive.js'
import { mergeWindows } from './rules/windows.js'
import { shareAggregates } from './sharing.js'
import { simplifyExpressions } from './simplify/index.js'
import { decorrelate } from './subqueries/decorrelate.js'
import { nodesOf } from './tree.js'

/** Top-down. Where a filter vanishes into a join, the rules for joins carry on with it. */
const PUSH_FILTERS = [
  filters.mergeFilters,
  joins.narrowOuterJoinsBelowFilter,
  joins.markJoinToSemiJoin,
  joins.leftJoinToAntiJoin,
  filters.pushFilterThroughProject,
  filters.pushFilterThroughAggregate,
  filters.pushFilterThroughSort,
  filters.pushFilterThroughUnion,
  filters.pushFilterThroughWindow,
  filters.pushFilterThroughUnnest,
  filters.pushFilterThroughApply,
  filters.mergeFilterIntoJoin,
  filters.pushFilterThroughJoin,
  joins.narrowOuterJoinsBelowJoin,
  inferAcrossJoin,
  filters.pushJoinCondition,
]

/** Bottom-up. */
const TIDY = [
  simplifyExpressions,
  dropRepeatedConditions,
  empty.propagateEmptyInput,
  empty.removeEmptyJoin,
  empty.removeEmptyUnionInputs,
  mergeProjects,
  mergeProjectIntoAggregate,
  mergeWindows,
  limits.dropTrivialSort,
  limits.dropUnseenSort,
  limits.limitSort,
  limitExistenceTest,
  summarizeExistenceTest,
  orderConditions,
]

/** What the executor cannot do without, besides decorrelation. */
const LOWER = [expandDistinctCalls, joins.extractJoinKeys]

/** Turns the analyzer's plan into one that the executor can run, and run fast. */
export async function optimize({ plan, columns }: Query, context: PlannerContext): Promise<Query> {
  if (context.onlyRequiredRules) {
    return { plan: bottomUp(bottomUp(plan, [decorrelate], context), LOWER, context), columns }
  }
  plan = bottomUp(pruneColumns(plan, columns), [simplifyExpressions], context)
  if (has(plan, 'apply')) {
    // Filters go first, so that a subquery that needs the outer values gets those of the filtered, joined rows.
    plan = topDown(plan, PUSH_FILTERS, context)
    plan = bottomUp(plan, [decorrelate], context)
    plan = bottomUp(plan, [simplifyExpressions, joins.relaxSingleJoin, joins.simplifyJoinToOneRow], context)
  }
  plan = topDown(plan, PUSH_FILTERS, context)
  // Unread columns would keep projections from merging, and tidying leaves more of them.
  plan = pruneColumns(bottomUp(pruneColumns(plan, columns), TIDY, context), columns)
  plan = bottomUp(topDown(plan, [fuseSummaries], context), [adviseScan], context)
  if (has(plan, 'join')) plan = reorderJoins(plan, await fetchStatistics(plan, context.signal), context.columns)
  plan = bottomUp(plan, [filters.mergeFilterIntoJoin, dropRepeatedConditions, ...LOWER], context)
  return { plan: shareAggregates(plan), columns }
}

const has = (plan: Plan, kind: Plan['kind']): boolean => nodesOf(plan).some((node) => node.kind === kind)
