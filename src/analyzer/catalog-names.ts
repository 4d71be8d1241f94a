import { SqlError, type Position } from '../errors/index.js'
import type * as ast from '../sql/index.js'
import type { DialectName } from './dialects/index.js'

export interface SchemaName {
  readonly catalog: string
  readonly schema: string
}

export interface TableName extends SchemaName {
  readonly table: string
}

/** What gives a name its meaning. */
interface Scope {
  readonly dialect: DialectName
  readonly catalog?: string
  readonly schema?: string
}

/** Catalogs know all their names in lower case. To Postgres, `"Orders"` is not `orders` but a name they cannot hold. */
export function storedName({ value, quoted, position }: ast.Identifier, { dialect }: Scope): string {
  const name = value.toLowerCase()
  if (name === value || !quoted || dialect !== 'postgres') return name
  throw new SqlError('NOT_SUPPORTED', `Catalogs keep names in lower case: write "${name}" for "${value}"`, position)
}

export function catalogName(name: ast.Identifier | undefined, scope: Scope, position: Position): string {
  const catalog = name ? storedName(name, scope) : scope.catalog
  if (catalog !== undefined) return catalog
  throw new SqlError('MISSING_CATALOG_NAME', 'Catalog must be specified when session catalog is not set', position)
}

/** An empty name stands for the session's schema. */
export function schemaName(name: ast.QualifiedName, scope: Scope, position: Position): SchemaName {
  if (name.length > 2) throw new SqlError('SYNTAX_ERROR', `Too many parts in schema name: ${dotted(name)}`, position)
  const schema = name.length > 0 ? storedName(name[name.length - 1], scope) : scope.schema
  if (schema === undefined) {
    throw new SqlError('MISSING_SCHEMA_NAME', 'Schema must be specified when session schema is not set', position)
  }
  return { catalog: catalogName(name.at(-2), scope, position), schema }
}

export function tableName(name: ast.QualifiedName, scope: Scope, position: Position): TableName {
  if (name.length > 3) throw new SqlError('SYNTAX_ERROR', `Too many dots in table name: ${dotted(name)}`, position)
  return { ...schemaName(name.slice(0, -1), scope, position), table: storedName(name[name.length - 1], scope) }
}

export const fullName = ({ catalog, schema, table }: TableName): string => `${catalog}.${schema}.${table}`

const dotted = (name: ast.QualifiedName): string => name.map(({ value }) => value).join('.')
