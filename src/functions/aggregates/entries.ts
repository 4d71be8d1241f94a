import { scatter } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { compareBytes, equalBytes, type ByteBuffer } from '../../values/index.js'
import { int32At, setInt32 } from '../sketches/little-endian.js'
import type { StateBuffer } from './declare.js'

/**
 * The state of an aggregate that collects values: a header, an index, and entries in order of arrival. An entry is known
 * by its offset, and has three parts, each after its length: what it is sorted by, its key, and its value. Any may be empty.
 *
 * Where entries can be dropped, the state is compacted each time that it has doubled, which costs a constant a row and
 * keeps it within twice the size of its result. Compacting distinct entries in no order also gives them a hash index,
 * so that from then on a repeated key adds nothing. Small states, of which there may be millions, do without one.
 */

/** How many entries are wanted, and the last of so many if it is known. */
const [LIMIT, CUTOFF] = [0, 4]
/** How long the state may get before it is compacted, how many slots the index has, and how many more it may fill. */
const [ALLOWED_LENGTH, SLOTS, VACANCIES] = [8, 12, 16]
const HEADER = 20
/** A length is one byte, or this and four more. */
const LONG = 0xff
/** Spares small states from being compacted every few rows. */
const SLACK = 512
/** The result is built on the JavaScript heap, where it takes several times this. */
const LARGEST_STATE_MB = 128

/** Which entries a state can do without. */
export interface Compaction {
  /** Keeps only the first entry with each key. */
  readonly distinct?: boolean
  /** Folds the value of a later entry with the same key into that of the first, in place. */
  combine?(kept: Uint8Array, into: number, later: Uint8Array, from: number): void
  /** Picks the entries to keep, of more than `limit`. */
  trim?(entries: number[], limit: number, bytes: Uint8Array): number[]
}

const partStart = (bytes: Uint8Array, part: number) => part + (bytes[part] === LONG ? 5 : 1)
const partEnd = (bytes: Uint8Array, part: number) =>
  bytes[part] === LONG ? part + 5 + int32At(bytes, part + 1) : part + 1 + bytes[part]

const isOrdered = (bytes: Uint8Array, entry: number) => bytes[entry] !== 0
export const keyStart = (bytes: Uint8Array, entry: number): number => partStart(bytes, partEnd(bytes, entry))
const valuePart = (bytes: Uint8Array, entry: number) => partEnd(bytes, partEnd(bytes, entry))
export const valueStart = (bytes: Uint8Array, entry: number): number => partStart(bytes, valuePart(bytes, entry))
export const entryEnd = (bytes: Uint8Array, entry: number): number => partEnd(bytes, valuePart(bytes, entry))

/** Fills in the length of what has been appended since the byte at `part` was left for it. */
export function closePart(out: ByteBuffer, part: number): void {
  const length = out.length - part - 1
  if (length < LONG) {
    out.bytes[part] = length
    return
  }
  out.reserve(4)
  out.bytes.copyWithin(part + 5, part + 1, out.length)
  out.bytes[part] = LONG
  setInt32(out.bytes, part + 1, length)
  out.length += 4
}

/** Gives a state its header if it has none, which tells it from that of no rows. */
export function open(state: StateBuffer, limit: number): void {
  if (state.length > 0) return
  state.resize(HEADER)
  setInt32(state.bytes, state.start + LIMIT, limit)
  setInt32(state.bytes, state.start + ALLOWED_LENGTH, SLACK)
}

export function appendEntries(
  state: StateBuffer,
  bytes: Uint8Array,
  start: number,
  end: number,
  compaction: Compaction | undefined,
): void {
  open(state, 0)
  if (compaction) {
    for (let entry = start; entry < end;) entry = offer(state, bytes, entry, compaction)
    return
  }
  state.append(bytes, start, end)
  checkSize(state)
}

/** Returns the end of the entry. */
function offer(state: StateBuffer, bytes: Uint8Array, entry: number, compaction: Compaction): number {
  const { bytes: own, start } = state
  const end = entryEnd(bytes, entry)
  let isFull = false
  if (int32At(own, start + SLOTS) > 0) {
    const slot = slotFor(own, start, bytes, entry)
    const known = int32At(own, slot)
    if (known !== 0) {
      compaction.combine?.(own, valueStart(own, start + known), bytes, valueStart(bytes, entry))
      return end
    }
    const vacancies = int32At(own, start + VACANCIES) - 1
    setInt32(own, slot, state.length)
    setInt32(own, start + VACANCIES, vacancies)
    isFull = vacancies === 0
  }
  state.append(bytes, entry, end)
  if (isFull || state.length > int32At(state.bytes, state.start + ALLOWED_LENGTH)) compact(state, compaction)
  return end
}

/** Where the index of the state at `start` has an entry with the same key, or else would have it. */
function slotFor(state: Uint8Array, start: number, bytes: Uint8Array, entry: number): number {
  const key = partEnd(bytes, entry)
  const end = partEnd(bytes, key)
  const mask = int32At(state, start + SLOTS) - 1
  for (let i = hashOf(bytes, key, end); ; i++) {
    const slot = start + HEADER + 4 * (i & mask)
    const known = int32At(state, slot)
    if (known === 0) return slot
    const knownKey = partEnd(state, start + known)
    if (equalBytes(bytes, key, end, state, knownKey, knownKey + end - key)) return slot
  }
}

