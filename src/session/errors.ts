import { SqlError } from '../errors/index.js'

export const schemaNotFound = (schema: string): SqlError =>
  new SqlError('SCHEMA_NOT_FOUND', `Schema '${schema}' does not exist`)

export const pgCatalogNotSupported = (): SqlError =>
  new SqlError(
    'NOT_SUPPORTED',
    'pg_catalog is not supported yet: use SHOW SCHEMAS, SHOW TABLES, DESCRIBE or information_schema',
  )
