import { SqlError } from '../errors/index.js'
import { ONE_ROW } from '../planner/build.js'
import { columnsIn, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { analyze } from './expressions.js'
import { planLimit, planSort, queryOrder } from './ordering.js'
import { project, unionAll, type Projection } from './plans.js'
import { planNamedQuery } from './relations.js'
import { Scope, type Relation } from './scope.js'
import { planSelect } from './select.js'
import { planSetOperation } from './set-operations.js'
import { fieldsOf, unify } from './typing.js'

/** `outer` holds the columns that the query may be correlated with. */
export function planQuery(analysis: Analysis, query: ast.Query, outer: Scope | undefined): Relation {
  for (const definition of query.with?.queries ?? []) define(analysis, definition, outer)
  const { plan, fields } = planSorted(analysis, query, outer)
  return { plan: planLimit(analysis, plan, query), fields }
}

export function planBody(analysis: Analysis, body: ast.QueryBody, outer: Scope | undefined): Relation {
  switch (body.kind) {
    case 'query':
      return planQuery(analysis, body, outer)
    case 'select':
      return planSelect(analysis, body, [], outer)
    case 'values':
      return at(body, () => planValues(analysis, body, outer))
    case 'setOperation':
      return at(body, () => planSetOperation(analysis, body, outer))
  }
}

/** A WITH query is planned afresh wherever it is used. One that is never used must still be valid. */
function define(analysis: Analysis, definition: ast.NamedQuery, outer: Scope | undefined): void {
  analysis.definitionScopes.set(definition, outer)
  const sources = [...analysis.sources.values()]
  const isUsed = sources.some((source) => source.kind === 'named' && source.definition === definition)
  if (!isUsed) planNamedQuery(analysis, definition)
}

function planSorted(analysis: Analysis, { body, orderBy }: ast.Query, outer: Scope | undefined): Relation {
  if (body.kind === 'select') return planSelect(analysis, body, orderBy, outer)
  const { plan, fields } = planBody(analysis, body, outer)
  const clause = new Clause(analysis, 'ORDER BY', new Scope(fields, outer))
  return { plan: planSort(clause, plan, queryOrder(clause, orderBy, fields)), fields }
}

function planValues(analysis: Analysis, node: ast.Values, outer: Scope | undefined): Relation {
  const { context, dialect } = analysis
  const clauses = node.rows.map(() => new Clause(analysis, 'VALUES', new Scope([], outer)))
  const rows = unifyColumns(node.rows.map((row, index) => cells(clauses[index], row)))

  const literalRows = (): Projection => {
    const columns = rows[0].map(({ type }) => context.columns.create('field', type))
    return { plan: { kind: 'values', columns, rows }, columns }
  }
  const computedRows = () =>
    unionAll(
      context.columns,
      rows.map((row, index) => project(context.columns, clauses[index].prepare(ONE_ROW), row)),
    )
  const { plan, columns } = columnsIn(rows.flat()).length === 0 ? literalRows() : computedRows()
  return { plan, fields: columns.map((column, index) => ({ column, name: dialect.valuesColumnName(index) })) }
}

function cells(clause: Clause, row: ast.Expression): readonly Expr[] {
  if (row.kind === 'row') return row.elements.map((element) => analyze(clause, element))
  const whole = analyze(clause, row)
  return fieldsOf(whole) ?? [whole]
}

function unifyColumns(rows: readonly (readonly Expr[])[]): Expr[][] {
  const [first] = rows
  const odd = rows.find((row) => row.length !== first.length)
  if (odd) throw new SqlError('TYPE_MISMATCH', `VALUES rows have mismatched sizes: ${first.length} vs ${odd.length}`)
  const columns = first.map((_, index) =>
    unify(
      rows.map((row) => row[index]),
      'VALUES rows',
    ),
  )
  return rows.map((_, index) => columns.map((column) => column[index]))
}
