import {
  absExact,
  addExact,
  divideExact,
  fitsBits,
  multiplyExact,
  powerOfTen,
  remainderExact,
  shiftDigits,
} from './arithmetic.js'
import {
  dayOfMonth,
  dayOfTimestamp,
  daysFromCivil,
  daysInMonth,
  MILLIS_PER_DAY,
  monthOf,
  SECONDS_PER_DAY,
  timeOfTimestamp,
  yearOf,
} from './calendar.js'
import type { Exact } from './value.js'

/** Dates, timestamps and intervals to and from Presto's text. A parser gives undefined for text that it refuses. */

const TWO_DIGITS = Array.from({ length: 60 }, (_, n) => String(n).padStart(2, '0'))

/** ISO 8601, in which a year outside 0 to 9999 has a sign. */
export function formatDate(days: number): string {
  const year = yearOf(days)
  const sign = year < 0 ? '-' : year > 9999 ? '+' : ''
  return `${sign}${String(Math.abs(year)).padStart(4, '0')}-${TWO_DIGITS[monthOf(days)]}-${TWO_DIGITS[dayOfMonth(days)]}`
}

/** `HH:MM:SS.fff` for ticks since midnight, with `precision` digits of a second. */
export function formatTimeOfDay(ticks: Exact, precision: number): string {
  const seconds = Number(divideExact(ticks, powerOfTen(precision)))
  const clock = `${TWO_DIGITS[(seconds / 3600) | 0]}:${TWO_DIGITS[((seconds / 60) | 0) % 60]}:${TWO_DIGITS[seconds % 60]}`
  if (precision === 0) return clock
  return `${clock}.${String(remainderExact(ticks, powerOfTen(precision))).padStart(precision, '0')}`
}

export function formatTimestamp(ticks: Exact, precision: number): string {
  const time = formatTimeOfDay(timeOfTimestamp(ticks, precision), precision)
  return `${formatDate(dayOfTimestamp(ticks, precision))} ${time}`
}

/** `1-2` for a year and two months. */
export function formatYearMonthInterval(months: number): string {
  const magnitude = Math.abs(months)
  return `${months < 0 ? '-' : ''}${Math.floor(magnitude / 12)}-${magnitude % 12}`
}

/** `1 02:03:04.000` for a day, two hours, three minutes and four seconds. */
export function formatDaySecondInterval(millis: Exact): string {
  const magnitude = absExact(millis)
  const time = formatTimeOfDay(remainderExact(magnitude, MILLIS_PER_DAY), 3)
  return `${millis < 0 ? '-' : ''}${divideExact(magnitude, MILLIS_PER_DAY)} ${time}`
}

const DATE_TEXT = /^([+-]?\d{1,9})-(\d\d?)-(\d\d?)$/
const TIMESTAMP_TEXT =
  /^([+-]?\d{4,9})-(\d\d?)-(\d\d?)(?: (\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)?)?(?: ?(?:Z|UTC|GMT|([+-])(\d\d)(?::?(\d\d))?))?$/

function daysOfMatch(match: RegExpExecArray | null): number | undefined {
  if (!match) return undefined
  const [year, month, day] = [Number(match[1]), Number(match[2]), Number(match[3])]
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined
  const days = daysFromCivil(year, month, day)
  return fitsBits(days, 31) ? days : undefined
}

export const parseDate = (text: string): number | undefined => daysOfMatch(DATE_TEXT.exec(text.trim()))

/**
 * Takes a date, alone or with a time. Trino rounds the digits beyond `precision` and ignores an offset from UTC;
 * Presto, with its `legacy` timestamps, drops the digits and applies the offset.
 */
export function parseTimestamp(text: string, precision: number, legacy = false): Exact | undefined {
  const match = TIMESTAMP_TEXT.exec(text.trim())
  const days = daysOfMatch(match)
  if (!match || days === undefined) return undefined
  const field = (group: number) => Number(match[group] ?? 0)
  if (field(4) > 23 || field(5) > 59 || field(6) > 59 || field(9) > 14 || field(10) > 59) return undefined
  const offset = legacy ? (match[8] === '-' ? -1 : 1) * (field(9) * 60 + field(10)) : 0
  const seconds = days * SECONDS_PER_DAY + (field(4) * 60 + field(5) - offset) * 60 + field(6)
  const fraction = (match[7] ?? '').slice(0, legacy ? precision : precision + 1)
  const ticks = addExact(
    multiplyExact(seconds, powerOfTen(precision)),
    shiftDigits(Number(fraction), precision - fraction.length),
  )
  return precision > 6 || fitsBits(ticks, 63) ? ticks : undefined
}
