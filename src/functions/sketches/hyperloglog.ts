import type { StateBuffer } from '../aggregates/declare.js'
import type { Word64 } from '../binary/word64.js'
import { invalidArgument } from '../numeric.js'
import { int16At, int32At, setInt16, setInt32 } from './little-endian.js'

/**
 * A HyperLogLog while it is being built: a tag, the number of bits that pick a register, and then one of two forms.
 *
 * `SPARSE` is also how Airlift stores it: a count, then sorted 32-bit entries. Each holds the first `PREFIX_BITS` of a
 * hash, and the number of zeros that follow them. `REGISTERS` is a byte for each register: one more than the most
 * zeros that have followed its bits.
 */
export const SPARSE = 2
export const REGISTERS = 0xff
export const PREFIX_BITS = 26
export const [TAG, PRECISION, FIRST_REGISTER] = [0, 1, 2]
export const [ENTRY_COUNT, FIRST_ENTRY] = [2, 4]
const ZERO_BITS = 32 - PREFIX_BITS
const ZERO_MASK = 2 ** ZERO_BITS - 1

const [LOWEST_ERROR, HIGHEST_ERROR] = [0.0040625, 0.26]

/** The precision of sketches that are handed to users, unless they ask for another. */
export const SKETCH_PRECISION = 12

/** The least precision whose standard error, 1.04 over the root of the number of registers, is within this. */
export function precisionFor(error: number): number {
  if (!(error >= LOWEST_ERROR && error <= HIGHEST_ERROR))
    throw invalidArgument(`Max standard error must be in [${LOWEST_ERROR}, ${HIGHEST_ERROR}]: ${error}`)
  return 32 - Math.clz32(Math.ceil(1.0816 / (error * error)) - 1)
}

export const emptySketch = (precision: number): Uint8Array => Uint8Array.of(SPARSE, precision, 0, 0)

export const denseLength = (precision: number): number => FIRST_REGISTER + 2 ** precision

/** How long the sketch is that starts here; 0 if the bytes are still zeros. */
export function lengthAt(bytes: Uint8Array, start: number): number {
  if (bytes[start + TAG] === SPARSE) return FIRST_ENTRY + 4 * int16At(bytes, start + ENTRY_COUNT)
  return bytes[start + TAG] === REGISTERS ? denseLength(bytes[start + PRECISION]) : 0
}

/** Airlift turns dense when its array of entries, which grows by ten, outweighs the registers. The estimate shows it. */
const mostEntries = (precision: number) => 10 * Math.floor(((1 << precision) / 8 + 3) / 10) + 1

export function addHash(sketch: StateBuffer, precision: number, { high, low }: Word64): void {
  if (sketch.length === 0) sketch.append(emptySketch(precision), 0, FIRST_ENTRY)
  const rest = high & ZERO_MASK
  const zeros = rest !== 0 ? Math.clz32(rest) - PREFIX_BITS : ZERO_BITS + Math.clz32(low)
  addEntry(sketch, (high & ~ZERO_MASK) | zeros)
}

function addEntry(sketch: StateBuffer, entry: number): void {
  if (sketch.bytes[sketch.start] === REGISTERS) raiseRegister(sketch.bytes, sketch.start, entry)
  else insertEntry(sketch, entry)
}

function raiseRegister(bytes: Uint8Array, start: number, entry: number): void {
  const precision = bytes[start + PRECISION]
  const rest = (entry & ~ZERO_MASK) << precision
  const rank = 1 + (rest !== 0 ? Math.clz32(rest) : PREFIX_BITS - precision + (entry & ZERO_MASK))
  const register = start + FIRST_REGISTER + (entry >>> (32 - precision))
  if (bytes[register] < rank) bytes[register] = rank
}

function insertEntry(sketch: StateBuffer, entry: number): void {
  const { bytes, start, length } = sketch
  const count = int16At(bytes, start + ENTRY_COUNT)
  let below = 0
  for (let above = count; below < above;) {
    const middle = (below + above) >> 1
    const at = start + FIRST_ENTRY + 4 * middle
    const known = int32At(bytes, at)
    if (known >>> ZERO_BITS === entry >>> ZERO_BITS) return setInt32(bytes, at, Math.max(known, entry))
    if (known >>> 0 < entry >>> 0) below = middle + 1
    else above = middle
  }
  if (count >= mostEntries(bytes[start + PRECISION])) {
    makeDense(sketch)
    return addEntry(sketch, entry)
  }
  sketch.resize(length + 4)
  const at = sketch.start + FIRST_ENTRY + 4 * below
  sketch.bytes.copyWithin(at + 4, at, sketch.start + length)
  setInt32(sketch.bytes, at, entry)
  setInt16(sketch.bytes, sketch.start + ENTRY_COUNT, count + 1)
}

function makeDense(sketch: StateBuffer): void {
  const sparse = sketch.bytes.slice(sketch.start, sketch.start + sketch.length)
  sketch.resize(FIRST_REGISTER)
  sketch.resize(denseLength(sparse[PRECISION]))
  sketch.bytes[sketch.start] = REGISTERS
  mergeSketch(sketch, sparse)
}

export function mergeSketch(sketch: StateBuffer, other: Uint8Array): void {
  if (sketch.length === 0) return sketch.append(other, 0, other.length)
  if (other[TAG] === SPARSE) {
    for (let at = FIRST_ENTRY; at < other.length; at += 4) addEntry(sketch, int32At(other, at))
    return
  }
  const [mine, theirs] = [sketch.bytes[sketch.start + PRECISION], other[PRECISION]]
  if (mine !== theirs)
    throw invalidArgument(`Cannot merge HLLs with different number of buckets: ${2 ** mine} vs ${2 ** theirs}`)
  if (sketch.bytes[sketch.start] === SPARSE) makeDense(sketch)
  const { bytes, start } = sketch
  for (let at = FIRST_REGISTER; at < other.length; at++)
    if (bytes[start + at] < other[at]) bytes[start + at] = other[at]
}
