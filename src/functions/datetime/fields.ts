import { js, narrowValue, type Code, type Emitter } from '../../codegen/index.js'
import { BIGINT, DATE, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH, type Type } from '../../types/index.js'
import {
  dayInMonth,
  dayOfMonth,
  dayOfWeek,
  dayOfYear,
  divideExact,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  monthNumber,
  monthOf,
  quarterOf,
  remainderExact,
  weekOfYear,
  yearOf,
  yearOfWeek,
  type Exact,
} from '../../values/index.js'
import { scalar, type ScalarOverload } from '../declare.js'
import { ANY_TIMESTAMP } from '../overloads.js'
import { emitLocal, emitLocalDay, emitWhole, split, timeOfDay } from './moment.js'
import { ANY_TIME, ANY_ZONED_TIME, ANY_ZONED_TIMESTAMP } from './parameters.js'

/** The fields of dates, times and intervals, each in a lane as narrow as its range. */

const WITH_DATES = [DATE, ANY_TIMESTAMP, ANY_ZONED_TIMESTAMP]

const fieldValue = (g: Emitter, code: Code<number>, bits: number) =>
  narrowValue(BIGINT, g.constant(js`${code} | 0`), bits)

function dateField(field: (days: number) => number, bits: number): ScalarOverload[] {
  return WITH_DATES.map((type) => ({
    args: [type],
    returns: BIGINT,
    emit: (g, [value], { args }) => fieldValue(g, g.call(field, emitLocalDay(g, value, args[0])), bits),
  }))
}

/** The field whose unit has so many milliseconds, and of which the next larger field holds `count`. */
function timeField(unit: number, count: number): ScalarOverload[] {
  return [ANY_TIMESTAMP, ANY_ZONED_TIMESTAMP, ANY_TIME, ANY_ZONED_TIME].map((type) => ({
    args: [type],
    returns: BIGINT,
    emit(g, [value], { args }) {
      const millis = g.call(timeOfDay, emitLocal(g, split(g, value, args[0])))
      return fieldValue(g, js`((${millis} / ${unit}) | 0) % ${count}`, count < 128 ? 7 : 15)
    },
  }))
}

/** Has the offset's sign. */
function offsetField(unit: number): ScalarOverload[] {
  return [ANY_ZONED_TIMESTAMP, ANY_ZONED_TIME].map((type) => ({
    args: [type],
    returns: BIGINT,
    emit(g, [value], { args }) {
      const { millis, zone } = split(g, value, args[0])
      return fieldValue(g, js`((${zone!}.offsetAt(${millis}) / ${unit}) | 0) % 60`, 7)
    },
  }))
}

const lastDayOfMonth = (days: number) => dayInMonth(monthNumber(days), 31)

/** Has the interval's sign. The largest field has no `count` at which it starts again. */
function intervalField(type: Type, unit: number, count?: number): ScalarOverload {
  return {
    args: [type],
    returns: BIGINT,
    bits: count ? 15 : 40,
    impl: (value: Exact) => (count ? remainderExact(divideExact(value, unit), count) : divideExact(value, unit)),
  }
}

const clockField = (unit: number, count: number) => [
  ...timeField(unit, count),
  intervalField(INTERVAL_DAY_TO_SECOND, unit, count),
]

export const DATETIME_FIELDS = [
  scalar('year', 'The year.', ...dateField(yearOf, 31), intervalField(INTERVAL_YEAR_TO_MONTH, 12)),
  scalar('quarter', 'The quarter of the year, from 1 to 4.', ...dateField(quarterOf, 7)),
  scalar('month', 'The month of the year.', ...dateField(monthOf, 7), intervalField(INTERVAL_YEAR_TO_MONTH, 1, 12)),
  scalar(['week', 'week_of_year'], 'The ISO week of the year, from 1 to 53.', ...dateField(weekOfYear, 7)),
  scalar(['year_of_week', 'yow'], 'The year to which the ISO week belongs.', ...dateField(yearOfWeek, 31)),
  scalar(
    ['day', 'day_of_month'],
    'The day of the month.',
    ...dateField(dayOfMonth, 7),
    intervalField(INTERVAL_DAY_TO_SECOND, MILLIS_PER_DAY),
  ),
  scalar(['day_of_week', 'dow'], 'The day of the week, from 1 for Monday to 7 for Sunday.', ...dateField(dayOfWeek, 7)),
  scalar(['day_of_year', 'doy'], 'The day of the year, from 1 to 366.', ...dateField(dayOfYear, 15)),
  scalar('hour', 'The hour of the day.', ...clockField(MILLIS_PER_HOUR, 24)),
  scalar('minute', 'The minute of the hour.', ...clockField(MILLIS_PER_MINUTE, 60)),
  scalar('second', 'The second of the minute.', ...clockField(1000, 60)),
  scalar('millisecond', 'The millisecond of the second.', ...clockField(1, 1000)),
  scalar('timezone_hour', 'The hours of the offset from UTC.', ...offsetField(MILLIS_PER_HOUR)),
  scalar('timezone_minute', 'The minutes of the offset from UTC, beyond its hours.', ...offsetField(MILLIS_PER_MINUTE)),
  scalar(
    'last_day_of_month',
    'The last day of the month.',
    ...WITH_DATES.map((type): ScalarOverload => ({
      args: [type],
      returns: DATE,
      emit: (g, [value], { args }) => emitWhole(g, DATE, g.call(lastDayOfMonth, emitLocalDay(g, value, args[0]))),
    })),
  ),
]
