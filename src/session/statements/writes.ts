import {
  analyzeQuery,
  fullName,
  storedName,
  tableName,
  type AnalyzedQuery,
  type Parameter,
} from '../../analyzer/index.js'
import { didYouMean, SqlError, type Position } from '../../errors/index.js'
import type { ColumnInfo } from '../../spi/index.js'
import { parseType } from '../../sql/index.js'
import type * as ast from '../../sql/index.js'
import { childTypes, typeName, type Type } from '../../types/index.js'
import type { StatementContext } from '../context.js'
import { isAssignable } from '../writes/assignment.js'
import type { Action } from './action.js'
import { checkColumns, checkDistinct, propertyValues, refuse } from './definitions.js'
import { checkWritable } from './transactions.js'

export async function createTableAs(
  tree: ast.CreateTableAs,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<Action> {
  const { ifNotExists, comment, position } = tree
  const name = tableName(tree.name, context.state, position)
  const { schema, table } = name
  const catalog = context.catalog(name.catalog)
  const command = 'CREATE TABLE'
  const target = fullName(name)
  // As in Trino, the query of a table that is there already need not be valid.
  if (ifNotExists && (await catalog.listTables(schema))?.includes(table)) {
    return { command, write: { target, names: [], begin: async () => undefined } }
  }

  const source = await analyzeQuery(tree.query, context.forAnalyzer(parameters))
  const columns = newColumns(tree, source, context)
  const begin = () => {
    checkWritable(command, context.state)
    const definition = { columns, comment, properties: propertyValues(tree.properties, context, parameters) }
    return catalog.beginCreate?.(schema, table, definition) ?? refuse(name.catalog, 'CREATE TABLE AS')
  }
  const names = columns.map(({ name }) => name)
  return {
    command,
    parameterTypes: source.parameterTypes,
    write: {
      target,
      names,
      source: tree.withData ? source : undefined,
      begin,
      forgiven: ifNotExists ? 'TABLE_ALREADY_EXISTS' : undefined,
    },
  }
}

function newColumns(tree: ast.CreateTableAs, source: AnalyzedQuery, { state }: StatementContext): ColumnInfo[] {
  const { columns: aliases, position } = tree
  const { length } = source.columns
  // Postgres lets a list name only the first columns.
  if (aliases && (state.dialect === 'postgres' ? aliases.length > length : aliases.length !== length)) {
    const message = `Column alias list has ${aliases.length} entries but relation has ${length} columns`
    throw new SqlError('MISMATCHED_COLUMN_ALIASES', message, aliases[0].position)
  }
  return checkColumns(
    source.columns.map(({ type }, i) => {
      const alias = aliases?.at(i)
      if (alias) return { name: storedName(alias, state), type, position: alias.position }
      if (source.names[i] !== `_col${i}`) return { name: source.names[i].toLowerCase(), type, position }
      throw new SqlError('MISSING_COLUMN_NAME', `Column name not specified at position ${i + 1}`, position)
    }),
  )
}

export async function insert(
  tree: ast.Insert,
  context: StatementContext,
  parameters: readonly Parameter[],
): Promise<Action> {
  const { state } = context
  const name = tableName(tree.name, state, tree.position)
  const table = await context.table(name)
  const isPostgres = state.dialect === 'postgres'
  const listed = tree.columns && listedColumns(tree.columns, table.columns, context)
  const query = isPostgres ? withTypedValues(tree.query, listed ?? table.columns, parameters) : tree.query
  const source = await analyzeQuery(query, context.forAnalyzer(parameters))
  // In Postgres the last columns may be left out.
  const targets = listed ?? table.columns.slice(0, isPostgres ? source.columns.length : undefined)
  checkAssignable(source.columns, targets, tree.position)

  const begin = () => {
    checkWritable('INSERT', state)
    return context.catalog(name.catalog).beginInsert?.(name.schema, name.table, table) ?? refuse(name.catalog, 'INSERT')
  }
  const write = { target: fullName(name), names: targets.map(({ name }) => name), source, begin }
  return { command: 'INSERT', parameterTypes: source.parameterTypes, write }
}

function listedColumns(list: readonly ast.Identifier[], columns: readonly ColumnInfo[], { state }: StatementContext) {
  const listed = list.map((identifier) => {
    const { position } = identifier
    const name = storedName(identifier, state)
    const column = columns.find((column) => column.name === name)
    if (column) return { ...column, position }
    const known = columns.map(({ name }) => name)
    const message = `Insert column name does not exist in target table: ${name}${didYouMean(name, known)}`
    throw new SqlError('COLUMN_NOT_FOUND', message, position)
  })
  checkDistinct(listed)
  return listed
}

type Typed = readonly { readonly type: Type }[]

function checkAssignable(given: Typed, wanted: Typed, position: Position): void {
  if (given.length === wanted.length && given.every(({ type }, i) => isAssignable(type, wanted[i].type))) return
  const [table, query] = [wanted, given].map((columns) => columns.map(({ type }) => typeName(type)).join(', '))
  const message = `Insert query has mismatched column types: Table: [${table}], Query: [${query}]`
  throw new SqlError('TYPE_MISMATCH', message, position)
}

/** In Postgres a bare string or an untyped parameter takes the type of the column that it goes into. */
function withTypedValues(query: ast.Query, targets: Typed, parameters: readonly Parameter[]): ast.Query {
  const typed = (operand: ast.Expression, column: number): ast.Expression => {
    const isUntyped = operand.kind === 'string' || (operand.kind === 'parameter' && !parameters[operand.index]?.type)
    const type = targets.at(column)?.type
    // Text is what it would be anyway, and a cast would cut it.
    if (!isUntyped || !type || !isReadFromText(type)) return operand
    return { kind: 'cast', operand, type: parseType(typeName(type)), safe: false, position: operand.position }
  }
  const { body } = query
  if (body.kind === 'values') {
    const rows = body.rows.map((row) =>
      row.kind === 'row' ? { ...row, elements: row.elements.map(typed) } : typed(row, 0),
    )
    return { ...query, body: { ...body, rows } }
  }
  if (body.kind !== 'select' || body.items.some((item) => item.kind === 'star')) return query
  const items = body.items.map((item, i) =>
    item.kind === 'item' ? { ...item, expression: typed(item.expression, i) } : item,
  )
  return { ...query, body: { ...body, items } }
}

function isReadFromText(type: Type): boolean {
  if (type.kind === 'array')
    return type.element.kind === 'varchar' ? !type.element.length : isReadFromText(type.element)
  return type.kind !== 'varchar' && type.kind !== 'char' && childTypes(type).length === 0
}
