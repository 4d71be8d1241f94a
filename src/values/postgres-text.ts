import { absExact, divideExact, remainderExact } from './arithmetic.js'
import { dayOfMonth, dayOfTimestamp, MILLIS_PER_DAY, monthOf, timeOfTimestamp, yearOf } from './calendar.js'
import { shortestReal } from './number-text.js'
import { formatTimeOfDay } from './time-text.js'
import type { Exact } from './value.js'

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

function shortestTime(ticks: Exact, precision: number): string {
  const time = formatTimeOfDay(ticks, precision)
  return precision === 0 ? time : time.replace(/\.?0*$/, '')
}

export function formatPostgresTimestamp(ticks: Exact, precision: number): string {
  return formatPostgresDate(
    dayOfTimestamp(ticks, precision),
    ` ${shortestTime(timeOfTimestamp(ticks, precision), precision)}`,
  )
}

const counted = (count: Exact, unit: string) => (count === 0 ? '' : `${count} ${unit}${count === 1 ? '' : 's'}`)
const interval = (...parts: string[]) => parts.filter(Boolean).join(' ') || '00:00:00'

export function formatPostgresMonths(months: number): string {
  return interval(counted(Math.trunc(months / 12), 'year'), counted(months % 12, 'mon'))
}

export function formatPostgresMillis(millis: Exact): string {
  const time = remainderExact(millis, MILLIS_PER_DAY)
  const clock = time === 0 ? '' : (time < 0 ? '-' : '') + shortestTime(absExact(time), 3)
  return interval(counted(divideExact(millis, MILLIS_PER_DAY), 'day'), clock)
}
