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
  MAX_ZONED_MILLIS,
  MILLIS_PER_DAY,
  monthOf,
  SECONDS_PER_DAY,
  timeOfTimestamp,
  yearOf,
} from './calendar.js'
import { findZone, fixedZoneAt, formatOffset, type TimeZone } from './time-zone.js'
import type { Exact } from './value.js'
import { localTicks, millisOfTicks, localTime, timeInZone, timestampInZone, zoneOfValue } from './zoned.js'

/** Dates, times and intervals to and from Presto's text. A parser gives undefined for text that it refuses. */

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

export const formatZonedTimestamp = (value: Exact, precision: number): string =>
  `${formatTimestamp(localTicks(value, precision), precision)} ${zoneOfValue(value).name}`

export const formatZonedTime = (value: Exact, precision: number): string =>
  formatTimeOfDay(localTime(value, precision), precision) + formatOffset(zoneOfValue(value).offsetAt(0))

/** Presto names the zone, where Trino writes its offset. */
export const formatPrestoZonedTime = (value: Exact, precision: number): string =>
  `${formatTimeOfDay(localTime(value, precision), precision)} ${zoneOfValue(value).name}`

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
const CLOCK = String.raw`(\d\d?):(\d\d?)(?::(\d\d?)(?:\.(\d+))?)?`
const ZONE = String.raw`\s*([A-Za-z+-].*)?`
const TIMESTAMP_TEXT = new RegExp(String.raw`^([+-]?\d{4,9})-(\d\d?)-(\d\d?)(?: (?:${CLOCK})?${ZONE})?$`)
const TIME_TEXT = new RegExp(String.raw`^${CLOCK}${ZONE}$`)

function daysOfMatch(match: RegExpExecArray | null): number | undefined {
  if (!match) return undefined
  const [year, month, day] = [Number(match[1]), Number(match[2]), Number(match[3])]
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return undefined
  const days = daysFromCivil(year, month, day)
  return fitsBits(days, 31) ? days : undefined
}

export const parseDate = (text: string): number | undefined => daysOfMatch(DATE_TEXT.exec(text.trim()))

/** What a clock shows, and its zone if the text names one. */
export interface Reading {
  readonly local: Exact
  readonly zone?: TimeZone
}

/** Trino rounds the digits beyond a precision, and Presto drops them. */
export type ExtraDigits = 'round' | 'drop'

function readClock(parts: readonly (string | undefined)[], days: number, precision: number, extra: ExtraDigits) {
  const [hours = 0, minutes = 0, seconds = 0, digits = '', zoneName] = parts
  const zone = zoneName === undefined ? undefined : findZone(zoneName)
  if (+hours > 23 || +minutes > 59 || +seconds > 59 || (zoneName !== undefined && !zone)) return undefined
  const whole = days * SECONDS_PER_DAY + (+hours * 60 + +minutes) * 60 + +seconds
  const fraction = digits.slice(0, extra === 'drop' ? precision : precision + 1)
  const ticks = shiftDigits(Number(fraction), precision - fraction.length)
  return { local: addExact(multiplyExact(whole, powerOfTen(precision)), ticks), zone }
}

/** Takes a date, alone or with a time. */
export function readTimestamp(text: string, precision: number, extra: ExtraDigits = 'round'): Reading | undefined {
  const match = TIMESTAMP_TEXT.exec(text.trim())
  const days = daysOfMatch(match)
  if (!match || days === undefined) return undefined
  const reading = readClock(match.slice(4), days, precision, extra)
  return reading && (precision > 6 || fitsBits(reading.local, 63)) ? reading : undefined
}

export function readTime(text: string, precision: number): Reading | undefined {
  const match = TIME_TEXT.exec(text)
  const reading = match ? readClock(match.slice(1), 0, precision, 'round') : undefined
  return reading && { local: timeOfTimestamp(reading.local, precision), zone: reading.zone }
}

/** Ignores a zone in the text, as Trino does. */
export const parseTimestamp = (text: string, precision: number): Exact | undefined =>
  readTimestamp(text, precision)?.local

export function parseZonedTimestamp(
  text: string,
  precision: number,
  sessionZone: TimeZone,
  extra?: ExtraDigits,
): Exact | undefined {
  const reading = readTimestamp(text, precision, extra)
  if (!reading || Math.abs(millisOfTicks(reading.local, precision)) >= MAX_ZONED_MILLIS) return undefined
  return timestampInZone(reading.local, precision, reading.zone ?? sessionZone)
}

export function parseTime(text: string, precision: number): Exact | undefined {
  const reading = readTime(text, precision)
  return reading?.zone ? undefined : reading?.local
}

/** Without a zone of its own, a time takes the offset that the session's has now. */
export function parseZonedTime(text: string, precision: number, sessionZone: TimeZone): Exact | undefined {
  const reading = readTime(text, precision)
  return reading && timeInZone(reading.local, precision, reading.zone ?? fixedZoneAt(sessionZone, Date.now()))
}
