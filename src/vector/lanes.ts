import { LIMB } from '../values/index.js'
import type { Allocator, ArrayClass } from './allocator.js'
import { NARROW_BITS, type Codes, type Lane, type NarrowVector, type WideVector } from './vector.js'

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
export function narrowest(
  values: Int32Array | Float64Array,
  nulls: Uint8Array | undefined,
  memory: Allocator,
): NarrowVector {
  const bits = bitsFor(0, values instanceof Int32Array ? magnitudeOfWords(values) : magnitudeOfDoubles(values))
  const lane = laneFor(bits)
  const narrowed = values instanceof lane ? values : memory.allocate(lane, values.length)
  if (narrowed !== values) narrowed.set(values)
  return { kind: 'narrow', length: values.length, nulls, values: narrowed, bits }
}

/** `narrowest` for values of `width` limbs each, which stay as they are if any is too large for a double. */
export function narrowestOfLimbs(
  limbs: Int32Array,
  width: 2 | 4,
  nulls: Uint8Array | undefined,
  memory: Allocator,
): NarrowVector | WideVector {
  const length = limbs.length / width
  const values = memory.allocate(Float64Array, length)
  for (let row = 0, at = 0; row < length; row++, at += width) {
    const high = limbs[at + 1]
    const sign = high >> 31
    const fits =
      high >> (NARROW_BITS - 32) === sign && (width === 2 || (limbs[at + 2] === sign && limbs[at + 3] === sign))
    if (!fits) return { kind: 'wide', length, nulls, limbs, width }
    values[row] = high * LIMB + (limbs[at] >>> 0)
  }
  return narrowest(values, nulls, memory)
}

/** Each gives a number that needs as many bits as the values do. */
function magnitudeOfWords(values: Int32Array): number {
  let magnitude = 0
  for (let i = 0; i < values.length; i++) magnitude |= values[i] ^ (values[i] >> 31)
  return magnitude
}

function magnitudeOfDoubles(values: Float64Array): number {
  let magnitude = 0.5
  for (let i = 0; i < values.length; i++) {
    const distance = Math.abs(values[i] + 0.5)
    if (distance > magnitude) magnitude = distance
  }
  return magnitude - 0.5
}
