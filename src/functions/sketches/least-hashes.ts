import type { StateBuffer } from '../aggregates/declare.js'
import { Word64 } from '../binary/word64.js'
import { int32At, setInt32 } from './little-endian.js'

/**
 * A sample of distinct values while it is being built: the least of their hashes, as signed numbers, each with a slot
 * of bytes. After a count and the room in the index come the index, which is sorted, and the slots, which keep their
 * order so that a new hash moves few bytes.
 */
const [COUNT, ROOM, INDEX] = [0, 4, 8]
const [LOW, HIGH, SLOT, ENTRY] = [0, 4, 8, 12]

const compare = (bytes: Uint8Array, entry: number, { high, low }: Word64) =>
  int32At(bytes, entry + HIGH) - high || (int32At(bytes, entry + LOW) >>> 0) - (low >>> 0)

export class LeastHashes {
  constructor(
    readonly limit: number,
    private readonly slotLength: number,
  ) {}

  /** Where in `state.bytes` the hash's slot is, which is zeros if it is new. Negative if the hash is too great. */
  slotFor(state: StateBuffer, hash: Word64): number {
    if (state.length === 0) state.resize(INDEX)
    const { bytes, start } = state
    const count = int32At(bytes, start + COUNT)
    if (count === this.limit && compare(bytes, start + INDEX + ENTRY * (count - 1), hash) < 0) return -1
    let below = 0
    for (let above = count; below < above;) {
      const middle = (below + above) >> 1
      const order = compare(bytes, start + INDEX + ENTRY * middle, hash)
      if (order === 0) return this.#slotAt(bytes, start, middle)
      if (order < 0) below = middle + 1
      else above = middle
    }
    return this.#insert(state, below, count, hash)
  }

  /** In ascending order. */
  entries(state: Uint8Array): { hash: Word64; slot: Uint8Array }[] {
    return Array.from({ length: int32At(state, COUNT) }, (_, i) => {
      const [entry, slot] = [INDEX + ENTRY * i, this.#slotAt(state, 0, i)]
      const hash = new Word64().load(state, entry, entry + SLOT)
      return { hash, slot: state.subarray(slot, slot + this.slotLength) }
    })
  }

  #slotAt(bytes: Uint8Array, start: number, position: number): number {
    const slot = int32At(bytes, start + INDEX + ENTRY * position + SLOT)
    return start + INDEX + ENTRY * int32At(bytes, start + ROOM) + this.slotLength * slot
  }

  #insert(state: StateBuffer, position: number, count: number, { high, low }: Word64): number {
    const isFull = count === this.limit
    if (!isFull) this.#grow(state, count)
    const { bytes, start } = state
    const entry = start + INDEX + ENTRY * position
    const last = start + INDEX + ENTRY * (isFull ? count - 1 : count)
    const slot = isFull ? int32At(bytes, last + SLOT) : count
    bytes.copyWithin(entry + ENTRY, entry, last)
    setInt32(bytes, entry + LOW, low)
    setInt32(bytes, entry + HIGH, high)
    setInt32(bytes, entry + SLOT, slot)
    const at = this.#slotAt(bytes, start, position)
    bytes.fill(0, at, at + this.slotLength)
    return at
  }

  #grow(state: StateBuffer, count: number): void {
    const room = int32At(state.bytes, state.start + ROOM)
    const added = count < room ? 0 : Math.max(room, 1)
    state.resize(state.length + ENTRY * added + this.slotLength)
    const { bytes, start } = state
    const slots = start + INDEX + ENTRY * room
    if (added > 0) bytes.copyWithin(slots + ENTRY * added, slots, slots + this.slotLength * count)
    setInt32(bytes, start + ROOM, room + added)
    setInt32(bytes, start + COUNT, count + 1)
  }
}
