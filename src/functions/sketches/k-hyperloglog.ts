import type { StateBuffer } from '../aggregates/declare.js'
import { Word64 } from '../binary/word64.js'
import { FieldReader, FieldWriter } from './fields.js'
import { addHash, denseLength, lengthAt, mergeSketch, PRECISION } from './hyperloglog.js'
import { LeastHashes } from './least-hashes.js'
import { fromStored, toStored } from './stored.js'

/** The least hashes of some values, each with a HyperLogLog of the identifiers that came with it. */
export interface KHyperLogLog {
  readonly hashes: readonly bigint[]
  readonly sketches: readonly Uint8Array[]
}

const VERSION = 1
const SLOT_PRECISION = 8
const SLOT_LENGTH = denseLength(SLOT_PRECISION)
export const SKETCHED_HASHES = new LeastHashes(4096, SLOT_LENGTH)

/** A sketch in a slot, which has room for all that it can grow to. */
class SlotState implements StateBuffer {
  readonly capacity = SLOT_LENGTH
  length: number

  constructor(
    readonly bytes: Uint8Array,
    readonly start: number,
  ) {
    this.length = lengthAt(bytes, start)
  }

  resize(length: number): void {
    this.bytes.fill(0, this.start + this.length, this.start + length)
    this.length = length
  }

  append(from: Uint8Array, start: number, end: number): void {
    this.bytes.set(from.subarray(start, end), this.start + this.length)
    this.length += end - start
  }
}

export function addIdentifier(state: StateBuffer, slot: number, identifier: Word64): void {
  addHash(new SlotState(state.bytes, slot), SLOT_PRECISION, identifier)
}

function addSketch(state: StateBuffer, hash: Word64, sketch: Uint8Array): void {
  const slot = SKETCHED_HASHES.slotFor(state, hash)
  if (slot >= 0) mergeSketch(new SlotState(state.bytes, slot), sketch)
}

const sketchIn = (slot: Uint8Array) => slot.subarray(0, lengthAt(slot, 0))

export function mergeSketches(state: StateBuffer, other: Uint8Array): void {
  for (const { hash, slot } of SKETCHED_HASHES.entries(other)) addSketch(state, hash, sketchIn(slot))
}

export function addKHyperLogLog(state: StateBuffer, stored: Uint8Array): void {
  const { hashes, sketches } = readKHyperLogLog(stored)
  hashes.forEach((hash, i) => addSketch(state, Word64.of(hash), sketches[i]))
}

export function readKHyperLogLog(stored: Uint8Array): KHyperLogLog {
  const from = new FieldReader(stored, 'KHyperLogLog')
  from.expect(from.byte() === VERSION)
  const [limit, registers, count] = from.list(4, from.int32)
  from.expect(limit === SKETCHED_HASHES.limit && registers === 2 ** SLOT_PRECISION && count <= limit)
  const [lengths, hashes] = [from.list(count, from.int32), from.list(count, from.int64)]
  const sketches = lengths.map((length) => fromStored(from.bytes(length)))
  from.expect(hashes.every((hash, i) => i === 0 || hashes[i - 1] < hash))
  from.expect(sketches.every((sketch) => sketch[PRECISION] === SLOT_PRECISION && sketch.length <= SLOT_LENGTH))
  return { hashes, sketches }
}

export function writeKHyperLogLog(state: Uint8Array): Uint8Array {
  const [out, entries] = [new FieldWriter(), SKETCHED_HASHES.entries(state)]
  const sketches = entries.map(({ slot }) => toStored(sketchIn(slot)))
  const lengths = sketches.map(({ length }) => length)
  const totalLength = lengths.reduce((sum, length) => sum + length, 0)
  out.byte(VERSION)
  for (const field of [SKETCHED_HASHES.limit, 2 ** SLOT_PRECISION, entries.length, totalLength, ...lengths])
    out.int32(field)
  for (const { hash } of entries) out.word(hash)
  for (const sketch of sketches) out.bytes(sketch)
  return out.view()
}
