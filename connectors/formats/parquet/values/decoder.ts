import type { Allocator, Vector } from '../../../../src/vector/index.js'
import type { Cursor } from '../../cursor.js'
import type { Hybrid } from '../hybrid.js'

/**
 * Turns one column chunk's values into vectors of the declared type. All decoders of a thread share their scratch
 * space, so one batch must be finished, or given up, before any decoder begins another.
 */
export interface ValueDecoder {
  /** Not during a batch. */
  readDictionary(from: Cursor, count: number): void
  begin(): void
  appendPlain(from: Cursor, count: number): void
  /** Appends the dictionary's entries for the next `count` codes. */
  appendCoded(codes: Hybrid, count: number): void
  /** There must be a value for each of the `length` rows that is not NULL. */
  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector
}

/** Codes are unpacked so many at a time that they are still in the fastest cache when they are looked up. */
const block = new Int32Array(2048)

export function inBlocks(codes: Hybrid, count: number, lookUp: (codes: Int32Array, count: number) => void): void {
  for (let left = count; left > 0; left -= block.length) {
    const taken = Math.min(left, block.length)
    codes.read(block, 0, taken)
    lookUp(block, taken)
  }
}
