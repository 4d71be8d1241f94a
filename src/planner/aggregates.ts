import { literal, type Column, type Expr } from '../spi/index.js'
import { coalesce } from './exprs.js'
import type { AggregateCall, Assignment, ColumnFactory } from './plan.js'

/** What rules must know about aggregate functions in order to regroup them. */

/** These give 0 over no rows. All others give NULL. */
const COUNTS = new Set(['count', 'count_if', 'approx_distinct'])

/** Repeating a row does not change these. */
export const IGNORES_DUPLICATES: ReadonlySet<string> = new Set(['min', 'max', 'bool_and', 'bool_or'])

/** The function that makes the call's result of its results over parts of a group, if there is one. */
export function combinerOf({ name, column, distinct }: AggregateCall): string | undefined {
  if (IGNORES_DUPLICATES.has(name)) return name
  if (distinct) return undefined
  // A sum of reals is kept as a double until the end, so partial sums would round.
  return name === 'count' || name === 'count_if' || (name === 'sum' && column.type.kind !== 'real') ? 'sum' : undefined
}

/**
 * For a call whose group may go missing, which shows as NULL: the column to compute it into, and what then makes the
 * call's own column of that, unless NULL is right already.
 */
export function allowingNoRows(call: AggregateCall, factory: ColumnFactory): { column: Column; repair: Assignment[] } {
  if (!COUNTS.has(call.name)) return { column: call.column, repair: [] }
  const column = factory.create(call.column.name, call.column.type)
  const expr: Expr = coalesce(column, literal(column.type, 0))
  return { column, repair: [{ column: call.column, expr }] }
}
