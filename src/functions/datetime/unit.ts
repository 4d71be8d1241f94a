import type { Type } from '../../types/index.js'
import {
  addMonths,
  dayInMonth,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  monthNumber,
  type TimeZone,
} from '../../values/index.js'
import { invalidArgument } from '../numeric.js'
import { isTimeOfDay, timeOfDay } from './moment.js'

const dayOf = (millis: number) => Math.floor(millis / MILLIS_PER_DAY)

/** A unit of time, over milliseconds. In a zone, a day or more follows its clocks, and less is time that has passed. */
export abstract class Unit {
  abstract readonly isWholeDays: boolean
  abstract truncate(local: number): number
  abstract add(local: number, count: number): number
  /** Whole units, rounded toward zero. */
  abstract between(from: number, to: number): number

  truncateInZone(instant: number, zone: TimeZone): number {
    const offset = zone.offsetAt(instant)
    const local = this.truncate(instant + offset)
    return this.isWholeDays ? zone.toInstantNear(local, instant) : local - offset
  }

  addInZone(instant: number, count: number, zone: TimeZone): number {
    if (!this.isWholeDays) return this.add(instant, count)
    return zone.toInstantNear(this.add(zone.toLocal(instant), count), instant)
  }

  betweenInZone(from: number, to: number, zone: TimeZone): number {
    return this.isWholeDays ? this.between(zone.toLocal(from), zone.toLocal(to)) : this.between(from, to)
  }
}

class FixedUnit extends Unit {
  readonly isWholeDays: boolean

  constructor(
    private readonly millis: number,
    /** When one of them begins. */
    private readonly origin = 0,
  ) {
    super()
    this.isWholeDays = millis >= MILLIS_PER_DAY
  }

  truncate(local: number): number {
    return this.origin + this.millis * Math.floor((local - this.origin) / this.millis)
  }

  add(local: number, count: number): number {
    return local + count * this.millis
  }

  between(from: number, to: number): number {
    return Math.trunc((to - from) / this.millis)
  }
}

const plusMonths = (local: number, months: number) =>
  addMonths(dayOf(local), months) * MILLIS_PER_DAY + timeOfDay(local)

class MonthlyUnit extends Unit {
  readonly isWholeDays = true

  constructor(private readonly months: number) {
    super()
  }

  truncate(local: number): number {
    return dayInMonth(this.months * Math.floor(monthNumber(dayOf(local)) / this.months), 1) * MILLIS_PER_DAY
  }

  add(local: number, count: number): number {
    return plusMonths(local, count * this.months)
  }

  between(from: number, to: number): number {
    if (from > to) return -this.between(to, from)
    const begun = monthNumber(dayOf(to)) - monthNumber(dayOf(from))
    return Math.floor((plusMonths(from, begun) > to ? begun - 1 : begun) / this.months)
  }
}

export const MONTH: Unit = new MonthlyUnit(1)

const FIRST_MONDAY = 4 * MILLIS_PER_DAY

const UNITS = new Map<string, Unit>([
  ['millisecond', new FixedUnit(1)],
  ['second', new FixedUnit(1000)],
  ['minute', new FixedUnit(MILLIS_PER_MINUTE)],
  ['hour', new FixedUnit(MILLIS_PER_HOUR)],
  ['day', new FixedUnit(MILLIS_PER_DAY)],
  ['week', new FixedUnit(7 * MILLIS_PER_DAY, FIRST_MONDAY)],
  ['month', MONTH],
  ['quarter', new MonthlyUnit(3)],
  ['year', new MonthlyUnit(12)],
])

export function unitNamed(name: string, type: Type): Unit {
  const unit = UNITS.get(name.toLowerCase())
  if (unit && (unit.isWholeDays ? !isTimeOfDay(type) : type.kind !== 'date')) return unit
  throw invalidArgument(`'${name}' is not a valid ${type.kind.split(' ')[0].toUpperCase()} field`)
}
