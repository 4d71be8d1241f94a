import {
  dayInMonth,
  dayOfMonth,
  dayOfWeek,
  daysFromCivil,
  daysInMonth,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  monthOf,
  yearOfWeek,
} from '../../../values/index.js'
import { RANGES, type Field } from './layout.js'

/** The fields that a text gave, and the time that Joda-Time makes of them. */

export const FIELDS = Object.keys(RANGES) as Field[]
const AT = Object.fromEntries(FIELDS.map((field, i) => [field, i])) as Record<Field, number>
const [LEAST, GREATEST] = [0, 1].map((end) => Int32Array.from(FIELDS, (field) => RANGES[field][end]))
const bitsOf = (...fields: Field[]) => fields.reduce((bits, field) => bits | (1 << AT[field]), 0)

const DAYS_IN_YEAR = bitsOf('monthOfYear', 'week', 'dayOfYear', 'dayOfMonth', 'dayOfWeek')
const WEEKLY = bitsOf('weekYear', 'week', 'dayOfWeek')

function firstMonday(weekYear: number): number {
  const fourth = daysFromCivil(weekYear, 1, 4)
  return fourth + 1 - dayOfWeek(fourth)
}

export class ParsedFields {
  readonly #values = new Int32Array(FIELDS.length)
  /** A bit for each field. */
  #given = 0
  fractionMillis = 0

  /** `refuse` makes the error for fields that name no time. */
  constructor(private readonly refuse: (reason: string) => Error) {}

  clear(): void {
    this.#given = this.fractionMillis = 0
  }

  set(index: number, value: number): void {
    this.#values[index] = value
    this.#given |= 1 << index
  }

  #has(index: number): boolean {
    return (this.#given & (1 << index)) !== 0
  }

  #get(index: number, otherwise: number, greatest = GREATEST[index]): number {
    if (!this.#has(index)) return otherwise
    const value = this.#values[index]
    if (value >= LEAST[index] && value <= greatest) return value
    throw this.refuse(`Value ${value} for ${FIELDS[index]} must be in the range [${LEAST[index]},${greatest}]`)
  }

  /** Milliseconds, in no zone. */
  local(): number {
    const halfDayHour = this.#get(AT.hourOfHalfDay, this.#get(AT.clockHourOfHalfDay, 0) % 12)
    const hour = this.#get(AT.hourOfDay, this.#get(AT.clockHourOfDay, 12 * this.#get(AT.halfDay, 0) + halfDayHour) % 24)
    const time =
      hour * MILLIS_PER_HOUR +
      this.#get(AT.minuteOfHour, 0) * MILLIS_PER_MINUTE +
      this.#get(AT.secondOfMinute, 0) * 1000
    return this.#day() * MILLIS_PER_DAY + time + this.fractionMillis
  }

  /** A day without a year lies in 2000, so that it may be a leap day. A time without a day lies in 1970. */
  #year(): number {
    const assumed = this.#has(AT.century) ? 100 * this.#get(AT.century, 0) : this.#given & DAYS_IN_YEAR ? 2000 : 1970
    const year = this.#get(AT.year, this.#get(AT.yearOfEra, this.#get(AT.weekYear, assumed)))
    return this.#get(AT.era, 1) === 0 && !this.#has(AT.year) ? 1 - year : year
  }

  #day(): number {
    const year = this.#year()
    const month = this.#get(AT.monthOfYear, 1)
    const day = this.#get(AT.dayOfMonth, 1, daysInMonth(year, month))
    if (this.#has(AT.dayOfYear)) return daysFromCivil(year, 1, this.#get(AT.dayOfYear, 1, 337 + daysInMonth(year, 2)))
    const days = daysFromCivil(year, month, day)
    if (!(this.#given & WEEKLY)) return days
    // A weekday overrules the date, and may move it to another month or year. Those are then put back, once.
    const moved = this.#inWeek(days)
    const again = dayInMonth(
      12 * year + this.#get(AT.monthOfYear, monthOf(moved)) - 1,
      this.#get(AT.dayOfMonth, dayOfMonth(moved)),
    )
    return this.#inWeek(again)
  }

  #inWeek(days: number): number {
    if (this.#has(AT.week) || this.#has(AT.weekYear)) {
      const year = this.#get(AT.weekYear, yearOfWeek(days))
      const weeks = (firstMonday(year + 1) - firstMonday(year)) / 7
      days = firstMonday(year) + 7 * (this.#get(AT.week, 1, weeks) - 1)
    }
    return days + this.#get(AT.dayOfWeek, dayOfWeek(days)) - dayOfWeek(days)
  }
}
