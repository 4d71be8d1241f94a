/** Small builders of plan nodes. */
import { extend as withColumns, isPassThrough, passThrough } from '../planner/build.js'
import { outputsOf, type Assignment, type ColumnFactory, type Plan } from '../planner/index.js'
import type { Column, Expr } from '../spi/index.js'

export interface Projection {
  readonly plan: Plan
  /** One for each expression. An expression that is a column of the input is its own. */
  readonly columns: readonly Column[]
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

export function distinct(input: Plan, columns: readonly Column[]): Plan {
  return { kind: 'aggregate', input, keys: eachOnce(columns.map(passThrough)), calls: [] }
}

export function unionAll(factory: ColumnFactory, inputs: readonly Projection[]): Projection {
  const columns = inputs[0].columns.map(({ name, type }) => factory.create(name, type))
  return { plan: { kind: 'union', columns, inputs }, columns }
}

export const columnsOf = (holders: readonly { readonly column: Column }[]): Column[] =>
  holders.map(({ column }) => column)

export function eachOnce<Holder extends { readonly column: Column }>(holders: readonly Holder[]): Holder[] {
  return holders.filter((holder, index) => holders.findIndex(({ column }) => column === holder.column) === index)
}
