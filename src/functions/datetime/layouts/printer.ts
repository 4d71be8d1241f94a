import {
  dayOfMonth,
  dayOfWeek,
  dayOfYear,
  formatOffset,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  monthOf,
  UTC,
  weekOfYear,
  writeDigits,
  yearOf,
  yearOfWeek,
  type ByteBuffer,
  type TimeZone,
} from '../../../values/index.js'
import { PICOS_PER_MILLI } from '../moment.js'
import { RANGES, SHORT_NAME_LENGTH, type Field, type Layout, type Part } from './layout.js'

const MINUS = 0x2d
const FRACTION_DIGITS = 12

const yearOfEra = (days: number) => (yearOf(days) > 0 ? yearOf(days) : 1 - yearOf(days))
const hourOf = (millis: number) => (millis / MILLIS_PER_HOUR) | 0

/** Each field, from a day and the milliseconds since its midnight. */
const GETTERS: Record<Field, (days: number, millis: number) => number> = {
  era: (days) => Number(yearOf(days) > 0),
  century: (days) => Math.floor(Math.abs(yearOf(days)) / 100),
  year: yearOf,
  yearOfEra,
  weekYear: yearOfWeek,
  monthOfYear: monthOf,
  week: weekOfYear,
  dayOfYear,
  dayOfMonth,
  dayOfWeek,
  halfDay: (_, millis) => Number(hourOf(millis) >= 12),
  hourOfDay: (_, millis) => hourOf(millis),
  clockHourOfDay: (_, millis) => hourOf(millis) || 24,
  hourOfHalfDay: (_, millis) => hourOf(millis) % 12,
  clockHourOfHalfDay: (_, millis) => hourOf(millis) % 12 || 12,
  minuteOfHour: (_, millis) => ((millis / MILLIS_PER_MINUTE) | 0) % 60,
  secondOfMinute: (_, millis) => ((millis / 1000) | 0) % 60,
}

/** Asking `Intl` is slow, so it is done once for each period of a zone. */
const longNames = new WeakMap<object, string>()

function zoneName(zone: TimeZone, instant: number, isShort: boolean): string {
  const period = zone.periodAt(instant)
  if (!/^[A-Z]/.test(period.abbreviation) && (isShort || zone.isFixed)) return formatOffset(period.offset)
  if (isShort) return period.abbreviation
  if (!longNames.has(period)) {
    const parts = new Intl.DateTimeFormat('en', { timeZone: zone.name, timeZoneName: 'long' }).formatToParts(instant)
    longNames.set(period, parts.at(-1)!.value)
  }
  return longNames.get(period)!
}

type Step = (out: ByteBuffer, days: number, millis: number, printer: Printer) => void

function stepOf(part: Part): Step {
  switch (part.kind) {
    case 'literal': {
      const { bytes } = part
      return (out) => out.append(bytes, 0, bytes.length)
    }
    case 'number': {
      const [get, { width }] = [GETTERS[part.field], part]
      return (out, days, millis) => {
        const value = get(days, millis)
        if (value < 0) out.appendByte(MINUS)
        writeDigits(out, Math.abs(value), width)
      }
    }
    case 'shortYear': {
      const get = GETTERS[part.field]
      return (out, days, millis) => writeDigits(out, Math.abs(get(days, millis)) % 100, 2)
    }
    case 'name': {
      const [get, [least]] = [GETTERS[part.field], RANGES[part.field]]
      return (out, days, millis) => {
        const name = part.names[get(days, millis) - least]
        out.append(name, 0, part.isShort ? SHORT_NAME_LENGTH : name.length)
      }
    }
    case 'fraction': {
      const known = Math.min(part.width, FRACTION_DIGITS)
      const [unit, padding] = [10 ** (FRACTION_DIGITS - known), '0'.repeat(part.width - known)]
      return (out, _, millis, { picos }) => {
        writeDigits(out, Math.floor(((millis % 1000) * PICOS_PER_MILLI + picos) / unit), known)
        if (padding) out.appendText(padding)
      }
    }
    case 'offset':
      return (out, _days, _millis, { offset }) =>
        out.appendText(offset === 0 && part.printsZ ? 'Z' : formatOffset(offset, part.separator))
    case 'zoneId':
      return (out, _days, _millis, { zone }) => out.appendText(zone.name)
    case 'zoneName':
      return (out, _days, _millis, { zone, instant }) => out.appendText(zoneName(zone, instant, part.isShort))
    case 'optional':
      throw new TypeError('An optional part cannot be printed')
  }
}

/** Prints moments in one layout. Its fields are what only a few parts need of the moment in hand. */
export class Printer {
  readonly #steps: readonly Step[]
  instant = 0
  picos = 0
  offset = 0
  zone = UTC

  constructor(layout: Layout) {
    this.#steps = layout.map(stepOf)
  }

  print(out: ByteBuffer, instant: number, picos: number, zone: TimeZone): void {
    this.instant = instant
    this.picos = picos
    this.zone = zone
    this.offset = zone.offsetAt(instant)
    const days = Math.floor((instant + this.offset) / MILLIS_PER_DAY)
    const millis = (instant + this.offset - days * MILLIS_PER_DAY) | 0
    for (const step of this.#steps) step(out, days, millis, this)
  }
}
