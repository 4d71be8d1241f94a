import { notSupported, SqlError } from '../errors/index.js'
import type { Plan } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { BIGINT, isInteger, isOrderable, typeName } from '../types/index.js'
import { takeSteps, type Clause } from './clause.js'
import type { Analysis } from './context.js'
import { constant, value } from './expressions.js'
import { assign, eachOnce, extend } from './plans.js'
import { findField, type Field } from './scope.js'

/** The item of the select list that an integer in GROUP BY or ORDER BY points at. */
export function ordinal<Item>(clause: Clause, node: ast.Expression, items: readonly Item[]): Item | undefined {
  if (node.kind !== 'number' || !/^-?\d+$/.test(node.text)) return undefined
  const item: Item | undefined = items[Number(node.text) - 1]
  if (item) return item
  const message = `${clause.name} position ${node.text} is not in select list`
  throw new SqlError('INVALID_COLUMN_REFERENCE', message, node.position)
}

/** In every dialect a position or a bare name means an output column before it means anything else. */
export function sortExpressions(clause: Clause, items: readonly ast.SortItem[], outputs: readonly Field[]): Expr[] {
  const named = (node: ast.Expression) =>
    node.kind === 'name' && node.parts.length === 1
      ? findField(outputs, [clause.analysis.dialect.name(node.parts[0]).key], node)
      : undefined
  return items.map(({ key }) => {
    const expr = (ordinal(clause, key, outputs) ?? named(key))?.column ?? value(clause, key)
    if (isOrderable(expr.type)) return expr
    throw new SqlError('TYPE_MISMATCH', `Type ${typeName(expr.type)} is not orderable`, key.position)
  })
}

export function planSort(clause: Clause, plan: Plan, items: readonly ast.SortItem[], exprs: readonly Expr[]): Plan {
  if (items.length === 0) return plan
  const { context, dialect } = clause.analysis
  const input = takeSteps(plan, clause.steps)
  const assignments = assign(context.columns, input, exprs)
  const keys = items.map(({ descending, nulls }, index) => ({
    column: assignments[index].column,
    descending,
    nullsFirst: nulls ? nulls === 'first' : descending && dialect.nullsAreLargest,
  }))
  return { kind: 'sort', input: extend(input, assignments), keys: eachOnce(keys) }
}

export function planLimit(analysis: Analysis, input: Plan, { offset, limit, withTies }: ast.Query): Plan {
  if (withTies) throw notSupported('FETCH ... WITH TIES', limit?.position)
  const skipped = offset && rowCount(analysis, offset, 'OFFSET')
  const count = limit && rowCount(analysis, limit, 'LIMIT')
  return !skipped && count === undefined ? input : { kind: 'limit', input, offset: skipped ?? 0, count }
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
