import type { Allocator, ArrayClass } from './allocator.js'
import { NARROW_BITS, type Codes, type Lane, type NarrowVector } from './vector.js'

/** Few classes mean few variants of each generated loop. */
const BIT_CLASSES = [7, 15, 24, 31, 40, NARROW_BITS, 63, 127]

export function roundBits(bits: number): number {
  return BIT_CLASSES.find((limit) => bits <= limit) ?? 127
}

/** The smallest class that holds every value from `min` to `max`. Above `NARROW_BITS`, they need a wide vector. */
export function bitsFor(min: number, max: number): number {
  return BIT_CLASSES.find((bits) => min >= -(2 ** bits) && max < 2 ** bits) ?? 127
}

export function laneFor(bits: number): ArrayClass<Lane> {
  if (bits <= 7) return Int8Array
  if (bits <= 15) return Int16Array
  return bits <= 31 ? Int32Array : Float64Array
}

export function codesFor(dictionaryLength: number): ArrayClass<Codes> {
  if (dictionaryLength <= 0x100) return Uint8Array
  return dictionaryLength <= 0x10000 ? Uint16Array : Int32Array
}

/** Finds the true bounds of whole numbers within `NARROW_BITS`, and moves them to a narrower lane if there is one. */
export function narrowest(values: Lane, nulls: Uint8Array | undefined, memory: Allocator): NarrowVector {
  let min = 0
  let max = 0
  for (let i = 0; i < values.length; i++) {
    const value = values[i]
    if (value < min) min = value
    if (value > max) max = value
  }
  const bits = bitsFor(min, max)
  const lane = laneFor(bits)
  const narrowed = values instanceof lane ? values : memory.allocate(lane, values.length)
  if (narrowed !== values) narrowed.set(values)
  return { kind: 'narrow', length: values.length, nulls, values: narrowed, bits }
}
