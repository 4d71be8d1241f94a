import { absExact, fitsBits, fitsDigits, negateExact, shiftDigits } from './arithmetic.js'
import { exact, type Exact } from './value.js'

/** Numbers to and from text, as Presto writes and reads them. A parser gives undefined for text that it refuses. */

export function formatDecimal(unscaled: Exact, scale: number): string {
  if (scale === 0) return String(unscaled)
  const digits = String(absExact(unscaled)).padStart(scale + 1, '0')
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`
}

type FloatKind = 'real' | 'double'

/** The magnitude `0.digits * 10 ** point`. */
export interface Digits {
  readonly digits: string
  readonly point: number
}

function digitsOf(exponential: string): Digits {
  const e = exponential.indexOf('e')
  return { digits: exponential[0] + exponential.slice(2, e), point: Number(exponential.slice(e + 1)) + 1 }
}

const SIGNIFICAND_BITS = { real: 24, double: 53 }

/**
 * The digits of a positive float in the Java that Presto runs on. They are the fewest that tell it from its neighbours,
 * except for whole numbers too large for the significand, which get more.
 */
export function javaDigits(magnitude: number, kind: FloatKind): Digits {
  if (magnitude === Number.MIN_VALUE) return digitsOf(magnitude.toExponential(1))
  const shortest = digitsOf((kind === 'real' ? shortestReal(magnitude) : magnitude).toExponential())
  if (magnitude < 2 ** SIGNIFICAND_BITS[kind]) return shortest
  const whole = BigInt(magnitude)
  const spacingBits = whole.toString(2).length - SIGNIFICAND_BITS[kind]
  if (magnitude < 2 ** 63) {
    // It drops only the digits that a quarter of the spacing covers.
    const dropped = Math.max(0, Math.floor((spacingBits - 2) * Math.log10(2)))
    const kept = String(shiftDigits(whole, -dropped))
    return { digits: kept.replace(/0+$/, ''), point: kept.length + dropped }
  }
  // It does not take digits that lie just halfway to a neighbour, as 2e23 does.
  const isNearer = ({ digits, point }: Digits) =>
    absExact(BigInt(digits.padEnd(point, '0')) - whole) < 1n << BigInt(spacingBits - 1)
  let digits = shortest
  for (let count = digits.digits.length; !isNearer(digits); count++) digits = digitsOf(magnitude.toExponential(count))
  return digits
}

function formatFloat(value: number, kind: FloatKind): string {
  if (value === 0) return Object.is(value, 0) ? '0.0' : '-0.0'
  const shortest = kind === 'real' ? shortestReal(value) : value
  const magnitude = Math.abs(shortest)
  if (magnitude >= 1e-3 && magnitude < 1e7) return Number.isInteger(shortest) ? `${shortest}.0` : String(shortest)
  return formatScientific(value, kind)
}

/** As Java writes it: `100.0`, and `1.0E7` from ten million up and below a thousandth. */
export const formatDouble = (value: number): string => formatFloat(value, 'double')

export const formatReal = (value: number): string => formatFloat(value, 'real')

/** As Trino casts a double to varchar: `1.0E2`. */
export function formatScientific(value: number, kind: FloatKind = 'double'): string {
  if (value === 0) return Object.is(value, 0) ? '0E0' : '-0E0'
  if (!Number.isFinite(value)) return String(value)
  const { digits, point } = javaDigits(Math.abs(value), kind)
  return `${value < 0 ? '-' : ''}${digits[0]}.${digits.slice(1) || '0'}E${point - 1}`
}

/** The double with the fewest digits that stands for a real: 0.1 rather than 0.10000000149011612. */
export function shortestReal(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value
  // Six digits survive the trip through any real of full precision, so fewer show as trailing zeros.
  for (let digits = Math.abs(value) < 2 ** -126 ? 2 : 6; ; digits++) {
    const candidate = Number(value.toPrecision(digits))
    if (digits === 9 || Math.fround(candidate) === value) return candidate
  }
}

const wholeNumber = (digits: string): Exact => (digits.length <= 15 ? Number(digits) + 0 : exact(BigInt(digits)))

/** Takes a sign and digits, for a value with `-(2 ** bits) <= v < 2 ** bits`. */
export function parseInteger(text: string, bits: number): Exact | undefined {
  if (!/^[+-]?0*\d{1,19}$/.test(text)) return undefined
  const value = wholeNumber(text)
  return fitsBits(value, bits) ? value : undefined
}

const DECIMAL_TEXT = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,9}))?$/i

/** The unscaled value, with a half rounded away from zero. Refuses what needs more than `precision` digits. */
export function parseDecimal(text: string, precision: number, scale: number): Exact | undefined {
  const match = DECIMAL_TEXT.exec(text)
  if (!match) return undefined
  const [, sign, whole, fraction = '', exponent = '0'] = match
  const digits = (whole + fraction).replace(/^0+/, '')
  const kept = digits.length + scale + Number(exponent) - fraction.length
  if (digits === '' || kept < 0) return 0
  if (kept > precision) return undefined
  const deciding = digits.slice(0, kept + 1)
  const magnitude = shiftDigits(wholeNumber(deciding), kept - deciding.length)
  if (!fitsDigits(magnitude, precision)) return undefined
  return sign === '-' ? negateExact(magnitude) : magnitude
}

const DOUBLE_TEXT = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?)[dDfF]?$|^([+-]?(?:NaN|Infinity))$/

/** Takes what Java does: spaces around the number, and a `d` or an `f` after it. */
export function parseDouble(text: string): number | undefined {
  const match = DOUBLE_TEXT.exec(text.trim())
  return match ? Number(match[1] ?? match[2]) : parseHexDouble(text.trim())
}

function parseHexDouble(text: string): number | undefined {
  const match = /^([+-]?)0x(?=\.?[\da-f])([\da-f]*)(?:\.([\da-f]*))?p([+-]?\d+)[df]?$/i.exec(text)
  if (!match) return undefined
  const [, sign, whole, fraction = '', exponent] = match
  const significand = Number(`0x${whole}${fraction}`) / 16 ** fraction.length
  return (sign === '-' ? -1 : 1) * (significand && significand * 2 ** Number(exponent))
}

export function parseReal(text: string): number | undefined {
  const value = parseDouble(text)
  return value === undefined ? undefined : Math.fround(value)
}

/** The double nearest to a decimal. */
export function decimalToDouble(unscaled: Exact, scale: number): number {
  // One division of two exact doubles rounds once, and so rightly.
  return typeof unscaled === 'number' && scale <= 22 ? unscaled / 10 ** scale : Number(`${unscaled}e-${scale}`)
}
