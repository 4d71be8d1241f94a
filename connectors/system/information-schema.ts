import { SqlError } from '../../src/errors/index.js'
import type { Catalog } from '../../src/spi/index.js'
import { informationTables } from './information-tables.js'

const INFORMATION_SCHEMA = 'information_schema'

/** The same catalog with one more schema, which describes it. */
export function withInformationSchema(name: string, inner: Catalog, log: (message: string) => void): Catalog {
  const catalog: Catalog = {
    listSchemas: async () => [...new Set([INFORMATION_SCHEMA, ...(await inner.listSchemas())])],
    listTables: async (schema) => (schema === INFORMATION_SCHEMA ? [...tables.keys()] : inner.listTables(schema)),
    getTable: async (schema, table) =>
      schema === INFORMATION_SCHEMA ? tables.get(table) : inner.getTable(schema, table),
    getSchemaProperties: async (schema) =>
      schema === INFORMATION_SCHEMA ? undefined : inner.getSchemaProperties?.(schema),
    createSchema: guarded(inner.createSchema?.bind(inner), alreadyExists),
    dropSchema: guarded(inner.dropSchema?.bind(inner), readOnly),
    createTable: guarded(inner.createTable?.bind(inner), readOnly),
    dropTable: guarded(inner.dropTable?.bind(inner), readOnly),
    beginCreate: guarded(inner.beginCreate?.bind(inner), readOnly),
    beginInsert: guarded(inner.beginInsert?.bind(inner), readOnly),
    close: inner.close?.bind(inner),
  }
  const tables = informationTables({ name, catalog, log })
  return catalog
}

/** Keeps a change away from information_schema. A capability that the catalog lacks stays missing. */
function guarded<Rest extends unknown[], Result>(
  change: ((schema: string, ...rest: Rest) => Promise<Result>) | undefined,
  refusal: () => SqlError,
): typeof change {
  return (
    change &&
    ((schema, ...rest) => (schema === INFORMATION_SCHEMA ? Promise.reject(refusal()) : change(schema, ...rest)))
  )
}

const alreadyExists = () => new SqlError('SCHEMA_ALREADY_EXISTS', `Schema '${INFORMATION_SCHEMA}' already exists`)
const readOnly = () => new SqlError('NOT_SUPPORTED', `The schema '${INFORMATION_SCHEMA}' cannot be changed`)
