import { fingerprint } from '../exprs.js'
import type { Aggregate, Assignment, Plan } from '../plan.js'
import { groupCost, groupKeyCost, WINDOW_COST } from './costs.js'
import {
  estimateExpr,
  product,
  sum,
  unknownColumn,
  withAvoidableCost,
  type ColumnEstimate,
  type Estimate,
} from './estimate.js'
import { estimateFilter } from './selectivity.js'

/** No statistics cover these. */
const ELEMENTS_PER_ROW = 10
const ROWS_PER_ROUND = 100
const ROUNDS = 10

/** Estimates for every node but scans and joins, from those of its children. */
export function estimateOperator(
  plan: Exclude<Plan, { kind: 'scan' | 'join' | 'apply' | 'shared' }>,
  inputs: readonly Estimate[],
): Estimate {
  const [input] = inputs
  switch (plan.kind) {
    case 'values': {
      const rows = Math.max(1, plan.rows.length)
      const columns = plan.columns.map(({ id }, i) => {
        const distinct = Math.max(1, new Set(plan.rows.map((row) => fingerprint(row[i]))).size)
        return [id, { ...unknownColumn(distinct), isGuess: false, tableRows: rows }] as const
      })
      return { rows, cost: 0, columns: new Map(columns) }
    }
    case 'filter':
      return estimateFilter(input, plan.predicate)
    case 'project':
      return { ...input, columns: assigned(plan.assignments, input) }
    case 'aggregate':
      return estimateAggregate(plan, input)
    case 'sort':
      return input
    case 'limit':
      return { rows: Math.max(1, Math.min(input.rows, plan.count ?? Infinity)), cost: 0, columns: unfilterable(input) }
    case 'window':
      return { rows: input.rows, cost: input.cost + input.rows * WINDOW_COST, columns: unfilterable(input) }
    case 'unnest':
      return { ...input, rows: input.rows * ELEMENTS_PER_ROW }
    case 'recursion':
      return {
        rows: input.rows + ROUNDS * inputs[1].rows,
        cost: input.cost + ROUNDS * inputs[1].cost,
        columns: new Map(),
      }
    case 'earlierRows':
      return { rows: ROWS_PER_ROUND * (plan.rounds === 'all' ? ROUNDS : 1), cost: 0, columns: new Map() }
    case 'union': {
      const rows = sum(inputs.map(({ rows }) => rows))
      const columns = plan.columns.map(({ id }, i) => {
        const parts = plan.inputs.map(({ columns }, input) => estimateExpr(columns[i], inputs[input]))
        return [id, united(parts, rows)] as const
      })
      return { rows, cost: sum(inputs.map(({ cost }) => cost)), columns: new Map(columns) }
    }
  }
}

/** The columns as they are above a node that no join's filter passes. */
const unfilterable = ({ columns }: Estimate): Map<number, ColumnEstimate> =>
  new Map([...columns].map(([id, column]) => [id, { ...column, avoidableCost: undefined }]))

const assigned = (assignments: readonly Assignment[], input: Estimate): Map<number, ColumnEstimate> =>
  new Map(assignments.map(({ column, expr }) => [column.id, estimateExpr(expr, input)]))

function estimateAggregate({ keys }: Aggregate, input: Estimate): Estimate {
  const columns = keys.map(({ expr }) => estimateExpr(expr, input))
  const rows = countGroups(columns, input.rows)
  const keyCost = sum(keys.map(({ expr }, i) => groupKeyCost(expr.type, columns[i].distinct)))
  const cost = keys.length === 0 ? 0 : input.rows * (groupCost(rows) + keyCost)
  const entries = keys.map(
    ({ column }, i) => [column.id, withAvoidableCost(columns[i], (below) => below + cost)] as const,
  )
  return { rows, cost: input.cost + cost, columns: new Map(entries) }
}

/** Keys that come from tables of one size are taken to come from one table, whose rows bound their combinations. */
function countGroups(keys: readonly ColumnEstimate[], rows: number): number {
  const byTable = new Map<number, number>()
  for (const { distinct, tableRows } of keys) {
    byTable.set(tableRows, Math.min(tableRows, distinct * (byTable.get(tableRows) ?? 1)))
  }
  return Math.max(1, Math.min(rows, product([...byTable.values()])))
}

/** The inputs of a union are taken to draw from the same values, unless each has one of its own. */
function united(parts: readonly ColumnEstimate[], rows: number): ColumnEstimate {
  const widest = parts.reduce((a, b) => (b.population > a.population ? b : a))
  const population = Math.max(widest.population, parts.length)
  const distinct = Math.max(parts.length, ...parts.map((part) => part.distinct))
  const avoidableCost = sum(parts.map((part) => part.avoidableCost ?? 0))
  return withAvoidableCost({ ...widest, population, distinct, tableRows: rows }, () => avoidableCost)
}
