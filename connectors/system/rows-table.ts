import type { ColumnInfo, ScanRequest, Split, Table } from '../../src/spi/index.js'
import type { SqlValue } from '../../src/values/index.js'
import type { LoadedRows } from './rows-reader.js'

/** By column name. A column that is left out is NULL. */
export type Row = Readonly<Record<string, SqlValue | undefined>>

const READER = new URL('./rows-reader.js', import.meta.url).href
const SPLIT_ROWS = 4096
const GUESSED_ROWS = 1000

/** A table whose rows the main thread makes, some at a time, as the scan asks for them. */
export function rowsTable(
  columns: readonly ColumnInfo[],
  produce: (request: ScanRequest) => AsyncIterable<readonly Row[]>,
): Table {
  return {
    columns,
    statistics: async () => ({ rows: GUESSED_ROWS, columns: new Map() }),
    async *splits(request) {
      const wanted = request.columns.map((name) => columns.find((column) => column.name === name)!)
      for await (const rows of produce(request)) {
        request.signal.throwIfAborted()
        for (let i = 0; i < rows.length; i += SPLIT_ROWS) yield splitOf(wanted, rows.slice(i, i + SPLIT_ROWS))
      }
    },
  }
}

function splitOf(columns: readonly ColumnInfo[], rows: readonly Row[]): Split {
  return {
    reader: READER,
    parts: 1,
    cacheKey: () => undefined,
    loadSize: () => 0,
    load: async (): Promise<LoadedRows> => ({
      length: rows.length,
      columns: columns.map(({ name, type }) => ({ type, values: rows.map((row) => row[name] ?? null) })),
    }),
  }
}
