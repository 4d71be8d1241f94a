import { LIMB, writeLimbs } from '../../src/values/index.js'
import { laneFor, NARROW_BITS, roundBits, type Allocator, type FlatVector } from '../../src/vector/index.js'
import { pack, spread, withRoom } from './words.js'

export type Width = 1 | 2 | 4

/** Where a half goes: timestamps round it up, and decimals away from zero. */
export type Rounding = 'up' | 'away'

/** A limb times 10^6 is still exact in a double. */
export const DIGITS_PER_STEP = 6

const widthFor = (bits: number): Width => (bits <= 31 ? 1 : bits <= 63 ? 2 : 4)

const bitLength = (word: number) => 32 - Math.clz32(word)

/** Whole numbers being decoded, as one, two or four 32-bit limbs each: as few as those met so far allow. */
export class IntegerBuffer {
  limbs = new Int32Array(0)
  width: Width = 1
  length = 0
  /** While the width is 1, whoever appends a value ORs `value ^ (value >> 31)` into this. */
  magnitude = 0

  clear(): void {
    this.width = 1
    this.length = this.magnitude = 0
  }

  /** Makes room for `count` more values of at least this width, and returns the limb at which they start. */
  reserve(count: number, width: Width): number {
    const { length, width: before } = this
    if (width < before) width = before
    const limbs = (this.limbs = withRoom(this.limbs, length * before, (length + count) * width - length * before))
    for (let row = width > before ? length - 1 : -1; row >= 0; row--) {
      const sign = limbs[row * before + before - 1] >> 31
      for (let l = width - 1; l >= 0; l--) limbs[row * width + l] = l < before ? limbs[row * before + l] : sign
    }
    this.width = width
    return length * width
  }

  /** The least number for which every value has `-(2 ** bits) <= v < 2 ** bits`. */
  bits(): number {
    const { limbs, width } = this
    if (width === 1) return bitLength(this.magnitude)
    const end = this.length * width
    for (let l = width - 1; l >= 0; l--) {
      let magnitude = 0
      for (let at = 0; at < end; at += width) magnitude |= limbs[at + l] ^ (limbs[at + width - 1] >> 31)
      if (magnitude !== 0) return 32 * l + bitLength(magnitude)
    }
    return 0
  }

  isWithin(min: bigint, max: bigint): boolean {
    const { limbs, width } = this
    const contains = (bits: number) => min <= -(1n << BigInt(bits)) && max >= (1n << BigInt(bits)) - 1n
    if (contains(32 * width - 1) || contains(this.bits())) return true
    const bounds = new Int32Array(2 * width)
    const limit = 1n << BigInt(32 * width - 1)
    writeLimbs(min < -limit ? -limit : min, bounds, 0, width)
    writeLimbs(max < limit ? max : limit - 1n, bounds, width, width)
    for (let at = 0, end = this.length * width; at < end; at += width) {
      if (compare(limbs, at, bounds, 0, width) < 0 || compare(limbs, at, bounds, width, width) > 0) return false
    }
    return true
  }

  /** Multiplies every value by `10 ** digits`. The results must fit four limbs. */
  scaleUp(digits: number): void {
    this.reserve(0, widthFor(Math.max(32, this.bits() + Math.ceil(digits * Math.log2(10)))))
    const { limbs, width } = this
    for (; digits > 0; digits -= DIGITS_PER_STEP) {
      const factor = 10 ** Math.min(digits, DIGITS_PER_STEP)
      for (let at = 0, end = this.length * width; at < end; at += width) multiplyAdd(limbs, at, width, factor, 0)
    }
  }

  /** Divides every value by `10 ** digits`, to the nearest. */
  scaleDown(digits: number, rounding: Rounding): void {
    this.reserve(0, 2)
    const { limbs, width } = this
    const end = this.length * width
    if (rounding === 'away') {
      // One less, a negative half falls below the half and so rounds down.
      for (let at = 0; at < end; at += width) multiplyAdd(limbs, at, width, 1, limbs[at + width - 1] >> 31)
    }
    for (; digits > 0; digits -= DIGITS_PER_STEP) {
      const divisor = 10 ** Math.min(digits, DIGITS_PER_STEP)
      divide(limbs, end, width, divisor, digits > DIGITS_PER_STEP ? 0 : divisor / 2)
    }
  }

  /** The values in the narrowest lane that holds them, with the NULLs put between. This uses the buffer up. */
  toVector(length: number, nulls: Uint8Array | undefined, memory: Allocator): FlatVector {
    const bits = roundBits(this.bits())
    this.narrow(widthFor(bits))
    this.reserve(length - this.length, this.width)
    const { limbs, width } = this
    if (nulls) spread(limbs, width, this.length, nulls)
    if (width === 1) return { kind: 'narrow', length, nulls, values: pack(limbs, length, laneFor(bits), memory), bits }
    if (bits > NARROW_BITS) {
      return { kind: 'wide', length, nulls, limbs: pack(limbs, length * width, Int32Array, memory), width }
    }
    return { kind: 'narrow', length, nulls, values: toDoubles(limbs, memory.allocate(Float64Array, length)), bits }
  }

  private narrow(width: Width): void {
    const { limbs, length, width: before } = this
    if (width === before) return
    for (let row = 0; row < length; row++) {
      for (let l = 0; l < width; l++) limbs[row * width + l] = limbs[row * before + l]
    }
    this.width = width
  }
}

function toDoubles(limbs: Int32Array, values: Float64Array): Float64Array {
  for (let i = 0; i < values.length; i++) values[i] = limbs[2 * i + 1] * LIMB + (limbs[2 * i] >>> 0)
  return values
}

function compare(a: Int32Array, aAt: number, b: Int32Array, bAt: number, width: number): number {
  let difference = a[aAt + width - 1] - b[bAt + width - 1]
  for (let l = width - 2; l >= 0 && difference === 0; l--) difference = (a[aAt + l] >>> 0) - (b[bAt + l] >>> 0)
  return difference
}

/** In place, for a factor of at most `DIGITS_PER_STEP` digits and an addend within 2^52. */
export function multiplyAdd(limbs: Int32Array, at: number, width: number, factor: number, addend: number): void {
  for (let l = 0, carry = addend; l < width; l++) {
    const sum = (limbs[at + l] >>> 0) * factor + carry
    limbs[at + l] = sum
    carry = Math.floor(sum / LIMB)
  }
}

/** Replaces each value by `floor((value + addend) / divisor)`, for a divisor of at most `DIGITS_PER_STEP` digits. */
function divide(limbs: Int32Array, end: number, width: number, divisor: number, addend: number): void {
  for (let at = 0; at < end; at += width) {
    let remainder = limbs[at + width - 1] >> 31
    for (let l = at + width - 1; l > at; l--) {
      const dividend = remainder * LIMB + (limbs[l] >>> 0)
      const quotient = Math.floor(dividend / divisor)
      limbs[l] = quotient
      remainder = dividend - quotient * divisor
    }
    const lowest = Math.floor((remainder * LIMB + (limbs[at] >>> 0) + addend) / divisor)
    if (lowest < LIMB) limbs[at] = lowest
    else multiplyAdd(limbs.fill(0, at, at + 1), at, width, 1, lowest)
  }
}
