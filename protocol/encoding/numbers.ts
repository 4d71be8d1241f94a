import { LIMB, writeDigits, type ByteBuffer } from '../../src/values/index.js'
import type { FloatVector } from '../../src/vector/index.js'
import { code, type ExactVector, type Format, type Writer } from './format.js'

export const ZERO = code('0')
export const MINUS = code('-')
export const POINT = code('.')

/** Puts a point before the last `scale` bytes. */
function insertPoint(out: ByteBuffer, scale: number): void {
  out.reserve(1)
  const { bytes, length } = out
  for (let at = length; at > length - scale; at--) bytes[at] = bytes[at - 1]
  bytes[length - scale] = POINT
  out.length++
}

/** Takes the zeros off the end of a number that has a point, down to `kept` digits after it. With none, the point goes. */
export function trimFraction(out: ByteBuffer, kept: 0 | 1): void {
  const { bytes } = out
  while (bytes[out.length - 1] === ZERO) out.length--
  if (bytes[out.length - 1] === POINT) out.length += kept === 0 ? -1 : 1
}

/** Six digits at a time: a remainder that small times a limb is still exact in a double. */
const GROUP_DIGITS = 6
const GROUP = 10 ** GROUP_DIGITS
const magnitude = new Uint32Array(4)
const groups = new Int32Array(7)

/** By long division, so that 64-bit ids and wide sums need no BigInt. */
function writeLimbs(out: ByteBuffer, limbs: Int32Array, at: number, width: number, minDigits: number): void {
  const negative = limbs[at + width - 1] < 0
  if (negative) out.appendByte(MINUS)
  for (let i = 0, carry = 1; i < width; i++) {
    magnitude[i] = negative ? ~limbs[at + i] + carry : limbs[at + i]
    if (magnitude[i] !== 0) carry = 0
  }
  let count = 0
  for (let top = width - 1; ; count++) {
    while (top > 0 && magnitude[top] === 0) top--
    if (top === 0) break
    let remainder = 0
    for (let i = top; i >= 0; i--) {
      const dividend = remainder * LIMB + magnitude[i]
      magnitude[i] = Math.floor(dividend / GROUP)
      remainder = dividend - magnitude[i] * GROUP
    }
    groups[count] = remainder
  }
  writeDigits(out, magnitude[0], minDigits - count * GROUP_DIGITS)
  while (count > 0) writeDigits(out, groups[--count], GROUP_DIGITS)
}

/** A sign if it is negative, and at least `minDigits` digits. */
export function digitsWriter(vector: ExactVector, minDigits: number): Writer {
  if (vector.kind === 'wide') {
    const { limbs, width } = vector
    return (out, row) => writeLimbs(out, limbs, row * width, width, minDigits)
  }
  const { values } = vector
  return (out, row) => {
    const value = values[row]
    if (value < 0) out.appendByte(MINUS)
    writeDigits(out, Math.abs(value), minDigits)
  }
}

/** Integers too, which have a scale of 0. */
export function decimalFormat(scale: number): Format {
  return (vector) => {
    const writeUnscaled = digitsWriter(vector as ExactVector, scale + 1)
    if (scale === 0) return writeUnscaled
    return (out, row) => {
      writeUnscaled(out, row)
      insertPoint(out, scale)
    }
  }
}

const SHORT_SCALE = 6
const SHORT_UNIT = 1e6

export interface FloatStyle {
  /** The fewest digits after the point. */
  readonly fractionDigits: 0 | 1
  /** Any value. From a thousandth to a million, it must give the fewest plain digits that read back the same. */
  spell(value: number, kind: 'real' | 'double'): string
}

/**
 * Most stored doubles began as short decimals, and those are written with no string between. No two decimals of up to
 * fifteen digits are the same double, so one that reads back the same is the shortest.
 */
export function floatFormat(kind: 'real' | 'double', { fractionDigits, spell }: FloatStyle): Format {
  return (vector) => {
    const { values } = vector as FloatVector
    if (kind === 'real') return (out, row) => out.appendText(spell(values[row], kind))
    return (out, row) => {
      const value = values[row]
      const size = Math.abs(value)
      const unscaled = Math.round(size * SHORT_UNIT)
      const isShort = size >= 1e-3 && size < 1e6 && unscaled / SHORT_UNIT === size
      if (!isShort) return out.appendText(spell(value, kind))
      if (value < 0) out.appendByte(MINUS)
      writeDigits(out, unscaled, SHORT_SCALE + 1)
      insertPoint(out, SHORT_SCALE)
      trimFraction(out, fractionDigits)
    }
  }
}
