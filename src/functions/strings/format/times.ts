import type { Type } from '../../../types/index.js'
import {
  dayOfMonth,
  dayOfTimestamp,
  dayOfWeek,
  dayOfYear,
  formatDate,
  monthOf,
  timeOfTimestamp,
  yearOf,
  type Exact,
} from '../../../values/index.js'
import { formatOffset, UTC, type TimeZone } from '../../../values/time-zone.js'
import { localTicks, millisOfTicks, ticksInUtc, zoneOfValue } from '../../../values/zoned.js'
import { NAMES } from '../../datetime/layouts/layout.js'

/** Dates and times as Java's classes hold them, for `%s` and `%t`. */

export interface Moment {
  readonly days?: number
  /** Since midnight. */
  readonly nanos?: number
  readonly instant?: { readonly millis: number; readonly zone: TimeZone }
}

const nanosOf = (ticks: Exact, precision: number) =>
  Math.floor(
    precision <= 9 ? Number(ticks) * 10 ** (9 - precision) : Number(BigInt(ticks) / 10n ** BigInt(precision - 9)),
  )

const localMoment = (ticks: Exact, precision: number): Moment => ({
  days: dayOfTimestamp(ticks, precision),
  nanos: nanosOf(timeOfTimestamp(ticks, precision), precision),
})

/** Undefined for a type that Java would not take as one. An integer counts milliseconds from 1970. */
export function momentReader(type: Type): ((value: Exact) => Moment) | undefined {
  switch (type.kind) {
    case 'date':
      return (days) => ({ days: Number(days) })
    case 'time':
      return (ticks) => ({ nanos: nanosOf(ticks, type.precision) })
    case 'timestamp':
      return (ticks) => localMoment(ticks, type.precision)
    case 'timestamp with time zone':
      return (value) => ({
        ...localMoment(localTicks(value, type.precision), type.precision),
        instant: { millis: millisOfTicks(ticksInUtc(value), type.precision), zone: zoneOfValue(value) },
      })
    case 'tinyint':
    case 'smallint':
    case 'integer':
    case 'bigint':
      return (millis) => ({ ...localMoment(millis, 3), instant: { millis: Number(millis), zone: UTC } })
    default:
      return undefined
  }
}

const padded = (value: number, width = 2) => String(value).padStart(width, '0')
const hourOf = (nanos: number) => Math.floor(nanos / 3600e9)
const clockHourOf = (nanos: number) => hourOf(nanos) % 12 || 12

type Fields<Part> = Readonly<Record<string, (part: Part) => string>>

const TIME_FIELDS: Fields<number> = {
  H: (nanos) => padded(hourOf(nanos)),
  I: (nanos) => padded(clockHourOf(nanos)),
  k: (nanos) => String(hourOf(nanos)),
  l: (nanos) => String(clockHourOf(nanos)),
  M: (nanos) => padded(Math.floor(nanos / 60e9) % 60),
  S: (nanos) => padded(Math.floor(nanos / 1e9) % 60),
  L: (nanos) => padded(Math.floor(nanos / 1e6) % 1000, 3),
  N: (nanos) => padded(nanos % 1e9, 9),
  p: (nanos) => (hourOf(nanos) < 12 ? 'am' : 'pm'),
}

const MONTHS = NAMES.monthOfYear.split(' ')
const WEEKDAYS = NAMES.dayOfWeek.split(' ')

const DATE_FIELDS: Fields<number> = {
  B: (days) => MONTHS[monthOf(days) - 1],
  b: (days) => DATE_FIELDS.B(days).slice(0, 3),
  h: (days) => DATE_FIELDS.b(days),
  A: (days) => WEEKDAYS[dayOfWeek(days) - 1],
  a: (days) => DATE_FIELDS.A(days).slice(0, 3),
  C: (days) => padded(Math.floor(yearOf(days) / 100)),
  Y: (days) => padded(yearOf(days), 4),
  y: (days) => padded(yearOf(days) % 100),
  j: (days) => padded(dayOfYear(days), 3),
  m: (days) => padded(monthOf(days)),
  d: (days) => padded(dayOfMonth(days)),
  e: (days) => String(dayOfMonth(days)),
}

const INSTANT_FIELDS: Fields<NonNullable<Moment['instant']>> = {
  z: ({ millis, zone }) => formatOffset(zone.offsetAt(millis), ''),
  Z: ({ millis, zone }) => zone.periodAt(millis).abbreviation,
  s: ({ millis }) => String(Math.floor(millis / 1000)),
  Q: ({ millis }) => String(millis),
}

const COMPOSITES: Readonly<Record<string, string>> = {
  R: 'H:M',
  T: 'H:M:S',
  r: 'I:M:S p',
  D: 'm/d/y',
  F: 'Y-m-d',
  c: 'a b d T Z Y',
}

export const isTimeField = (letter: string): boolean =>
  [TIME_FIELDS, DATE_FIELDS, INSTANT_FIELDS, COMPOSITES].some((fields) => letter in fields)

/** Undefined if the value lacks that field. */
export function timeField(letter: string, moment: Moment): string | undefined {
  const { days, nanos, instant } = moment
  if (letter in TIME_FIELDS) return nanos === undefined ? undefined : TIME_FIELDS[letter](nanos)
  if (letter in DATE_FIELDS) return days === undefined ? undefined : DATE_FIELDS[letter](days)
  if (letter in INSTANT_FIELDS) return instant && INSTANT_FIELDS[letter](instant)
  const parts = Array.from(COMPOSITES[letter], (part) => (isTimeField(part) ? timeField(part, moment) : part))
  if (parts.includes(undefined)) return undefined
  return letter === 'r' ? parts.join('').toUpperCase() : parts.join('')
}

/** ISO 8601, without seconds or groups of three digits that are zero. */
export function isoText({ days, nanos, instant }: Moment): string {
  const parts = days === undefined ? [] : [formatDate(days)]
  if (nanos !== undefined) {
    const { H, M, S, N } = TIME_FIELDS
    const fraction = `.${N(nanos)}`.replace(/(?:000)+$/, '').replace(/\.$/, '')
    parts.push(`${H(nanos)}:${M(nanos)}${nanos % 60e9 === 0 ? '' : `:${S(nanos)}${fraction}`}`)
  }
  if (!instant) return parts.join('T')
  const { millis, zone } = instant
  const offset = zone.offsetAt(millis)
  return `${parts.join('T')}${offset === 0 ? 'Z' : formatOffset(offset)}${/^[+-]/.test(zone.name) ? '' : `[${zone.name}]`}`
}
