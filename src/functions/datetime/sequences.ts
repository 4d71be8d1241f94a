import { arrayOf, DATE, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH } from '../../types/index.js'
import {
  addMillis,
  addMonths,
  divideExact,
  MILLIS_PER_DAY,
  millisOfTicks,
  rescaleTimestamp,
  subtractExact,
  type Exact,
} from '../../values/index.js'
import { scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { arrayPattern, ONE_TIMESTAMP } from '../overloads.js'
import { precisionOf } from './moment.js'
import { MONTH } from './unit.js'

const MAX_ENTRIES = 10_000

/** `distance` is from the start to the stop, in the units of `step`. `at` gives the entry at an index. */
function sequence(start: Exact, stop: Exact, step: Exact, distance: Exact, at: (index: number) => Exact): Exact[] {
  if (step === 0) throw invalidArgument('step must not be zero')
  if (step > 0 ? stop < start : stop > start) {
    throw invalidArgument(
      'sequence stop value should be greater than or equal to start value if step is greater than zero otherwise stop should be less than or equal to start',
    )
  }
  const length = Number(divideExact(distance, step)) + 1
  if (length > MAX_ENTRIES)
    throw invalidArgument(`result of sequence function must not have more than ${MAX_ENTRIES} entries`)
  const entries = []
  for (let i = 0; i < length; i++) entries.push(at(i))
  return entries
}

const byDays = (start: number, stop: number, days = stop < start ? -1 : 1) =>
  sequence(start, stop, days, stop - start, (i) => start + i * days)

export const DATETIME_SEQUENCES = scalar(
  'sequence',
  'The dates or timestamps from one to another, a day or an interval apart.',
  { args: [DATE, DATE], returns: arrayOf(DATE), impl: byDays },
  {
    args: [DATE, DATE, INTERVAL_DAY_TO_SECOND],
    returns: arrayOf(DATE),
    impl(start: number, stop: number, millis: Exact) {
      const days = Number(millis) / MILLIS_PER_DAY
      if (Number.isInteger(days)) return byDays(start, stop, days)
      throw invalidArgument('sequence step must be a day interval if start and end values are dates')
    },
  },
  {
    args: [DATE, DATE, INTERVAL_YEAR_TO_MONTH],
    returns: arrayOf(DATE),
    impl(start: number, stop: number, months: number) {
      const distance = MONTH.between(start * MILLIS_PER_DAY, stop * MILLIS_PER_DAY)
      return sequence(start, stop, months, distance, (i) => addMonths(start, i * months))
    },
  },
  {
    args: [ONE_TIMESTAMP, ONE_TIMESTAMP, INTERVAL_DAY_TO_SECOND],
    returns: arrayPattern(ONE_TIMESTAMP),
    prepare:
      ({ args: [type] }) =>
      (start: Exact, stop: Exact, millis: Exact) => {
        const precision = precisionOf(type)
        const finest = Math.max(3, precision)
        const distance = rescaleTimestamp(subtractExact(stop, start), precision, finest)
        return sequence(start, stop, rescaleTimestamp(millis, 3, finest), distance, (i) =>
          addMillis(start, i * Number(millis), precision),
        )
      },
  },
  {
    args: [ONE_TIMESTAMP, ONE_TIMESTAMP, INTERVAL_YEAR_TO_MONTH],
    returns: arrayPattern(ONE_TIMESTAMP),
    prepare:
      ({ args: [type] }) =>
      (start: Exact, stop: Exact, months: number) => {
        const precision = precisionOf(type)
        const [from, to] = [millisOfTicks(start, precision), millisOfTicks(stop, precision)]
        return sequence(start, stop, months, MONTH.between(from, to), (i) =>
          addMillis(start, MONTH.add(from, i * months) - from, precision),
        )
      },
  },
)
