import { parquetWriteBuffer } from 'hyparquet-writer'
import { type Constraint, type ReaderModule, type ScanRequest, type Table, UNCONSTRAINED } from '../../src/spi/index.js'
import type { SqlValue } from '../../src/values/index.js'
import { HEAP, rowsOf } from '../../src/vector/index.js'

/** A Parquet file with one integer column, `id`. */
export const idFile = (...ids: number[]): Uint8Array =>
  new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'id', type: 'INT32', data: ids }] }))

/** A condition on one column that no domain expresses. */
export function where(column: string, test: (value: SqlValue) => boolean): Constraint {
  return {
    domains: new Map(),
    admits: (columns, groups) =>
      groups.map((group) => !columns.includes(column) || test(group[columns.indexOf(column)])),
  }
}

export function scanOf(table: Table, constraint = UNCONSTRAINED, signal = new AbortController().signal): ScanRequest {
  return { columns: table.columns.map(({ name }) => name), constraint, signal }
}

/** Reads all columns as the engine would, but filters no rows. */
export async function readRows(table: Table, constraint?: Constraint, signal?: AbortSignal): Promise<SqlValue[][]> {
  const request = scanOf(table, constraint, signal)
  const columns = [...table.columns.keys()]
  const types = table.columns.map(({ type }) => type)
  const rows: SqlValue[][] = []
  for await (const split of table.splits(request)) {
    const { openReader } = (await import(split.reader)) as ReaderModule
    const reader = openReader(await split.load(columns, HEAP, request.signal))
    for (let part = 0; part < split.parts; part++) rows.push(...rowsOf(reader.read(part, columns, HEAP), types))
    reader.close()
  }
  return rows
}
