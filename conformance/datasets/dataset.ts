// A benchmark's tables as Snappy Parquet that Trino wrote, with Trino's answers to its queries.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Answer, type Column, type HttpSession, query } from '../clients/http.js'
import { startTrino, TRINO_WAREHOUSE } from '../peers/coordinators.js'
import { cachedFolder } from '../peers/folders.js'

export interface Table {
  readonly name: string
  readonly columns: readonly Column[]
}

export interface AnsweredQuery {
  readonly sql: string
  /** The same query for DuckDB, where that needs other words. */
  readonly duckdbSql?: string
  readonly answer: Answer
}

export interface Dataset {
  /** Its name in Trino's `hive` catalog. */
  readonly schema: string
  readonly tables: readonly Table[]
  readonly queries: Readonly<Record<string, AnsweredQuery>>
}

export interface Benchmark {
  /** The catalog of Trino's that generates the tables. */
  readonly catalog: string
  /** The text of each query, by name. */
  readQueries(): Promise<ReadonlyMap<string, string>>
}

export const queryNames = (count: number) => Array.from({ length: count }, (_, index) => `q${index + 1}`)

export const tableFolder = (schema: string, table: string) => path.join(TRINO_WAREHOUSE, schema, table)

/** Makes the data on first use. */
export async function datasetOf(benchmark: Benchmark, scale: number): Promise<Dataset> {
  const manifest = (folder: string) => path.join(folder, 'dataset.json')
  const folder = await cachedFolder(`${benchmark.catalog}-sf${scale}`, async (target) => {
    const trino = await startTrino()
    const dataset = await generate(benchmark, scale, trino.port).finally(trino.stop)
    mkdirSync(target)
    writeFileSync(manifest(target), JSON.stringify(dataset))
  })
  return JSON.parse(readFileSync(manifest(folder), 'utf8')) as Dataset
}

async function generate({ catalog, readQueries }: Benchmark, scale: number, port: number): Promise<Dataset> {
  const texts = await readQueries()
  const source = `${catalog}."sf${scale}"`
  const schema = `${catalog}_sf${scale}`.replace('.', '_')
  const trino: HttpSession = { flavor: 'trino', port, catalog: 'hive', schema }
  await query(trino, `DROP SCHEMA IF EXISTS ${schema} CASCADE`)
  await query(trino, `CREATE SCHEMA ${schema}`)
  const tables: Table[] = []
  // The generator's note of its own version is no part of the benchmark.
  const listed = await query(trino, `SHOW TABLES FROM ${source}`)
  for (const name of listed.rows.map(String).filter((name) => name !== 'dbgen_version')) {
    // Trino also collects the statistics of every column as it writes, so its planner needs no ANALYZE.
    await query(trino, `CREATE TABLE ${name} AS SELECT * FROM ${source}.${name}`)
    removeChecksums(tableFolder(schema, name))
    const { columns } = await query(trino, `SELECT * FROM ${name} LIMIT 0`)
    tables.push({ name, columns })
  }
  const queries: Record<string, AnsweredQuery> = {}
  for (const [name, sql] of texts) queries[name] = { sql, answer: await query(trino, sql) }
  return { schema, tables, queries }
}

/** Hadoop would verify these on every read, which is work that Trino does not do on S3, and no other engine does. */
function removeChecksums(folder: string): void {
  for (const name of readdirSync(folder)) if (name.endsWith('.crc')) rmSync(path.join(folder, name))
}

/** The statements that make the data known to another server, under the same schema name. */
export function registrationStatements(dataset: Dataset): string[] {
  const createTable = (table: Table) => {
    const columns = table.columns.map(({ name, type }) => `${name} ${type}`).join(', ')
    const location = pathToFileURL(tableFolder(dataset.schema, table.name)).href.replaceAll("'", "''")
    return `CREATE TABLE ${dataset.schema}.${table.name} (${columns}) WITH (format = 'PARQUET', external_location = '${location}')`
  }
  return [`CREATE SCHEMA ${dataset.schema}`, ...dataset.tables.map(createTable)]
}
