import { DuckDBInstance } from '@duckdb/node-api'
import type { Row } from '../clients/http.js'
import { scratchFolder } from './folders.js'

export interface DuckDb {
  /** Decimals, 64-bit integers and dates come as text. */
  query(sql: string): Promise<Row[]>
  stop(): void
}

/** Opens DuckDB in this process, with a view over each table's Parquet files. */
export async function openDuckDb(
  filesByTable: ReadonlyMap<string, readonly string[]>,
  threads: number,
): Promise<DuckDb> {
  const instance = await DuckDBInstance.create(':memory:', {
    threads: `${threads}`,
    temp_directory: scratchFolder('duckdb'),
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  })
  const connection = await instance.connect()
  for (const [table, files] of filesByTable) {
    const literals = files.map((file) => `'${file.replaceAll("'", "''")}'`)
    await connection.run(`CREATE VIEW ${table} AS SELECT * FROM read_parquet([${literals.join(', ')}])`)
  }
  return {
    query: async (sql) => (await connection.runAndReadAll(sql)).getRowsJson(),
    stop() {
      connection.closeSync()
      instance.closeSync()
    },
  }
}
