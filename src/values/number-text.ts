import { absExact, fitsBits, fitsDigits, negateExact, shiftDigits } from './arithmetic.js'
import { exact, type Exact } from './value.js'

/** Numbers to and from text, as Presto writes and reads them. A parser gives undefined for text that it refuses. */

export function formatDecimal(unscaled: Exact, scale: number): string {
  if (scale === 0) return String(unscaled)
  const digits = String(absExact(unscaled)).padStart(scale + 1, '0')
  return `${unscaled < 0 ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`
}

/** As Java writes it: `100.0`, and `1.0E7` from ten million up and below a thousandth. */
export function formatDouble(value: number): string {
  if (value === 0) return Object.is(value, 0) ? '0.0' : '-0.0'
  const magnitude = Math.abs(value)
  if (magnitude >= 1e-3 && magnitude < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value)
  return formatScientific(value)
}

export const formatReal = (value: number): string => formatDouble(shortestReal(value))

/** As Trino casts a double to varchar: `1.0E2`. */
export function formatScientific(value: number): string {
  if (value === 0) return Object.is(value, 0) ? '0E0' : '-0E0'
  if (!Number.isFinite(value)) return String(value)
  const [digits, exponent] = value.toExponential().split('e')
  return `${digits}${digits.includes('.') ? '' : '.0'}E${Number(exponent)}`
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
  return match ? Number(match[1] ?? match[2]) : undefined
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
