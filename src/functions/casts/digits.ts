import {
  asExact,
  buildBytes,
  exact,
  js,
  type BytesValue,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { BIGINT, type Type } from '../../types/index.js'
import { decodeText, LIMB, type ByteBuffer } from '../../values/index.js'

/** Whole numbers to and from the bytes of their digits, with neither a string nor a BigInt between. */

const [PLUS, MINUS, POINT, DIGIT_ZERO] = Buffer.from('+-.0')
const DIGITS = Buffer.from('0123456789abcdefghijklmnopqrstuvwxyz')

const DIGIT_VALUES = new Uint8Array(256).fill(DIGITS.length)
DIGITS.forEach((digit, value) => (DIGIT_VALUES[digit] = DIGIT_VALUES[value < 10 ? digit : digit - 0x20] = value))

/** Digits are found last first. */
const backwards = new Uint8Array(128)

function appendBackwards(out: ByteBuffer, count: number, isNegative: boolean, scale: number): void {
  while (count <= scale) backwards[count++] = DIGIT_ZERO
  out.reserve(count + 2)
  const { bytes } = out
  let at = out.length
  if (isNegative) bytes[at++] = MINUS
  while (count > 0) {
    if (count === scale) bytes[at++] = POINT
    bytes[at++] = backwards[--count]
  }
  out.length = at
}

/** Gives the new count. */
function addDigits(count: number, magnitude: number, radix: number): number {
  while (magnitude > 0x7fffffff) {
    const quotient = Math.floor(magnitude / radix)
    backwards[count++] = DIGITS[magnitude - quotient * radix]
    magnitude = quotient
  }
  for (let rest = magnitude | 0; rest !== 0;) {
    const quotient = (rest / radix) | 0
    backwards[count++] = DIGITS[rest - quotient * radix]
    rest = quotient
  }
  return count
}

function appendNarrow(out: ByteBuffer, radix: number, scale: number, value: number): void {
  appendBackwards(out, addDigits(0, Math.abs(value), radix), value < 0, scale)
}

const magnitude = new Uint32Array(4)

/** Long division, a few digits at a time, until a double holds the rest. */
function appendWide(out: ByteBuffer, radix: number, scale: number, l0: number, l1: number, l2: number, l3: number) {
  const flip = l3 >> 31
  magnitude[0] = l0 ^ flip
  magnitude[1] = l1 ^ flip
  magnitude[2] = l2 ^ flip
  magnitude[3] = l3 ^ flip
  for (let i = 0, carry = flip !== 0; carry; i++) carry = ++magnitude[i] === LIMB
  const divisor = radix * radix * radix * radix
  let count = 0
  while (magnitude[3] !== 0 || magnitude[2] !== 0 || magnitude[1] >= 2 ** 20) {
    let remainder = 0
    for (let i = 3; i >= 0; i--) {
      const part = remainder * LIMB + magnitude[i]
      magnitude[i] = Math.floor(part / divisor)
      remainder = part - magnitude[i] * divisor
    }
    const filled = count + 4
    for (count = addDigits(count, remainder, radix); count < filled;) backwards[count++] = DIGIT_ZERO
  }
  appendBackwards(out, addDigits(count, magnitude[1] * LIMB + magnitude[0], radix), flip !== 0, scale)
}

/** The text of a whole number, with a point before its last `scale` digits. */
export function emitDigits(g: Emitter, value: Value, to: Type, radix: Code<number>, scale = 0): Value {
  const whole = asExact(value)
  return buildBytes(g, to, (out) =>
    g.run(
      whole.form === 'narrow'
        ? g.call(appendNarrow, out, radix, js`${scale}`, whole.code)
        : g.call(appendWide, out, radix, js`${scale}`, ...whole.limbs),
    ),
  )
}

const LONG = new Int32Array(2)

/** Reads a sign and digits into `LONG`. False if they are anything else, or too many. */
function readLong(bytes: Uint8Array, start: number, end: number, radix: number): boolean {
  const isNegative = start < end && bytes[start] === MINUS
  let at = isNegative || (start < end && bytes[start] === PLUS) ? start + 1 : start
  if (at === end) return false
  let high = 0
  let low = 0
  for (; at < end; at++) {
    const digit = DIGIT_VALUES[bytes[at]]
    if (digit >= radix) return bytes[at] >= 0x80 && readForeignLong(decodeText(bytes, start, end), radix)
    low = low * radix + digit
    high *= radix
    if (low >= LIMB) {
      high += Math.floor(low / LIMB)
      low = low >>> 0
    }
  }
  if (isNegative) high = low === 0 ? -high : -high - 1
  LONG[0] = isNegative ? -low : low
  LONG[1] = high
  return high >= -(2 ** 31) && high < 2 ** 31
}

const FOREIGN_DIGIT = /\p{Nd}/u

/** Java takes the digits of every script in the basic plane, where each has a run of ten, and full-width letters. */
function asciiDigit(char: string): string {
  if (!FOREIGN_DIGIT.test(char)) return /[Ａ-Ｚａ-ｚ]/.test(char) ? char.normalize('NFKC') : '?'
  let value = 0
  while (FOREIGN_DIGIT.test(String.fromCharCode(char.charCodeAt(0) - value - 1))) value++
  return String(value)
}

function readForeignLong(text: string, radix: number): boolean {
  const ascii = Buffer.from(text.replace(/[\u0080-\uffff]/g, asciiDigit))
  return readLong(ascii, 0, ascii.length, radix)
}

/** The bigint that some text spells. `fail` emits a throw. */
export function emitLong(g: Emitter, { bytes, start, end }: BytesValue, radix: Code<number>, fail: () => void) {
  g.when(js`!${g.call(readLong, bytes, start, end, radix)}`, fail)
  const [low, high] = [0, 1].map((i) => g.constant(js`${g.bind(LONG)}[${i}]`))
  return exact.fromKnownLimbs(g, BIGINT, [low, high, js`${high} >> 31`, js`${high} >> 31`], 63)
}

const EXACT_DIGITS = 15
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS + 1 }, (_, digits) => Number(`1e${digits}`))

/**
 * Reads the usual kind of number, such as -12.5, whose digits a double holds. Gives the nearest double, or with a
 * `scale` the exact count of its units; NaN for any other text, which is left to the full parser.
 */
export function readShortNumber(bytes: Uint8Array, start: number, end: number, scale = -1): number {
  const isNegative = bytes[start] === MINUS
  let units = 0
  let count = 0
  let wholeCount = -1
  for (let at = isNegative ? start + 1 : start; at < end; at++) {
    const digit = bytes[at] - DIGIT_ZERO
    if (digit >= 0 && digit <= 9) {
      units = units * 10 + digit
      count++
    } else if (bytes[at] === POINT && wholeCount < 0) wholeCount = count
    else return NaN
  }
  const places = wholeCount < 0 ? 0 : count - wholeCount
  const added = scale < 0 ? 0 : scale - places
  if (count === 0 || added < 0 || count + added > EXACT_DIGITS) return NaN
  if (scale >= 0) return (isNegative ? 0 - units : units) * POWERS_OF_TEN[added]
  return (isNegative ? -units : units) / POWERS_OF_TEN[places]
}
