import { analyzeQuery, type Parameter } from '../../analyzer/index.js'
import { fetchStatistics } from '../../planner/estimates/statistics.js'
import type { Plan, Scan } from '../../planner/index.js'
import type { Column, ColumnStatistics } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import { DOUBLE, isNumeric, VARCHAR, type Type } from '../../types/index.js'
import { formatValue, type SqlValue } from '../../values/index.js'
import type { StatementContext } from '../context.js'
import type { Action } from './action.js'
import type { Row } from './listing.js'
import { show } from './show.js'

const COLUMNS = {
  column_name: VARCHAR,
  data_size: DOUBLE,
  distinct_values_count: DOUBLE,
  nulls_fraction: DOUBLE,
  row_count: DOUBLE,
  low_value: VARCHAR,
  high_value: VARCHAR,
}

/** What the connector tells the planner, of the data that a query's conditions do not rule out. NULL is unknown. */
export async function showStats(
  { query }: ast.ShowStats,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<Action> {
  const analyzed = await analyzeQuery(query, context.forAnalyzer(parameters))
  const list = async (): Promise<Row[]> => {
    const { plan, columns } = await context.optimize(analyzed)
    const scan = onlyScan(plan)
    const statistics = scan && (await fetchStatistics(scan, context.signal)).get(scan)
    const statisticsOf = ({ id }: Column) => {
      const stored = scan?.columns.find((column) => column.id === id)
      return stored && statistics?.columns.get(stored.name)
    }
    const rows = columns.map((column, i) => columnRow(analyzed.names[i], column.type, statisticsOf(column)))
    return [...rows, [null, null, null, null, statistics?.rows ?? null, null, null]]
  }
  return { ...show(context, COLUMNS, list), parameterTypes: analyzed.parameterTypes }
}

function onlyScan(plan: Plan): Scan | undefined {
  if (plan.kind === 'project' || plan.kind === 'filter') return onlyScan(plan.input)
  return plan.kind === 'scan' ? plan : undefined
}

function columnRow(name: string, type: Type, { distinct, nullFraction, min, max }: ColumnStatistics = {}): Row {
  const hasRange = isNumeric(type) || type.kind === 'date' || type.kind === 'timestamp'
  const bound = (value: SqlValue = null) => (hasRange && value !== null ? formatValue(type, value) : null)
  return [name, null, distinct ?? null, nullFraction ?? null, null, bound(min), bound(max)]
}
