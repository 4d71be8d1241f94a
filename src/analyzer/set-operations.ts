import { SqlError } from '../errors/index.js'
import { passThrough } from '../planner/build.js'
import type { AggregateCall, ColumnFactory, Plan } from '../planner/index.js'
import { literal, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { BIGINT, INTEGER } from '../types/index.js'
import type { Analysis } from './context.js'
import { distinct, numbered, project, unionAll, type Projection } from './plans.js'
import { planBody } from './queries.js'
import type { Relation, Scope } from './scope.js'
import { and, call, convert, requireComparable, superType } from './typing.js'

interface Operand {
  readonly plan: Plan
  /** Of the result's types. */
  readonly values: readonly Expr[]
}

export function planSetOperation(analysis: Analysis, node: ast.SetOperation, outer: Scope | undefined): Relation {
  const { operator, all } = node
  const name = operator.toUpperCase()
  const relations = node.operands.map((operand) => planBody(analysis, operand, outer))
  const operands = coerceColumns(relations, name)
  const factory = analysis.context.columns
  const { plan, columns } =
    operator === 'union' ? union(factory, operands, all) : (all ? compareAll : compare)(factory, operands, operator)
  return { plan, fields: relations[0].fields.map(({ name }, index) => ({ name, column: columns[index] })) }
}

function coerceColumns(relations: readonly Relation[], name: string): Operand[] {
  const width = relations[0].fields.length
  const odd = relations.find(({ fields }) => fields.length !== width)
  if (odd) {
    throw new SqlError('TYPE_MISMATCH', `${name} query has different number of fields: ${width}, ${odd.fields.length}`)
  }
  const types = relations[0].fields.map((_, index) => {
    const candidates = relations.map(({ fields }) => fields[index].column.type)
    return superType(candidates, `The values in column ${index + 1} of ${name}`)
  })
  return relations.map(({ plan, fields }) => ({
    plan,
    values: fields.map(({ column }, index) => convert(column, types[index])),
  }))
}

function union(factory: ColumnFactory, operands: readonly Operand[], all: boolean): Projection {
  const inputs = operands.map(({ plan, values }) => project(factory, plan, values))
  const { plan, columns } = unionAll(factory, inputs)
  return { plan: all ? plan : distinct(plan, columns), columns }
}

/** Numbering the copies of each row makes them all differ, so that they can be compared as sets. */
function compareAll(
  factory: ColumnFactory,
  operands: readonly Operand[],
  operator: 'intersect' | 'except',
): Projection {
  const inputs = operands.map(({ plan, values }) => project(factory, plan, values))
  const bags = operator === 'except' ? [inputs[0], unionAll(factory, inputs.slice(1))] : inputs
  const sets = bags.map(({ plan, columns }) => {
    const copies = numbered(factory, plan, 'row_number', { partitionBy: [...new Set(columns)], orderBy: [] })
    return { plan: copies.plan, values: [...columns, copies.column] }
  })
  const { plan, columns } = compare(factory, sets, operator)
  return { plan, columns: columns.slice(0, -1) }
}

/** Groups all rows together, which makes NULLs equal, and keeps a group by which operands it has rows from. */
function compare(factory: ColumnFactory, operands: readonly Operand[], operator: 'intersect' | 'except'): Projection {
  const tagged = operands.map(({ plan, values }, index) => ({ plan, values: [literal(INTEGER, index), ...values] }))
  const everything = union(factory, tagged, true)
  const [tag, ...columns] = everything.columns
  for (const column of columns) requireComparable(column, operator.toUpperCase())
  const countWhere = (comparison: string, index: number): AggregateCall => ({
    column: factory.create('count', BIGINT),
    name: 'count',
    args: [],
    filter: call(comparison, tag, literal(INTEGER, index)),
  })
  const calls = operator === 'except' ? [countWhere('>', 0)] : operands.map((_, index) => countWhere('=', index))
  const tests = calls.map(({ column }) => call(operator === 'except' ? '=' : '>', column, literal(BIGINT, 0)))
  const input: Plan = { kind: 'aggregate', input: everything.plan, keys: columns.map(passThrough), calls }
  return { plan: { kind: 'filter', input, predicate: and(tests) }, columns }
}
