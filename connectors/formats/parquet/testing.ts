import { DuckDBInstance } from '@duckdb/node-api'
import { parquetMetadata } from 'hyparquet'
import { ByteWriter, parquetWriteBuffer, type ColumnSource, type ParquetWriteOptions } from 'hyparquet-writer'
import { writeMetadata } from 'hyparquet-writer/src/metadata.js'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Type } from '../../../src/types/index.js'
import { fileOf, readRows, scanOf } from '../testing.js'
import { parquet } from './index.js'

/** For tests: Parquet files from two writers that are not ours. DuckDB writes version 1 pages, hyparquet version 2. */

type WriteOptions = Partial<ParquetWriteOptions>
// The writer comes with a hyparquet of its own, whose types differ slightly.
type FileMetaData = Parameters<typeof writeMetadata>[1]
type SchemaElement = FileMetaData['schema'][number]

export function write(columnData: ColumnSource[], options: WriteOptions = {}): Uint8Array {
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 1e6, ...options }))
}

/** A file of one optional column, `c`. */
export function writeColumn(
  element: Omit<SchemaElement, 'name'>,
  data: unknown[],
  { encoding, ...options }: WriteOptions & Pick<ColumnSource, 'encoding'> = {},
): Uint8Array {
  const schema: SchemaElement[] = [
    { name: 'root', num_children: 1 },
    { name: 'c', repetition_type: 'OPTIONAL', ...element },
  ]
  return write([{ name: 'c', data, encoding }], { schema, ...options })
}

export async function writeWithDuckDb(query: string, ...options: string[]): Promise<Uint8Array> {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'lakewire-parquet-'))
  const instance = await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' })
  try {
    const file = path.join(folder, 'data')
    const connection = await instance.connect()
    await connection.run(`COPY (${query}) TO '${file}' (${['FORMAT parquet', ...options].join(', ')})`)
    connection.closeSync()
    return new Uint8Array(readFileSync(file))
  } finally {
    instance.closeSync()
    rmSync(folder, { recursive: true })
  }
}

/** The same pages under an edited footer. */
export function editFooter(file: Uint8Array, edit: (metadata: FileMetaData) => void): Uint8Array {
  const metadata = parquetMetadata(file) as FileMetaData
  const writer = new ByteWriter()
  writer.appendBytes(file.subarray(0, file.length - 8 - metadata.metadata_length))
  edit(metadata)
  writeMetadata(writer, metadata)
  writer.appendBytes(file.subarray(-4))
  return writer.getBytes()
}

export const readFile = (file: Uint8Array, types: Record<string, Type>) =>
  readRows(parquet, scanOf(fileOf(file), types))

export const readColumn = async (file: Uint8Array, type: Type) => (await readFile(file, { c: type })).map(([c]) => c)

export const times = <T>(length: number, make: (i: number) => T) => Array.from({ length }, (_, i) => make(i))
