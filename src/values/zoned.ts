import { addExact, divideFloor, multiplyExact, powerOfTen, remainderFloor } from './arithmetic.js'
import { rescaleTimestamp, timeOfTimestamp } from './calendar.js'
import { ZONE_KEYS } from './moment-limbs.js'
import { zoneOfKey, type TimeZone } from './time-zone.js'
import type { Exact } from './value.js'

/** Boxed times and timestamps with a time zone. Generated code takes them apart by itself, without a BigInt. */

export const zoned = (ticksInUtc: Exact, key: number): Exact => addExact(multiplyExact(ticksInUtc, ZONE_KEYS), key)

export const ticksInUtc = (value: Exact): Exact => divideFloor(value, ZONE_KEYS)

export const zoneOfValue = (value: Exact): TimeZone => zoneOfKey(Number(remainderFloor(value, ZONE_KEYS)))

/** Rounds down. */
export function millisOfTicks(ticks: Exact, precision: number): number {
  return Number(precision > 3 ? divideFloor(ticks, powerOfTen(precision - 3)) : rescaleTimestamp(ticks, precision, 3))
}

export const addMillis = (ticks: Exact, millis: number, precision: number): Exact =>
  addExact(ticks, rescaleTimestamp(millis, 3, precision))

/** What the clocks of a zone show: those of the value's own, unless another is given. */
export function localTicks(value: Exact, precision: number, zone = zoneOfValue(value)): Exact {
  const ticks = ticksInUtc(value)
  return addMillis(ticks, zone.offsetAt(millisOfTicks(ticks, precision)), precision)
}

/** The timestamp with time zone at which the zone's clocks show `local`. */
export function timestampInZone(local: Exact, precision: number, zone: TimeZone): Exact {
  const millis = millisOfTicks(local, precision)
  return zoned(addMillis(local, zone.toInstant(millis) - millis, precision), zone.key)
}

/** A time has no date to go by, so a region counts with the offset that it had on 1970-01-01, as in Presto. */
export function timeInZone(local: Exact, precision: number, zone: TimeZone): Exact {
  return zoned(timeOfTimestamp(addMillis(local, -zone.offsetAt(0), precision), precision), zone.key)
}

export function localTime(value: Exact, precision: number): Exact {
  return timeOfTimestamp(addMillis(ticksInUtc(value), zoneOfValue(value).offsetAt(0), precision), precision)
}
