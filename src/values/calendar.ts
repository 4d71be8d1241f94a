import { addExact, divideFloor, multiplyExact, powerOfTen, remainderFloor } from './arithmetic.js'
import type { Exact } from './value.js'

/**
 * The proleptic Gregorian calendar, on days from 1970-01-01. Years are taken to start in March, which puts the leap day
 * last and makes the months before it follow one pattern: every five of them have 153 days.
 */

export const SECONDS_PER_DAY = 86_400
export const MILLIS_PER_MINUTE = 60_000
export const MILLIS_PER_HOUR = 3_600_000
export const MILLIS_PER_DAY = 86_400_000

/** How far from 1970 a computed timestamp may lie, so that its milliseconds are exact in a double: some 140,000 years. */
export const MAX_TIMESTAMP_MILLIS = 2 ** 52
/** With a zone, half as far, as in Presto. */
export const MAX_ZONED_MILLIS = 2 ** 51

export const DAYS_PER_400_YEARS = 146_097
/** From 0000-03-01 to 1970-01-01. */
const DAYS_BEFORE_EPOCH = 719_468

const daysBeforeYear = (yearOfEra: number) => yearOfEra * 365 + (yearOfEra >> 2) - ((yearOfEra / 100) | 0)
const daysBeforeMonth = (monthFromMarch: number) => ((153 * monthFromMarch + 2) / 5) | 0

/** `month` and `day` count from 1. */
export function daysFromCivil(year: number, month: number, day: number): number {
  const marchYear = month > 2 ? year : year - 1
  const era = Math.floor(marchYear / 400)
  const dayOfEra = daysBeforeYear(marchYear - era * 400) + daysBeforeMonth(month > 2 ? month - 3 : month + 9) + day - 1
  return era * DAYS_PER_400_YEARS + dayOfEra - DAYS_BEFORE_EPOCH
}

/** The dates in a table lie within a few years, and looking one up is far quicker than its six divisions. */
const REMEMBERED_DAYS = 4096
const remembered = new Float64Array(2 * REMEMBERED_DAYS).fill(NaN)

/** `512 * year + 32 * month + day`: one number rather than an object for each row. */
function packedCivil(days: number): number {
  const slot = 2 * (days & (REMEMBERED_DAYS - 1))
  if (remembered[slot] !== days) {
    remembered[slot] = days
    remembered[slot + 1] = computeCivil(days)
  }
  return remembered[slot + 1]
}

function computeCivil(days: number): number {
  const era = Math.floor((days + DAYS_BEFORE_EPOCH) / DAYS_PER_400_YEARS)
  const dayOfEra = (days + DAYS_BEFORE_EPOCH - era * DAYS_PER_400_YEARS) | 0
  const leapDays = ((dayOfEra / 1460) | 0) - ((dayOfEra / 36_524) | 0) + ((dayOfEra / 146_096) | 0)
  const yearOfEra = ((dayOfEra - leapDays) / 365) | 0
  const dayFromMarch = dayOfEra - daysBeforeYear(yearOfEra)
  const monthFromMarch = ((5 * dayFromMarch + 2) / 153) | 0
  const yearAndMonth = 16 * (era * 400 + yearOfEra) + monthFromMarch + (monthFromMarch < 10 ? 3 : 16 - 9)
  return 32 * yearAndMonth + dayFromMarch - daysBeforeMonth(monthFromMarch) + 1
}

export const yearOf = (days: number): number => Math.floor(packedCivil(days) / 512)
export const monthOf = (days: number): number => (packedCivil(days) >> 5) & 15
export const dayOfMonth = (days: number): number => packedCivil(days) & 31
export const quarterOf = (days: number): number => ((monthOf(days) + 2) / 3) | 0
export const dayOfYear = (days: number): number => days - daysFromCivil(yearOf(days), 1, 0)

/** Monday is 1 and Sunday 7. */
export const dayOfWeek = (days: number): number => days + 4 - 7 * Math.floor((days + 3) / 7)

/** An ISO week belongs to the year that holds its Thursday. */
const thursdayOf = (days: number) => days + 4 - dayOfWeek(days)
export const weekOfYear = (days: number): number => ((dayOfYear(thursdayOf(days)) + 6) / 7) | 0
export const yearOfWeek = (days: number): number => yearOf(thursdayOf(days))

export function daysInMonth(year: number, month: number): number {
  if (month !== 2) return 30 + ((month + (month >> 3)) & 1)
  return year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 29 : 28
}

/** Months from January of the year 0. */
export function monthNumber(days: number): number {
  const civil = packedCivil(days)
  return 12 * Math.floor(civil / 512) + ((civil >> 5) & 15) - 1
}

/** The given day of a month that `monthNumber` counts, or the month's last day if it is too short. */
export function dayInMonth(number: number, day: number): number {
  const year = Math.floor(number / 12)
  const month = number - 12 * year + 1
  return daysFromCivil(year, month, Math.min(day, daysInMonth(year, month)))
}

export const addMonths = (days: number, months: number): number =>
  dayInMonth(monthNumber(days) + months, dayOfMonth(days))

const TICKS_PER_DAY = Array.from({ length: 13 }, (_, digits) => multiplyExact(SECONDS_PER_DAY, powerOfTen(digits)))

/** A tick is the unit of a timestamp of this precision. */
export const ticksPerDay = (precision: number): Exact => TICKS_PER_DAY[precision]

export const dayOfTimestamp = (ticks: Exact, precision: number): number =>
  Number(divideFloor(ticks, TICKS_PER_DAY[precision]))

/** Ticks since midnight. */
export const timeOfTimestamp = (ticks: Exact, precision: number): Exact =>
  remainderFloor(ticks, TICKS_PER_DAY[precision])

export const timestampAt = (days: number, time: Exact, precision: number): Exact =>
  addExact(multiplyExact(days, TICKS_PER_DAY[precision]), time)

/** Unlike a decimal's, a timestamp's half rounds to the later side also before 1970. */
export function rescaleTimestamp(ticks: Exact, from: number, to: number): Exact {
  if (to === from) return ticks
  if (to > from) return multiplyExact(ticks, powerOfTen(to - from))
  return divideFloor(addExact(ticks, multiplyExact(5, powerOfTen(from - to - 1))), powerOfTen(from - to))
}
