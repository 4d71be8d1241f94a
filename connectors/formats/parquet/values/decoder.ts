import type { Allocator, Vector } from '../../../../src/vector/index.js'
import type { Cursor } from '../../cursor.js'
import { damaged } from '../../fault.js'

/**
 * Turns one column chunk's values into vectors of the declared type. All decoders of a thread share their scratch
 * space, so one batch must be finished, or given up, before any decoder begins another.
 */
export interface ValueDecoder {
  /** Not during a batch. */
  readDictionary(from: Cursor, count: number): void
  begin(): void
  appendPlain(from: Cursor, count: number): void
  /** Appends the dictionary's entries for the first `count` codes. */
  appendCoded(codes: Int32Array, count: number): void
  /** There must be a value for each of the `length` rows that is not NULL. */
  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector
}

export const unknownCode = () => damaged('a value is not in the dictionary')
