import type { Domain, ReaderModule, Split, SplitReader } from '../../src/spi/index.js'
import type { Type } from '../../src/types/index.js'
import type { SqlValue } from '../../src/values/index.js'
import { rowsOf, type Allocator, type Batch } from '../../src/vector/index.js'
import type { StoredFile } from '../storage/file.js'
import type { FileFormat, FileScan } from './format.js'

/** For tests of formats: drives one as the executor would, on this thread. */

/** Shared and never zeroed, like the arena's. */
export const DIRTY_MEMORY: Allocator = {
  allocate(arrayClass, length) {
    const buffer = new SharedArrayBuffer(8 + length * arrayClass.BYTES_PER_ELEMENT)
    new Uint8Array(buffer).fill(0xa5)
    return new arrayClass(buffer, 8, length)
  },
}

export const NEVER_ABORTED = new AbortController().signal

let versions = 0

/** A remote file that notes each read of it. */
export function fileOf(bytes: Uint8Array): StoredFile & { reads: [offset: number, length: number][] } {
  return {
    url: 's3://bucket/data',
    size: bytes.length,
    version: String(versions++),
    reads: [],
    async read(offset, into) {
      if (offset < 0 || offset + into.length > bytes.length) throw new Error('A read goes outside the file')
      this.reads.push([offset, into.length])
      into.set(bytes.subarray(offset, offset + into.length))
    },
  }
}

export function scanOf(file: StoredFile, types: Record<string, Type>, domains: Record<string, Domain> = {}): FileScan {
  const columns = Object.entries(types).map(([name, type]) => ({ name, type }))
  return { catalog: 'lake', file, columns, domains: new Map(Object.entries(domains)), signal: NEVER_ABORTED }
}

export async function openSplit(split: Split, columns: readonly number[]): Promise<SplitReader> {
  const module: ReaderModule = await import(split.reader)
  return module.openReader(structuredClone(await split.load(columns, DIRTY_MEMORY, NEVER_ABORTED)))
}

export async function readBatches(format: FileFormat, scan: FileScan): Promise<Batch[]> {
  const columns = scan.columns.map((_, i) => i)
  const batches: Batch[] = []
  for (const split of await format.splits(scan)) {
    const reader = await openSplit(split, columns)
    try {
      for (let part = 0; part < split.parts; part++) batches.push(reader.read(part, columns, DIRTY_MEMORY))
    } finally {
      reader.close()
    }
  }
  return batches
}

export async function readRows(format: FileFormat, scan: FileScan): Promise<SqlValue[][]> {
  const types = scan.columns.map((column) => column.type)
  return (await readBatches(format, scan)).flatMap((batch) => rowsOf(batch, types))
}
