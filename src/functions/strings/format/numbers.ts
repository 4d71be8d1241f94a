import type { Digits } from '../../../values/index.js'

/** The digits that Java's Formatter writes. It rounds a number's decimal text, halves up, so 1.005e0 gives 1.01. */

/** Keeps `count` digits at most. */
function rounded({ digits, point }: Digits, count: number): Digits {
  if (count >= digits.length) return { digits, point }
  if (count < 0 || digits[count] < '5') return { digits: digits.slice(0, Math.max(0, count)), point }
  let last = count - 1
  while (last >= 0 && digits[last] === '9') last--
  if (last < 0) return { digits: '1', point: point + 1 }
  return { digits: digits.slice(0, last) + (Number(digits[last]) + 1), point }
}

export function withCommas(whole: string): string {
  const leading = whole.length % 3 || 3
  let text = whole.slice(0, leading)
  for (let at = leading; at < whole.length; at += 3) text += `,${whole.slice(at, at + 3)}`
  return text
}

export interface Style {
  readonly isGrouped: boolean
  /** Writes the point even with no digit after it. */
  readonly keepsPoint: boolean
}

const pointed = (whole: string, fraction: string, { keepsPoint }: Style) =>
  fraction !== '' || keepsPoint ? `${whole}.${fraction}` : whole

export function fixed(value: Digits, places: number, style: Style): string {
  const { digits, point } = rounded(value, value.point + places)
  const whole = point > 0 && digits !== '' ? digits.slice(0, point).padEnd(point, '0') : '0'
  const fraction = point >= 0 ? digits.slice(point) : '0'.repeat(Math.min(places, -point)) + digits
  return pointed(style.isGrouped ? withCommas(whole) : whole, fraction.padEnd(places, '0'), style)
}

export function scientific(value: Digits, places: number, style: Style): string {
  const { digits, point } = rounded(value, places + 1)
  const all = digits.padEnd(places + 1, '0')
  const exponent = `${point < 1 ? '-' : '+'}${String(Math.abs(point - 1)).padStart(2, '0')}`
  return `${pointed(all[0], all.slice(1), style)}e${exponent}`
}

/** `%g`: so many digits in all, without an exponent if they can be. */
export function general(value: Digits, precision: number, style: Style): string {
  const count = Math.max(1, precision)
  const { point } = rounded(value, count)
  return point > -4 && point <= count ? fixed(value, count - point, style) : scientific(value, count - 1, style)
}

const FRACTION_DIGITS = 13
const LEAST_EXPONENT = -1022

/** `%a`, after its `0x`. Unlike the others, it rounds halves to even. */
export function hexadecimal(magnitude: number, places?: number): string {
  let exponent = magnitude === 0 ? 0 : Math.floor(Math.log2(magnitude))
  if (magnitude !== 0 && 2 ** exponent > magnitude) exponent--
  if (places === undefined) exponent = Math.max(exponent, LEAST_EXPONENT)
  const count = Math.max(1, Math.min(places ?? FRACTION_DIGITS, FRACTION_DIGITS))
  const scaled = (magnitude / 2 ** exponent) * 16 ** count
  let units = Math.round(scaled)
  if (units - scaled === 0.5 && units % 2 === 1) units--
  if (units === 2 * 16 ** count) [units, exponent] = [units / 2, exponent + 1]
  const digits = units.toString(16).padStart(count + 1, '0')
  const fraction = digits.slice(1).replace(/0+$/, '')
  return `${digits[0]}.${fraction.padEnd(Math.max(1, places ?? 1), '0')}p${exponent}`
}
