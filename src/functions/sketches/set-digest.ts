import type { StateBuffer } from '../aggregates/declare.js'
import { Word64 } from '../binary/word64.js'
import { FieldReader, FieldWriter } from './fields.js'
import { LeastHashes } from './least-hashes.js'
import { int16At, setInt16 } from './little-endian.js'
import { fromStored, toStored } from './stored.js'

/** The least hashes of some values with how often each came, and a HyperLogLog of them all. */
export interface SetDigest {
  readonly sketch: Uint8Array
  readonly hashes: readonly bigint[]
  readonly counts: readonly number[]
}

export const SET_DIGEST_PRECISION = 11
export const COUNTED_HASHES = new LeastHashes(8192, 2)
const VERSION = 1
const HIGHEST_COUNT = 2 ** 15 - 1

export function countHash(state: StateBuffer, hash: Word64, count: number): void {
  const slot = COUNTED_HASHES.slotFor(state, hash)
  if (slot >= 0) setInt16(state.bytes, slot, Math.min(int16At(state.bytes, slot) + count, HIGHEST_COUNT))
}

export function mergeCounts(state: StateBuffer, other: Uint8Array): void {
  for (const { hash, slot } of COUNTED_HASHES.entries(other)) countHash(state, hash, int16At(slot, 0))
}

export function addCounts(state: StateBuffer, { hashes, counts }: SetDigest): void {
  hashes.forEach((hash, i) => countHash(state, Word64.of(hash), counts[i]))
}

export function readSetDigest(stored: Uint8Array): SetDigest {
  const from = new FieldReader(stored, 'SetDigest')
  from.expect(from.byte() === VERSION)
  const sketch = fromStored(from.bytes(from.int32()))
  const [limit, count] = from.list(2, from.int32)
  from.expect(limit === COUNTED_HASHES.limit && count <= limit)
  const [hashes, counts] = [from.list(count, from.int64), from.list(count, from.int16)]
  from.expect(hashes.every((hash, i) => (i === 0 || hashes[i - 1] < hash) && counts[i] <= HIGHEST_COUNT))
  return { sketch, hashes, counts }
}

export function writeSetDigest(counted: Uint8Array, sketch: Uint8Array): Uint8Array {
  const [out, entries, storedSketch] = [new FieldWriter(), COUNTED_HASHES.entries(counted), toStored(sketch)]
  out.byte(VERSION)
  out.int32(storedSketch.length)
  out.bytes(storedSketch)
  out.int32(COUNTED_HASHES.limit)
  out.int32(entries.length)
  for (const { hash } of entries) out.word(hash)
  for (const { slot } of entries) out.bytes(slot)
  return out.view()
}
