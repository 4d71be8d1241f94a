import { resolveType, schemaName, storedName, tableName, type Parameter } from '../../analyzer/index.js'
import { notSupported, SqlError, type ErrorName, type Position } from '../../errors/index.js'
import type { ColumnInfo, Properties } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import type { SqlValue } from '../../values/index.js'
import type { StatementContext } from '../context.js'
import { schemaNotFound } from '../errors.js'
import type { Action } from './action.js'
import { checkWritable } from './transactions.js'

const MISSING: readonly ErrorName[] = ['CATALOG_NOT_FOUND', 'SCHEMA_NOT_FOUND', 'TABLE_NOT_FOUND']

export function createSchema(
  { name, ifNotExists, properties, position }: ast.CreateSchema,
  context: StatementContext,
  parameters: readonly Parameter[],
): Action {
  const { catalog, schema } = schemaName(name, context.state, position)
  return change('CREATE SCHEMA', context, ifNotExists ? ['SCHEMA_ALREADY_EXISTS'] : [], () => {
    const values = propertyValues(properties, context, parameters)
    return context.catalog(catalog).createSchema?.(schema, values) ?? refuse(catalog, 'Creating schemas')
  })
}

export function createTable(
  { name, ifNotExists, columns, comment, properties, position }: ast.CreateTable,
  context: StatementContext,
  parameters: readonly Parameter[],
): Action {
  const { catalog, schema, table } = tableName(name, context.state, position)
  return change('CREATE TABLE', context, ifNotExists ? ['TABLE_ALREADY_EXISTS'] : [], () => {
    const definition = {
      columns: columnInfos(columns, context),
      comment,
      properties: propertyValues(properties, context, parameters),
    }
    return context.catalog(catalog).createTable?.(schema, table, definition) ?? refuse(catalog, 'Creating tables')
  })
}

export function dropSchema({ name, ifExists, cascade, position }: ast.DropSchema, context: StatementContext): Action {
  const { catalog, schema } = schemaName(name, context.state, position)
  return change('DROP SCHEMA', context, ifExists ? MISSING : [], async () => {
    const tables = await context.catalog(catalog).listTables(schema)
    if (!tables) throw schemaNotFound(schema)
    if (tables.length > 0 && !cascade) {
      throw new SqlError('SCHEMA_NOT_EMPTY', `Cannot drop non-empty schema '${schema}'`, position)
    }
    for (const table of tables) await removeTable(context, catalog, schema, table)
    await (context.catalog(catalog).dropSchema?.(schema) ?? refuse(catalog, 'Dropping schemas'))
  })
}

export function dropTable({ name, ifExists, position }: ast.DropTable, context: StatementContext): Action {
  const { catalog, schema, table } = tableName(name, context.state, position)
  return change('DROP TABLE', context, ifExists ? MISSING : [], () => removeTable(context, catalog, schema, table))
}

function removeTable(context: StatementContext, catalog: string, schema: string, table: string): Promise<void> {
  return context.catalog(catalog).dropTable?.(schema, table) ?? refuse(catalog, 'Dropping tables')
}

/** `IF [NOT] EXISTS` forgives an error rather than looking first, which would race with other clients. */
function change(
  command: string,
  { state }: StatementContext,
  forgiven: readonly ErrorName[],
  apply: () => Promise<void>,
): Action {
  const perform = async () => {
    checkWritable(command, state)
    try {
      await apply()
    } catch (error) {
      if (!(error instanceof SqlError && forgiven.includes(error.code))) throw error
    }
  }
  return { command, perform }
}

export function refuse(catalog: string, feature: string): never {
  throw notSupported(`${feature} in catalog '${catalog}'`)
}

function columnInfos(definitions: readonly ast.ColumnDefinition[], { state }: StatementContext): ColumnInfo[] {
  return checkColumns(
    definitions.map(({ name, type, notNull, comment }) => {
      const { position } = name
      if (notNull) throw notSupported('NOT NULL on a column', position)
      return { name: storedName(name, state), type: resolveType(type, state.dialect), comment, position }
    }),
  )
}

type WrittenColumn = ColumnInfo & { readonly position: Position }

/** What holds for the columns of a new table in any catalog. */
export function checkColumns(columns: readonly WrittenColumn[]): ColumnInfo[] {
  checkDistinct(columns)
  return columns.map(({ position, ...column }) => {
    if (column.type.kind !== 'unknown') return column
    throw new SqlError('COLUMN_TYPE_UNKNOWN', `Column type is unknown: ${column.name}`, position)
  })
}

export function checkDistinct(columns: readonly WrittenColumn[]): void {
  const seen = new Set<string>()
  for (const { name, position } of columns) {
    if (seen.has(name)) {
      throw new SqlError('DUPLICATE_COLUMN_NAME', `Column name '${name}' specified more than once`, position)
    }
    seen.add(name)
  }
}

export function propertyValues(
  properties: readonly ast.Property[],
  context: StatementContext,
  parameters: readonly Parameter[],
): Properties {
  const values = new Map<string, SqlValue>()
  for (const { name: identifier, value } of properties) {
    const name = identifier.value.toLowerCase()
    if (values.has(name)) throw new SqlError('DUPLICATE_PROPERTY', `Duplicate property: ${name}`, identifier.position)
    values.set(name, context.constant(value, parameters).value)
  }
  return values
}
