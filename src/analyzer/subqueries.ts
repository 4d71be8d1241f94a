import { SqlError } from '../errors/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { BOOLEAN } from '../types/index.js'
import { applyOperator } from './calls.js'
import type { Clause } from './clause.js'
import { analyze } from './expressions.js'
import { columnsOf, project } from './plans.js'
import { planQuery } from './queries.js'
import { and, fieldsOf, not, row } from './typing.js'

export function scalarSubquery({ analysis, scope, steps }: Clause, query: ast.Query): Expr {
  const { plan, fields } = planQuery(analysis, query, scope)
  const result = project(analysis.context.columns, plan, [asOneValue(columnsOf(fields))])
  steps.push({ kind: 'apply', subquery: result.plan, use: { kind: 'scalar' } })
  return result.columns[0]
}

export function exists({ analysis, scope, steps }: Clause, query: ast.Query): Expr {
  const result = analysis.context.columns.create('exists', BOOLEAN)
  steps.push({ kind: 'apply', subquery: planQuery(analysis, query, scope).plan, use: { kind: 'exists', result } })
  return result
}

/** `x > ALL (...)` is `NOT` of: there is any row for which `NOT (x > ...)`. */
export function quantified(clause: Clause, node: ast.Quantified): Expr {
  const { analysis, scope, steps } = clause
  // The test runs once for each row of the subquery.
  const operand = clause.reuse(analyze(clause, node.operand))
  const { plan, fields } = planQuery(analysis, node.query, scope)
  const columns = columnsOf(fields)

  const isAll = node.quantifier === 'all'
  const seeksEqual = node.operator === (isAll ? '<>' : '=')
  const compare = () => applyOperator(clause, node.operator, operand, asOneValue(columns))
  const test = seeksEqual ? equality(clause, operand, columns) : isAll ? not(compare()) : compare()

  const result = analysis.context.columns.create('any', BOOLEAN)
  steps.push({ kind: 'apply', subquery: plan, use: { kind: 'any', result, test } })
  return isAll ? not(result) : result
}

/** Column by column, so that the planner finds join keys. */
function equality(clause: Clause, operand: Expr, columns: readonly Expr[]): Expr {
  const operands = columns.length === 1 ? [operand] : (fieldsOf(operand) ?? [operand])
  if (operands.length !== columns.length) {
    throw new SqlError('TYPE_MISMATCH', `The subquery has ${columns.length} columns, not ${operands.length}`)
  }
  return and(operands.map((part, index) => applyOperator(clause, '=', part, columns[index])))
}

const asOneValue = (columns: readonly Expr[]): Expr => (columns.length === 1 ? columns[0] : row(columns))
