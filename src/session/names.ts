import { SqlError, type Position } from '../errors/index.js'
import type * as ast from '../sql/index.js'

export interface SchemaName {
  readonly catalog: string
  readonly schema: string
}

export interface TableName extends SchemaName {
  readonly table: string
}

/** What a short name is relative to. */
interface Defaults {
  readonly catalog: string | undefined
  readonly schema: string | undefined
}

/** Catalogs know all their names in lower case. */
export const storedName = ({ value }: ast.Identifier): string => value.toLowerCase()

export function catalogName(name: ast.Identifier | undefined, defaults: Defaults, position: Position): string {
  const catalog = name ? storedName(name) : defaults.catalog
  if (catalog !== undefined) return catalog
  throw new SqlError('MISSING_CATALOG_NAME', 'Catalog must be specified when session catalog is not set', position)
}

/** An empty name stands for the session's schema. */
export function schemaName(name: ast.QualifiedName, defaults: Defaults, position: Position): SchemaName {
  if (name.length > 2) throw new SqlError('SYNTAX_ERROR', `Too many parts in schema name: ${dotted(name)}`, position)
  const schema = name.length > 0 ? storedName(name[name.length - 1]) : defaults.schema
  if (schema === undefined) {
    throw new SqlError('MISSING_SCHEMA_NAME', 'Schema must be specified when session schema is not set', position)
  }
  return { catalog: catalogName(name.at(-2), defaults, position), schema }
}

export function tableName(name: ast.QualifiedName, defaults: Defaults, position: Position): TableName {
  if (name.length > 3) throw new SqlError('SYNTAX_ERROR', `Too many dots in table name: ${dotted(name)}`, position)
  return { ...schemaName(name.slice(0, -1), defaults, position), table: storedName(name[name.length - 1]) }
}

const dotted = (name: ast.QualifiedName): string => name.map(storedName).join('.')

export const schemaNotFound = (schema: string): SqlError =>
  new SqlError('SCHEMA_NOT_FOUND', `Schema '${schema}' does not exist`)

export const pgCatalogNotSupported = (): SqlError =>
  new SqlError(
    'NOT_SUPPORTED',
    'pg_catalog is not supported yet: use SHOW SCHEMAS, SHOW TABLES, DESCRIBE or information_schema',
  )
