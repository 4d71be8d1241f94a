import path from 'node:path'
import { datasetOf, queryNames } from '../datasets/dataset.js'
import { openDuckDb } from '../peers/duckdb.js'
import { pythonPackage } from '../peers/install.js'

export const TPCDS_QUERIES = queryNames(99)

export const tpcdsDataset = (scale: number) => datasetOf({ catalog: 'tpcds', readQueries }, scale)

/** The 99 queries by name, out of DuckDB's extension. DuckDB loads it only if it bears DuckDB's own signature. */
export async function readQueries(): Promise<Map<string, string>> {
  const database = await openDuckDb(new Map(), 1)
  try {
    const [[version]] = (await database.query('SELECT version()')) as [string][]
    const folder = await pythonPackage('duckdb-extension-tpcds', version.replace(/^v/, ''))
    const extension = path.join(folder, 'duckdb_extension_tpcds', 'extensions', version, 'tpcds.duckdb_extension')
    await database.query(`LOAD '${extension.replaceAll("'", "''")}'`)
    const rows = (await database.query('SELECT query_nr, query FROM tpcds_queries()')) as [number, string][]
    return new Map(rows.map(([number, sql]) => [`q${number}`, inTrinosDialect(sql)]))
  } finally {
    database.stop()
  }
}

/** What Trino refuses in DuckDB's texts, and what it takes instead. */
const EDITS: readonly (readonly [RegExp, string])[] = [
  [/(?<!cast ?\()'\d{4}-\d\d-\d\d'/gi, 'DATE $&'],
  [/d_date \+ (\d+)/g, "d_date + INTERVAL '$1' DAY"],
  // In an ORDER BY, grouping() may not name a column that is also selected.
  [/,\s+grouping \(ca_\w+\) NULLS FIRST/g, ''],
  [/WHEN grouping\(\w+\)\+grouping\(\w+\) = 0/g, 'WHEN lochierarchy = 0'],
  [/;?\s*$/, ''],
]

const inTrinosDialect = (sql: string) => EDITS.reduce((text, [from, to]) => text.replace(from, to), sql)
