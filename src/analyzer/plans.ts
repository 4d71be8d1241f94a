/** Small builders of plan nodes. */
import { extend as withColumns, isPassThrough, passThrough } from '../planner/build.js'
import {
  outputsOf,
  type Assignment,
  type ColumnFactory,
  type Frame,
  type Plan,
  type SortKey,
  type Window,
} from '../planner/index.js'
import type { Column, Expr } from '../spi/index.js'
import { BIGINT } from '../types/index.js'
import { requireComparable } from './typing.js'

export const DEFAULT_FRAME: Frame = { unit: 'range', start: { kind: 'unbounded' }, end: { kind: 'current' } }

export interface Projection {
  readonly plan: Plan
  /** One for each expression. An expression that is a column of the input is its own. */
  readonly columns: readonly Column[]
}

/** A sort key that is not yet a column. */
export interface Ordering extends Omit<SortKey, 'column'> {
  readonly expr: Expr
}

export function assign(
  factory: ColumnFactory,
  input: Plan,
  exprs: readonly Expr[],
  names: readonly (string | undefined)[] = [],
): Assignment[] {
  const own = new Set<Expr>(outputsOf(input))
  return exprs.map((expr, index) =>
    expr.kind === 'column' && own.has(expr)
      ? passThrough(expr)
      : { column: factory.create(names[index] ?? 'expr', expr.type), expr },
  )
}

/** Puts out the expressions and nothing else. */
export function project(factory: ColumnFactory, input: Plan, exprs: readonly Expr[]): Projection {
  const assignments = assign(factory, input, exprs)
  return { plan: { kind: 'project', input, assignments: eachOnce(assignments) }, columns: columnsOf(assignments) }
}

/** Adds those of the columns that the input does not already have. */
export function extend(input: Plan, assignments: readonly Assignment[]): Plan {
  const added = assignments.filter((assignment) => !isPassThrough(assignment))
  return withColumns(input, added)
}

/** Gives each ordering a column. */
export function sortKeys(factory: ColumnFactory, plan: Plan, orderings: readonly Ordering[]) {
  const assignments = assign(factory, plan, exprsOf(orderings))
  const keys = orderings.map(({ descending, nullsFirst }, index): SortKey => ({
    column: assignments[index].column,
    descending,
    nullsFirst,
  }))
  return { input: extend(plan, assignments), keys: eachOnce(keys) }
}

/** Adds a column that numbers or ranks the rows of each partition. */
export function numbered(
  factory: ColumnFactory,
  input: Plan,
  name: 'rank' | 'row_number',
  window: Pick<Window, 'partitionBy' | 'orderBy'>,
): { plan: Plan; column: Column } {
  const column = factory.create(name, BIGINT)
  return {
    plan: { kind: 'window', input, ...window, calls: [{ column, name, args: [], frame: DEFAULT_FRAME }] },
    column,
  }
}

export function distinct(input: Plan, columns: readonly Column[]): Plan {
  for (const column of columns) requireComparable(column, 'DISTINCT')
  return { kind: 'aggregate', input, keys: eachOnce(columns.map(passThrough)), calls: [] }
}

export function unionAll(factory: ColumnFactory, inputs: readonly Projection[]): Projection {
  if (inputs.length === 1) return inputs[0]
  const columns = inputs[0].columns.map(({ name, type }) => factory.create(name, type))
  return { plan: { kind: 'union', columns, inputs }, columns }
}

export const columnsOf = (holders: readonly { readonly column: Column }[]): Column[] =>
  holders.map(({ column }) => column)

export const exprsOf = (holders: readonly { readonly expr: Expr }[]): Expr[] => holders.map(({ expr }) => expr)

export function eachOnce<Holder extends { readonly column: Column }>(holders: readonly Holder[]): Holder[] {
  return holders.filter((holder, index) => holders.findIndex(({ column }) => column === holder.column) === index)
}
