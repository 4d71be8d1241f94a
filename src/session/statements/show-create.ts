import { fullName, schemaName, tableName, type SchemaName, type TableName } from '../../analyzer/index.js'
import { SqlError } from '../../errors/index.js'
import type { Properties } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import { tokenize } from '../../sql/lexer.js'
import { isIdentifier } from '../../sql/parser/names.js'
import { childTypes, VARCHAR, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import type { StatementContext } from '../context.js'
import { schemaNotFound } from '../errors.js'
import type { Action } from './action.js'
import { show, shownType } from './show.js'

/** In Trino's layout. What it shows can be run, and makes the same again. */
export function showCreate({ object, name, position }: ast.ShowCreate, context: StatementContext): Action {
  if (object === 'schema') {
    const schema = schemaName(name, context.state, position)
    return show(context, { 'Create Schema': VARCHAR }, async () => [[await schemaText(schema, context)]])
  }
  const table = tableName(name, context.state, position)
  return show(context, { 'Create Table': VARCHAR }, async () => {
    const text = await tableText(table, context)
    if (object === 'table') return [[text]]
    throw new SqlError('NOT_SUPPORTED', `Relation '${fullName(table)}' is a table, not a ${object}`, position)
  })
}

async function schemaText({ catalog: name, schema }: SchemaName, context: StatementContext): Promise<string> {
  const catalog = context.catalog(name)
  const properties = await catalog.getSchemaProperties?.(schema)
  if (!properties && !(await catalog.listSchemas()).includes(schema)) throw schemaNotFound(schema)
  return `CREATE SCHEMA ${[name, schema].map(nameText).join('.')}${withText(properties)}`
}

async function tableText(name: TableName, context: StatementContext): Promise<string> {
  const { columns, comment, properties } = await context.table(name)
  const columnName = context.state.dialect === 'presto' ? quoted : nameText
  const lines = columns.map(
    ({ name, type, comment }) => `${columnName(name)} ${typeText(type, context)}${commentText(' ', comment)}`,
  )
  const head = `CREATE TABLE ${[name.catalog, name.schema, name.table].map(nameText).join('.')}`
  return `${head} ${block(lines)}${commentText('\n', comment)}${withText(properties)}`
}

function typeText(type: Type, context: StatementContext): string {
  const parts = childTypes(type).map((child) => typeText(child, context))
  if (type.kind === 'row')
    return `ROW(${type.fields.map(({ name }, i) => `${nameText(name!)} ${parts[i]}`).join(', ')})`
  return parts.length > 0 ? `${type.kind}(${parts.join(', ')})` : shownType(type, context)
}

function withText(properties: Properties | undefined): string {
  if (!properties?.size) return ''
  return `\nWITH ${block([...properties].map(([name, value]) => `${name} = ${valueText(value)}`))}`
}

function valueText(value: SqlValue): string {
  if (Array.isArray(value)) return `ARRAY[${value.map(valueText).join(',')}]`
  return typeof value === 'string' ? `'${value.replaceAll("'", "''")}'` : String(value)
}

const block = (lines: readonly string[]) => `(\n   ${lines.join(',\n   ')}\n)`

const commentText = (before: string, comment: string | undefined) =>
  comment === undefined ? '' : `${before}COMMENT ${valueText(comment)}`

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`

const nameText = (name: string) =>
  /^[a-z_][a-z\d_]*$/.test(name) && isIdentifier(tokenize(name, {})[0]) ? name : quoted(name)
