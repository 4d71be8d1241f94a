import { box, js, narrowValue, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, DATE, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH, type Type } from '../../types/index.js'
import {
  dayOfMonth,
  dayOfWeek,
  dayOfYear,
  divideExact,
  divideFloor,
  MILLIS_PER_DAY,
  monthOf,
  multiplyExact,
  powerOfTen,
  quarterOf,
  remainderExact,
  ticksPerDay,
  weekOfYear,
  yearOf,
  yearOfWeek,
  type Exact,
} from '../../values/index.js'
import { scalar, type ScalarOverload } from '../declare.js'
import { precisionOf } from './intervals.js'
import { toNumber } from '../numeric.js'
import { ANY_TIMESTAMP } from '../overloads.js'

/** The fields of dates, timestamps and intervals, each in a lane as narrow as its range. */

/** How many whole units lie between the epoch and a timestamp. */
function emitUnits(g: Emitter, ticks: Value, ticksPerUnit: Exact): Code<number> {
  if (ticks.form === 'narrow') return g.constant(js`Math.floor(${ticks.code} / ${Number(ticksPerUnit)})`)
  return g.constant(js`Number(${g.call(divideFloor, box(g, ticks) as Code<Exact>, g.bind(ticksPerUnit))})`)
}

/** The day on which a date or a timestamp lies. */
export function emitDays(g: Emitter, value: Value, type: Type): Code<number> {
  return type.kind === 'date' ? toNumber(g, value) : emitUnits(g, value, ticksPerDay(precisionOf(type)))
}

function dateField(field: (days: number) => number, bits: number): ScalarOverload[] {
  return [DATE, ANY_TIMESTAMP].map((type) => ({
    args: [type],
    returns: BIGINT,
    emit: (g, [value], { args }) =>
      narrowValue(BIGINT, g.constant(js`${g.call(field, emitDays(g, value, args[0]))} | 0`), bits),
  }))
}

/** The field whose unit has so many seconds, and of which the next larger field holds `count`. */
function timeField(seconds: number, count: number): ScalarOverload {
  return {
    args: [ANY_TIMESTAMP],
    returns: BIGINT,
    emit(g, [value], { args: [type] }) {
      const units = emitUnits(g, value, multiplyExact(seconds, powerOfTen(precisionOf(type))))
      return narrowValue(BIGINT, g.constant(js`(${units} - ${count} * Math.floor(${units} / ${count})) | 0`), 7)
    },
  }
}

/** Has the interval's sign. The largest field has no `count` at which it starts again. */
function intervalField(type: Type, unit: number, count?: number): ScalarOverload {
  return {
    args: [type],
    returns: BIGINT,
    bits: count ? 7 : 40,
    impl: (value: Exact) => (count ? remainderExact(divideExact(value, unit), count) : divideExact(value, unit)),
  }
}

const clockField = (seconds: number, count: number) => [
  timeField(seconds, count),
  intervalField(INTERVAL_DAY_TO_SECOND, 1000 * seconds, count),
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
  scalar('hour', 'The hour of the day.', ...clockField(3600, 24)),
  scalar('minute', 'The minute of the hour.', ...clockField(60, 60)),
  scalar('second', 'The second of the minute.', ...clockField(1, 60)),
]
