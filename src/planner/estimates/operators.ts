import type { Aggregate, Assignment, Filter, Limit, Project, Sort, Union, Values } from '../plan.js'
import { groupCost } from './costs.js'
import { estimateExpr, unknownColumn, type ColumnEstimate, type Estimate } from './estimate.js'
import { estimateFilter } from './selectivity.js'

/** Estimates for every node but scans and joins, from those of its children. */
export function estimateOperator(
  plan: Values | Filter | Project | Aggregate | Sort | Limit | Union,
  inputs: readonly Estimate[],
): Estimate {
  const [input] = inputs
  switch (plan.kind) {
    case 'values':
      return { rows: Math.max(1, plan.rows.length), work: 0, columns: new Map() }
    case 'filter':
      return estimateFilter(input, plan.predicate)
    case 'project':
      return { ...input, columns: assigned(plan.assignments, input) }
    case 'aggregate': {
      const columns = assigned(plan.keys, input)
      const rows = countGroups([...columns.values()], input.rows)
      return { rows, work: input.work + input.rows * groupCost(rows), columns }
    }
    case 'sort':
      return input
    case 'limit': {
      const columns = new Map([...input.columns].map(([id, column]) => [id, { ...column, isScanned: false }]))
      return { rows: Math.max(1, Math.min(input.rows, plan.count ?? Infinity)), work: 0, columns }
    }
    case 'union': {
      const rows = inputs.reduce((sum, { rows }) => sum + rows, 0)
      const columns = plan.columns.map(({ id }, i) => {
        const parts = plan.inputs.map(({ columns }, input) => estimateExpr(columns[i], inputs[input]))
        return [id, united(parts, rows)] as const
      })
      return { rows, work: inputs.reduce((sum, { work }) => sum + work, 0), columns: new Map(columns) }
    }
  }
}

const assigned = (assignments: readonly Assignment[], input: Estimate): Map<number, ColumnEstimate> =>
  new Map(assignments.map(({ column, expr }) => [column.id, estimateExpr(expr, input)]))

/** Keys that come from tables of one size are taken to come from one table, whose rows bound their combinations. */
export function countGroups(keys: readonly ColumnEstimate[], rows: number): number {
  const byTable = new Map<number, number>()
  for (const { distinct, tableRows } of keys) {
    byTable.set(tableRows, Math.min(tableRows, distinct * (byTable.get(tableRows) ?? 1)))
  }
  return Math.max(
    1,
    Math.min(
      rows,
      [...byTable.values()].reduce((product, count) => product * count, 1),
    ),
  )
}

/** The inputs of a union are taken to draw from the same values, unless each has one of its own. */
function united(parts: readonly ColumnEstimate[], rows: number): ColumnEstimate {
  const widest = parts.reduce((a, b) => (b.population > a.population ? b : a))
  const population = Math.max(widest.population, parts.length)
  const distinct = Math.max(parts.length, ...parts.map((part) => part.distinct))
  return { ...widest, population, distinct, tableRows: rows, isScanned: parts.every(({ isScanned }) => isScanned) }
}
