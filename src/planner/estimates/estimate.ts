import { columnsIn, type ColumnStatistics, type Expr, type TableStatistics } from '../../spi/index.js'
import { isInteger, physicalOf, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import type { Scan } from '../plan.js'

/** Guesses about a plan's rows. They steer the choice between plans, and never decide a result. */
export interface Estimate {
  readonly rows: number
  /** In nanoseconds, leaving out what every plan pays alike, such as reading the tables. */
  readonly cost: number
  /** By id. Nothing is known of a column that is not here. */
  readonly columns: ReadonlyMap<number, ColumnEstimate>
}

export interface ColumnEstimate {
  /** How many values the rows draw from. Filters on other columns leave this as it is. */
  readonly population: number
  /** The most that `population` could be, by the table's rows and the column's range. It is this unless measured. */
  readonly ceiling: number
  /** Whether `population` is merely the table's rows, for want of anything better. */
  readonly isGuess: boolean
  /** Whether it has a whole number for each row of its table, with no gaps, as a generated key has. */
  readonly isSerial?: boolean
  /** At most this many values are left. */
  readonly distinct: number
  /** Of the table that the column comes from: no combination of its columns has more values. */
  readonly tableRows: number
  readonly nullFraction: number
  /** In the column's own units. */
  readonly range?: { readonly min: number; readonly max: number }
  /**
   * The part of the plan's cost that is saved if a join's filter on this column drops every row as it is scanned.
   * Absent if no such filter would reach a scan.
   */
  readonly avoidableCost?: number
}

export const NO_STATISTICS: Estimate = { rows: 1e6, cost: 0, columns: new Map() }

export const sum = (terms: readonly number[]): number => terms.reduce((a, b) => a + b, 0)
export const product = (factors: readonly number[]): number => factors.reduce((a, b) => a * b, 1)

export function estimateScan({ columns }: Scan, statistics: TableStatistics): Estimate {
  const rows = Math.max(1, statistics.rows)
  const estimates = columns.map(
    ({ id, name, type }) => [id, scanned(type, statistics.columns.get(name) ?? {}, rows)] as const,
  )
  return { rows, cost: 0, columns: new Map(estimates) }
}

function scanned(type: Type, statistics: ColumnStatistics, rows: number): ColumnEstimate {
  const [min, max] = [numberOf(statistics.min), numberOf(statistics.max)]
  const range = min !== undefined && max !== undefined ? { min, max } : undefined
  const span = physicalOf(type) === 'exact' ? spanOf({ range }) : undefined
  const ceiling = Math.max(1, Math.min(rows, span ?? Infinity))
  const population = Math.max(1, Math.min(ceiling, statistics.distinct ?? Infinity))
  const isGuess = statistics.distinct === undefined && span === undefined
  const nullFraction = statistics.nullFraction ?? 0
  const isSerial = span === rows
  return {
    population,
    ceiling,
    isGuess,
    isSerial,
    distinct: population,
    tableRows: rows,
    nullFraction,
    range,
    avoidableCost: 0,
  }
}

/** A column that no filter reaches stays so. */
export function withAvoidableCost(
  column: ColumnEstimate,
  change: (before: number) => number | undefined,
): ColumnEstimate {
  return column.avoidableCost === undefined ? column : { ...column, avoidableCost: change(column.avoidableCost) }
}

/** How many whole numbers the column's range holds. */
export const spanOf = ({ range }: Pick<ColumnEstimate, 'range'>): number | undefined =>
  range && range.max - range.min + 1

export function numberOf(value: SqlValue | undefined): number | undefined {
  const isNumeric = typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean'
  return isNumeric && Number.isFinite(Number(value)) ? Number(value) : undefined
}

export function unknownColumn(rows: number): ColumnEstimate {
  return {
    population: rows,
    ceiling: Infinity,
    isGuess: true,
    distinct: rows,
    tableRows: rows,
    nullFraction: 0,
  }
}

/** A function of one column is taken to have as many values as the column has. */
export function estimateExpr(expr: Expr, input: Estimate): ColumnEstimate {
  const { rows, columns } = input
  if (expr.kind === 'literal') return { ...unknownColumn(1), isGuess: false }
  if (expr.kind === 'column') {
    const known = columns.get(expr.id) ?? unknownColumn(rows)
    return known.distinct > rows ? { ...known, distinct: rows } : known
  }
  if (expr.kind === 'cast' && isInteger(expr.type) && isInteger(expr.args[0].type))
    return estimateExpr(expr.args[0], input)
  if (expr.type.kind === 'boolean') return { ...unknownColumn(2), isGuess: false }
  const read = columnsIn([expr])
  if (read.length !== 1) return unknownColumn(rows)
  return { ...estimateExpr(read[0], input), isGuess: true, isSerial: false, range: undefined, avoidableCost: undefined }
}