function checkSize(state: StateBuffer): void {
  if (state.length > LARGEST_STATE_MB * 2 ** 20) {
    throw new SqlError(
      'EXCEEDED_FUNCTION_MEMORY_LIMIT',
      `An aggregate collected more than ${LARGEST_STATE_MB}MB for one group`,
    )
  }
}

export function mergeEntries(state: StateBuffer, other: Uint8Array, compaction?: Compaction): void {
  open(state, limitOf(other))
  appendEntries(state, other, firstEntry(other), other.length, compaction)
}

const firstEntry = (state: Uint8Array) => HEADER + 4 * int32At(state, SLOTS)
export const limitOf = (state: Uint8Array): number => int32At(state, LIMIT)

/** Whether as many entries as are wanted are known to sort no later than these bytes. */
export function isPastCutoff({ bytes, start }: StateBuffer, order: Uint8Array, from: number, to: number): boolean {
  const cutoff = start + int32At(bytes, start + CUTOFF)
  return cutoff > start && compareBytes(bytes, partStart(bytes, cutoff), partEnd(bytes, cutoff), order, from, to) <= 0
}

function compact(state: StateBuffer, compaction: Compaction): void {
  const { bytes, entries } = settle(state.bytes.subarray(state.start, state.start + state.length), compaction)
  const limit = limitOf(bytes)
  const kept = compaction.trim && entries.length > limit ? compaction.trim(entries, limit, bytes) : entries
  const slots = compaction.distinct && !isOrdered(bytes, kept[0]) ? 4 << (32 - Math.clz32(kept.length - 1)) : 0
  state.resize(HEADER)
  state.resize(HEADER + 4 * slots)
  setInt32(state.bytes, state.start + SLOTS, slots)
  let last = 0
  for (const entry of kept) {
    last = state.length
    if (slots > 0) setInt32(state.bytes, slotFor(state.bytes, state.start, bytes, entry), last)
    state.append(bytes, entry, entryEnd(bytes, entry))
  }
  setInt32(state.bytes, state.start + CUTOFF, kept.length === limit ? last : 0)
  setInt32(state.bytes, state.start + ALLOWED_LENGTH, 2 * state.length + SLACK)
  setInt32(state.bytes, state.start + VACANCIES, slots / 2 - kept.length)
  checkSize(state)
}

const scratch = new Uint8Array(1 << 16)

/** A copy of a state, good until the next call, and its entries: in order, and with the repeats folded away. */
export function settle(state: Uint8Array, compaction?: Compaction): { bytes: Uint8Array; entries: number[] } {
  const bytes = state.length <= scratch.length ? scratch : new Uint8Array(state.length)
  bytes.set(state)
  let entries: number[] = []
  for (let entry = firstEntry(bytes); entry < state.length; entry = entryEnd(bytes, entry)) entries.push(entry)
  if (entries.length > 1 && isOrdered(bytes, entries[0])) entries = sorted(bytes, entries)
  if (!compaction?.distinct || int32At(bytes, SLOTS) > 0) return { bytes, entries }

  const distinct: number[] = []
  numberKeys(bytes, entries, (entry, key) => {
    if (key === distinct.length) distinct.push(entry)
    else compaction.combine?.(bytes, valueStart(bytes, distinct[key]), bytes, valueStart(bytes, entry))
  })
  return { bytes, entries: distinct }
}

/** As many bytes as a double holds exactly besides the first, which says only whether a value is NULL. */
const PREFIX = 6

/** Most comparisons are decided by the first bytes, taken as a number. */
function sorted(bytes: Uint8Array, entries: readonly number[]): number[] {
  const prefixes = entries.map((entry) => {
    const start = partStart(bytes, entry)
    const end = partEnd(bytes, entry)
    let prefix = bytes[start]
    for (let at = start + 1; at <= start + PREFIX; at++) prefix = 256 * prefix + (at < end ? bytes[at] : 0)
    return prefix
  })
  const inFull = (a: number, b: number) =>
    compareBytes(bytes, partStart(bytes, a), partEnd(bytes, a), bytes, partStart(bytes, b), partEnd(bytes, b))
  return entries
    .map((_, i) => i)
    .sort((i, j) => prefixes[i] - prefixes[j] || inFull(entries[i], entries[j]))
    .map((i) => entries[i])
}

const FNV_PRIME = 0x01000193

function hashOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ bytes[at], FNV_PRIME)
  return scatter(hash)
}

const scratchSlots = new Int32Array(1 << 14)

/** Visits each entry with the number of its key. Keys are numbered from 0 as they first appear. */
export function numberKeys(
  bytes: Uint8Array,
  entries: readonly number[],
  visit: (entry: number, key: number) => void,
): void {
  const size = 2 << (32 - Math.clz32(entries.length))
  // A slot holds one more than the number of a key.
  const slots = size <= scratchSlots.length ? scratchSlots.fill(0, 0, size) : new Int32Array(size)
  const keys: number[] = []
  for (const entry of entries) {
    const key = partEnd(bytes, entry)
    const end = partEnd(bytes, key)
    let slot = hashOf(bytes, key, end) & (size - 1)
    for (; slots[slot] !== 0; slot = (slot + 1) & (size - 1)) {
      const known = keys[slots[slot] - 1]
      if (equalBytes(bytes, key, end, bytes, known, known + end - key)) break
    }
    slots[slot] ||= keys.push(key)
    visit(entry, slots[slot] - 1)
  }
}
