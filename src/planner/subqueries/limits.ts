import { literal } from '../../spi/index.js'
import { BIGINT, BOOLEAN, rowOf } from '../../types/index.js'
import { filter, passThrough, project } from '../build.js'
import { predicate, TRUE } from '../exprs.js'
import { outputsOf } from '../plan.js'
import type { AggregateCall, ColumnFactory, Frame, Limit, Plan, SortKey } from '../plan.js'
import { copyPlan, outputIds } from '../tree.js'

const ROWS_SO_FAR: Frame = { unit: 'range', start: { kind: 'unbounded' }, end: { kind: 'current' } }

/** The same rows from nodes that can take keys, and so can count for each outer row apart. */
export function withoutLimit({ input, offset, count }: Limit, factory: ColumnFactory): Plan {
  const { plan, keys } = withSortKeys(input)
  if (offset === 0 && count === 1 && keys.length === 0) return anyOneRow(input, factory)
  const position = factory.create('position', BIGINT)
  const calls = [{ column: position, name: 'row_number', args: [], frame: ROWS_SO_FAR }]
  return filter({ kind: 'window', input: plan, partitionBy: [], orderBy: keys, calls }, [
    offset > 0 ? predicate('>', position, literal(BIGINT, offset)) : TRUE,
    count === undefined ? TRUE : predicate('<=', position, literal(BIGINT, offset + count)),
  ])
}

/** The order of the plan's rows, and the plan with the columns that it takes to see that order. */
function withSortKeys(node: Plan): { plan: Plan; keys: readonly SortKey[] } {
  // An outer column is the same in all rows, so it orders nothing.
  if (node.kind === 'sort')
    return { plan: node, keys: node.keys.filter(({ column }) => outputIds(node).has(column.id)) }
  if (node.kind !== 'project' && node.kind !== 'filter' && node.kind !== 'limit') return { plan: node, keys: [] }
  const { plan: input, keys } = withSortKeys(node.input)
  if (node.kind !== 'project') return { plan: { ...node, input }, keys }
  const hidden = keys.map(({ column }) => column).filter(({ id }) => !outputIds(node).has(id))
  return { plan: project(input, [...node.assignments, ...hidden.map(passThrough)]), keys }
}

/** LIMIT 1 as an aggregate. Its constant key makes it give no row of none. */
function anyOneRow(plan: Plan, factory: ColumnFactory): Plan {
  const outputs = outputsOf(plan)
  const { plan: input, copies } = copyPlan(plan, factory)
  const type = rowOf(outputs.map(({ type }) => ({ type })))
  const column = factory.create('row', type)
  const keys = [{ column: factory.create('constant', BOOLEAN), expr: TRUE }]
  const calls: AggregateCall[] = [
    { column, name: 'arbitrary', args: [{ kind: 'row', type, args: outputs.map(({ id }) => copies.get(id)!) }] },
  ]
  return project(
    { kind: 'aggregate', input, keys, calls },
    outputs.map((output, index) => ({
      column: output,
      expr: { kind: 'field', type: output.type, index, args: [column] },
    })),
  )
}
