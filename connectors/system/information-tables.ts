import { SqlError } from '../../src/errors/index.js'
import type { Catalog, ColumnInfo, Constraint, Domain, ScanRequest, Table } from '../../src/spi/index.js'
import { BIGINT, typeName, VARCHAR } from '../../src/types/index.js'
import { rowsTable, type Row } from './rows-table.js'

export interface Described {
  readonly name: string
  readonly catalog: Catalog
  log(message: string): void
}

/** How many tables are fetched from the metastore at a time. */
const TABLES_IN_FLIGHT = 16

const text = (...names: string[]): ColumnInfo[] => names.map((name) => ({ name, type: VARCHAR }))

const SCHEMA_KEY = ['table_catalog', 'table_schema']
const TABLE_KEY = [...SCHEMA_KEY, 'table_name']
const COLUMNS = [
  ...text(...TABLE_KEY, 'column_name'),
  { name: 'ordinal_position', type: BIGINT },
  ...text('column_default', 'is_nullable', 'data_type', 'comment', 'extra_info'),
]

export function informationTables(described: Described): ReadonlyMap<string, Table> {
  return new Map([
    ['columns', rowsTable(COLUMNS, (request) => columnRows(described, request))],
    ['schemata', rowsTable(text('catalog_name', 'schema_name'), () => schemaRows(described))],
    ['tables', rowsTable(text(...TABLE_KEY, 'table_type'), (request) => tableRows(described, request))],
    // A catalog has no way to offer a view, but clients that list tables read this too.
    ['views', rowsTable(text(...TABLE_KEY, 'view_definition'), async function* () {})],
  ])
}

async function* schemaRows({ name, catalog }: Described): AsyncGenerator<Row[]> {
  yield (await catalog.listSchemas()).map((schema) => ({ catalog_name: name, schema_name: schema }))
}

async function* tableRows(described: Described, { constraint }: ScanRequest): AsyncGenerator<Row[]> {
  for (const schema of await admittedSchemas(described, constraint)) {
    const tables = await listTables(described, schema)
    yield tables.map((table) => ({ ...keyOf(described, schema, table), table_type: 'BASE TABLE' }))
  }
}

/** Names are matched before any table is fetched, and a table that the query names outright needs no listing. */
async function* columnRows(described: Described, { constraint }: ScanRequest): AsyncGenerator<Row[]> {
  const named = namesIn(constraint.domains.get('table_name'))
  for (const schema of await admittedSchemas(described, constraint)) {
    const tables = admitted(
      constraint,
      TABLE_KEY,
      [described.name, schema],
      named ?? (await listTables(described, schema)),
    )
    for (let i = 0; i < tables.length; i += TABLES_IN_FLIGHT) {
      const some = tables.slice(i, i + TABLES_IN_FLIGHT)
      yield (await Promise.all(some.map((table) => columnsOf(described, schema, table)))).flat()
    }
  }
}

async function columnsOf(described: Described, schema: string, name: string): Promise<Row[]> {
  const table = await unlessBroken(described, `${schema}.${name}`, described.catalog.getTable(schema, name))
  return (table?.columns ?? []).map((column, i) => ({
    ...keyOf(described, schema, name),
    column_name: column.name,
    ordinal_position: i + 1,
    is_nullable: 'YES',
    data_type: typeName(column.type),
    comment: column.comment,
    extra_info: column.extra,
  }))
}

function keyOf({ name }: Described, schema: string, table: string): Row {
  return { table_catalog: name, table_schema: schema, table_name: table }
}

async function admittedSchemas({ name, catalog }: Described, constraint: Constraint): Promise<string[]> {
  return admitted(constraint, SCHEMA_KEY, [name], await catalog.listSchemas())
}

async function listTables(described: Described, schema: string): Promise<string[]> {
  return (await unlessBroken(described, schema, described.catalog.listTables(schema))) ?? []
}

function admitted(constraint: Constraint, key: string[], prefix: string[], names: string[]): string[] {
  const verdicts = constraint.admits(
    key,
    names.map((name) => [...prefix, name]),
  )
  return names.filter((_, i) => verdicts[i])
}

/** The only names that the domain allows, if it lists them one by one. */
function namesIn(domain: Domain | undefined): string[] | undefined {
  if (!domain?.ranges.every(({ low, high }) => low && low.value === high?.value)) return undefined
  // A metastore may ignore case, and so find a table under a name that it does not have.
  return domain.ranges.map(({ low }) => low!.value as string).filter((name) => name === name.toLowerCase())
}

/** One table or schema that cannot be read must not hide its neighbours. */
async function unlessBroken<T>({ name, log }: Described, what: string, fetch: Promise<T>): Promise<T | undefined> {
  try {
    return await fetch
  } catch (error) {
    log(`information_schema leaves out ${name}.${what}: ${SqlError.from(error).message}`)
    return undefined
  }
}
