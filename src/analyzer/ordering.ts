import { notSupported, SqlError } from '../errors/index.js'
import type { Plan } from '../planner/index.js'
import { literal } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { BIGINT, isInteger, isOrderable, typeName } from '../types/index.js'
import type { Clause } from './clause.js'
import type { Analysis } from './context.js'
import { constant, value } from './expressions.js'
import { numbered, sortKeys, type Ordering } from './plans.js'
import { findField, type Field } from './scope.js'
import { call } from './typing.js'

/** The item of the select list that an integer in GROUP BY or ORDER BY points at. */
export function ordinal<Item>(clause: Clause, node: ast.Expression, items: readonly Item[]): Item | undefined {
  if (node.kind !== 'number' || !/^-?\d+$/.test(node.text)) return undefined
  const item: Item | undefined = items[Number(node.text) - 1]
  if (item) return item
  const message = `${clause.name} position ${node.text} is not in select list`
  throw new SqlError('INVALID_COLUMN_REFERENCE', message, node.position)
}

/** In every dialect a position or a bare name means an output column before it means anything else. */
export function queryOrder(clause: Clause, items: readonly ast.SortItem[], outputs: readonly Field[]): Ordering[] {
  const named = (node: ast.Expression) =>
    node.kind === 'name' && node.parts.length === 1
      ? findField(outputs, [clause.analysis.dialect.name(node.parts[0]).key], node)
      : undefined
  return items.map((item) => {
    const output = ordinal(clause, item.key, outputs) ?? named(item.key)
    return ordering(clause, item, output?.column)
  })
}

export function ordering(clause: Clause, item: ast.SortItem, expr = value(clause, item.key)): Ordering {
  const { key, descending, nulls } = item
  if (!isOrderable(expr.type)) {
    throw new SqlError('TYPE_MISMATCH', `Type ${typeName(expr.type)} is not orderable`, key.position)
  }
  const nullsFirst = nulls ? nulls === 'first' : descending && clause.analysis.dialect.nullsAreLargest
  return { expr, descending, nullsFirst }
}

export function planSort(clause: Clause, plan: Plan, orderings: readonly Ordering[]): Plan {
  if (orderings.length === 0) return plan
  return { kind: 'sort', ...sortKeys(clause.analysis.context.columns, clause.prepare(plan), orderings) }
}

export function planLimit(analysis: Analysis, input: Plan, { orderBy, offset, limit, withTies }: ast.Query): Plan {
  const skipped = (offset && rowCount(analysis, offset, 'OFFSET')) ?? 0
  const count = limit && rowCount(analysis, limit, 'LIMIT')
  const limited = (input: Plan, count?: number): Plan =>
    skipped === 0 && count === undefined ? input : { kind: 'limit', input, offset: skipped, count }
  if (!withTies || !count) return limited(input, count)
  if (orderBy.length === 0 || input.kind !== 'sort') {
    throw new SqlError('MISSING_ORDER_BY', 'FETCH FIRST WITH TIES clause requires ORDER BY', limit?.position)
  }
  const ranked = numbered(analysis.context.columns, input.input, 'rank', { partitionBy: [], orderBy: input.keys })
  const predicate = call('<=', ranked.column, literal(BIGINT, Math.min(skipped + count, Number.MAX_SAFE_INTEGER)))
  return limited({ ...input, input: { kind: 'filter', input: ranked.plan, predicate } })
}

/** Undefined for NULL, which sets no bound. */
function rowCount(analysis: Analysis, node: ast.Expression, what: string): number | undefined {
  const count = constant(analysis, node, BIGINT)
  if (count.kind !== 'literal') throw notSupported(`A computed ${what}`, node.position)
  if (count.value === null) return undefined
  if (!isInteger(count.type)) {
    throw new SqlError('TYPE_MISMATCH', `${what} must be an integer, not ${typeName(count.type)}`, node.position)
  }
  const rows = Number(count.value)
  if (rows < 0) throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', `${what} must not be negative`, node.position)
  return Math.min(rows, Number.MAX_SAFE_INTEGER)
}
