import { BIGINT, DATE, INTEGER, VARCHAR, type Type } from '../../types/index.js'
import {
  addExact,
  dayInMonth,
  dayOfTimestamp,
  divideExact,
  divideFloor,
  MILLIS_PER_DAY,
  monthNumber,
  multiplyExact,
  negateExact,
  powerOfTen,
  remainderFloor,
  rescaleTimestamp,
  subtractExact,
  timestampAt,
  type Exact,
} from '../../values/index.js'
import { rememberLast, scalar, type ScalarOverload } from '../declare.js'
import { addMonthsToTimestamp, precisionOf } from './intervals.js'
import { checked, invalidArgument } from '../numeric.js'
import { ONE_TIMESTAMP, type Parameter } from '../overloads.js'

/** date_trunc, date_add and date_diff. They work on ticks of a millisecond or less, whatever type they are given. */

interface Unit {
  readonly fitsDates: boolean
  truncate(ticks: Exact, precision: number): Exact
  add(ticks: Exact, count: Exact, precision: number): Exact
  /** Whole units from one time in milliseconds to a later one. */
  between(earlier: Exact, later: Exact): Exact
}

/** Weeks start on Monday, and 1970-01-01 was a Thursday: three days after a multiple of the unit had begun. */
function fixedUnit(millis: number, daysBeforeEpoch = 0): Unit {
  const inTicks = (amount: Exact, precision: number) => rescaleTimestamp(amount, 3, precision)
  return {
    fitsDates: millis >= MILLIS_PER_DAY,
    truncate(ticks, precision) {
      const sinceOrigin = addExact(ticks, timestampAt(daysBeforeEpoch, 0, precision))
      return subtractExact(ticks, remainderFloor(sinceOrigin, inTicks(millis, precision)))
    },
    add: (ticks, count, precision) => addExact(ticks, inTicks(multiplyExact(count, millis), precision)),
    between: (earlier, later) => divideExact(subtractExact(later, earlier), millis),
  }
}

function monthlyUnit(months: number): Unit {
  const monthOfTicks = (ticks: Exact, precision: number) => monthNumber(dayOfTimestamp(ticks, precision))
  return {
    fitsDates: true,
    truncate: (ticks, precision) =>
      timestampAt(dayInMonth(months * Math.floor(monthOfTicks(ticks, precision) / months), 1), 0, precision),
    add: (ticks, count, precision) =>
      addMonthsToTimestamp(ticks, Number(checked(multiplyExact(count, months), INTEGER)), precision),
    between(earlier, later) {
      const begun = monthOfTicks(later, 3) - monthOfTicks(earlier, 3)
      return Math.floor((addMonthsToTimestamp(earlier, begun, 3) > later ? begun - 1 : begun) / months)
    },
  }
}

const UNITS = new Map([
  ['millisecond', fixedUnit(1)],
  ['second', fixedUnit(1000)],
  ['minute', fixedUnit(60_000)],
  ['hour', fixedUnit(3_600_000)],
  ['day', fixedUnit(MILLIS_PER_DAY)],
  ['week', fixedUnit(7 * MILLIS_PER_DAY, 3)],
  ['month', monthlyUnit(1)],
  ['quarter', monthlyUnit(3)],
  ['year', monthlyUnit(12)],
])

/** How the values of one type become ticks, and ticks become such values again. */
interface Timeline {
  readonly precision: number
  unit(name: string): Unit
  toTicks(value: Exact): Exact
  fromTicks(ticks: Exact): Exact
}

function timelineOf(type: Type): Timeline {
  const isDate = type.kind === 'date'
  const own = isDate ? 3 : precisionOf(type)
  const precision = Math.max(3, own)
  return {
    precision,
    unit: rememberLast((name: string) => {
      const unit = UNITS.get(name.toLowerCase())
      if (unit && (unit.fitsDates || !isDate)) return unit
      throw invalidArgument(`'${name}' is not a valid ${type.kind.toUpperCase()} field`)
    }),
    toTicks: (value) => (isDate ? timestampAt(Number(value), 0, precision) : rescaleTimestamp(value, own, precision)),
    fromTicks: (ticks) =>
      checked(isDate ? dayOfTimestamp(ticks, precision) : rescaleTimestamp(ticks, precision, own), type),
  }
}

const onDatesAndTimestamps = (overload: (type: Parameter) => ScalarOverload) => [DATE, ONE_TIMESTAMP].map(overload)

export const DATETIME_UNITS = [
  scalar(
    'date_trunc',
    'The start of the unit in which a date or timestamp lies.',
    ...onDatesAndTimestamps((type) => ({
      args: [VARCHAR, type],
      returns: type,
      prepare({ returns }) {
        const { precision, unit, toTicks, fromTicks } = timelineOf(returns)
        return (name: string, value: Exact) => fromTicks(unit(name).truncate(toTicks(value), precision))
      },
    })),
  ),
  scalar(
    'date_add',
    'Adds a number of units to a date or timestamp.',
    ...onDatesAndTimestamps((type) => ({
      args: [VARCHAR, BIGINT, type],
      returns: type,
      prepare({ returns }) {
        const { precision, unit, toTicks, fromTicks } = timelineOf(returns)
        return (name: string, count: Exact, value: Exact) => fromTicks(unit(name).add(toTicks(value), count, precision))
      },
    })),
  ),
  scalar(
    'date_diff',
    'How many whole units lie from one date or timestamp to another.',
    ...onDatesAndTimestamps((type) => ({
      args: [VARCHAR, type, type],
      returns: BIGINT,
      prepare({ args }) {
        const { precision, unit, toTicks } = timelineOf(args[1])
        const toMillis = (value: Exact) => divideFloor(toTicks(value), powerOfTen(precision - 3))
        return (name: string, from: Exact, to: Exact) => {
          const [start, end] = [toMillis(from), toMillis(to)]
          return start <= end ? unit(name).between(start, end) : negateExact(unit(name).between(end, start))
        }
      },
    })),
  ),
]
