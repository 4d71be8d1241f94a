import { absExact, divideExact, remainderExact } from './arithmetic.js'
import { dayOfMonth, dayOfTimestamp, MILLIS_PER_DAY, monthOf, timeOfTimestamp, yearOf } from './calendar.js'
import { shortestReal } from './number-text.js'
import { formatTimeOfDay } from './time-text.js'
import { findZone, formatOffset, zoneAtOffset, type TimeZone } from './time-zone.js'
import type { Exact } from './value.js'
import { localTicks, localTime, millisOfTicks, ticksInUtc, zoneOfValue } from './zoned.js'

/** The values that PostgreSQL writes otherwise than Presto does, as it writes them with its default settings. */

export function formatPostgresFloat(exactValue: number, kind: 'real' | 'double'): string {
  const value = kind === 'real' ? shortestReal(exactValue) : exactValue
  if (Object.is(value, -0)) return '-0'
  const size = Math.abs(value)
  if (size === 0 || (size >= 1e-4 && size < (kind === 'real' ? 1e6 : 1e15))) return String(value)
  return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&')
}

/** The year before 1 is 1 BC, and the era follows the time. */
export function formatPostgresDate(days: number, time = ''): string {
  const year = yearOf(days)
  const pad = (value: number, digits: number) => String(value).padStart(digits, '0')
  const date = `${pad(year > 0 ? year : 1 - year, 4)}-${pad(monthOf(days), 2)}-${pad(dayOfMonth(days), 2)}`
  return date + time + (year > 0 ? '' : ' BC')
}

export function formatPostgresTime(ticks: Exact, precision: number): string {
  const time = formatTimeOfDay(ticks, precision)
  return precision === 0 ? time : time.replace(/\.?0*$/, '')
}

export function formatPostgresTimestamp(ticks: Exact, precision: number, offset = ''): string {
  const time = formatPostgresTime(timeOfTimestamp(ticks, precision), precision)
  return formatPostgresDate(dayOfTimestamp(ticks, precision), ` ${time}${offset}`)
}

/** `+01`, `+05:30` or `-04:56:02`. */
export function formatPostgresOffset(offset: number): string {
  const seconds = Math.abs(offset / 1000) % 60
  const text = formatOffset(offset)
  if (seconds !== 0) return `${text}:${String(seconds).padStart(2, '0')}`
  return text.endsWith(':00') ? text.slice(0, -3) : text
}

export const formatPostgresZonedTime = (value: Exact, precision: number): string =>
  formatPostgresTime(localTime(value, precision), precision) + formatPostgresOffset(zoneOfValue(value).offsetAt(0))

/** PostgreSQL keeps no zone with an instant, and shows each in the session's. */
export function formatPostgresZonedTimestamp(value: Exact, precision: number, sessionZone: TimeZone): string {
  const offset = sessionZone.offsetAt(millisOfTicks(ticksInUtc(value), precision))
  return formatPostgresTimestamp(localTicks(value, precision, sessionZone), precision, formatPostgresOffset(offset))
}

/** The zone that a value of `TimeZone` stands for. All offsets but a bare number are POSIX's, where positive is west. */
export function findPostgresZone(setting: string): TimeZone | undefined {
  const [, prefix, sign, hours, minutes] = /^(utc|gmt)?([+-]?)(\d\d?)(?::([0-5]\d))?$/i.exec(setting) ?? []
  if (!hours) return findZone(setting)
  const isEast = (sign === '-') === Boolean(prefix || minutes)
  return zoneAtOffset((isEast ? 1 : -1) * (60 * Number(hours) + Number(minutes ?? 0)))
}

const counted = (count: Exact, unit: string) => (count === 0 ? '' : `${count} ${unit}${count === 1 ? '' : 's'}`)
const interval = (...parts: string[]) => parts.filter(Boolean).join(' ') || '00:00:00'

export function formatPostgresMonths(months: number): string {
  return interval(counted(Math.trunc(months / 12), 'year'), counted(months % 12, 'mon'))
}

export function formatPostgresMillis(millis: Exact): string {
  const time = remainderExact(millis, MILLIS_PER_DAY)
  const clock = time === 0 ? '' : (time < 0 ? '-' : '') + formatPostgresTime(absExact(time), 3)
  return interval(counted(divideExact(millis, MILLIS_PER_DAY), 'day'), clock)
}
