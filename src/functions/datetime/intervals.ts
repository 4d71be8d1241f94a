import {
  BIGINT,
  DATE,
  DOUBLE,
  INTERVAL_DAY_TO_SECOND,
  INTERVAL_YEAR_TO_MONTH,
  timestamp,
  type TimestampType,
  type Type,
} from '../../types/index.js'
import {
  addExact,
  addMonths,
  dayOfTimestamp,
  divideExact,
  exactOfWhole,
  MILLIS_PER_DAY,
  multiplyExact,
  remainderExact,
  rescaleTimestamp,
  subtractExact,
  timeOfTimestamp,
  timestampAt,
  type Exact,
} from '../../values/index.js'
import type { CallSite, ScalarOverload } from '../declare.js'
import { checked, invalidArgument, outOfRange } from '../numeric.js'
import { ANY_TIMESTAMP, derived, ONE_TIMESTAMP, type Derived, type Parameter } from '../overloads.js'

/** The overloads that dates, timestamps and intervals add to the arithmetic operators. */

export const INTERVALS = [INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH]

export const precisionOf = (type: Type): number => (type as TimestampType).precision

export function addMonthsToTimestamp(ticks: Exact, months: number, precision: number): Exact {
  return timestampAt(addMonths(dayOfTimestamp(ticks, precision), months), timeOfTimestamp(ticks, precision), precision)
}

/** An operation whose result is checked against its type, so that no value ever wraps around. */
interface Operation<Right> {
  readonly left: Parameter
  readonly right: Type
  readonly returns: Type | Derived
  readonly prepare: (left: Type, returns: Type) => (left: Exact, right: Right) => Exact
}

function inOrder<Right>({ left, right, returns, prepare }: Operation<Right>): ScalarOverload {
  return {
    args: [left, right],
    returns,
    prepare(site: CallSite) {
      const operate = prepare(site.args[0], site.returns)
      return (a: Exact, b: Right) => checked(operate(a, b), site.returns)
    },
  }
}

function inEitherOrder<Right>(operation: Operation<Right>): ScalarOverload[] {
  const swapped: ScalarOverload = {
    args: [operation.right, operation.left],
    returns: operation.returns,
    prepare(site: CallSite) {
      const operate = operation.prepare(site.args[1], site.returns)
      return (b: Right, a: Exact) => checked(operate(a, b), site.returns)
    },
  }
  return [inOrder(operation), swapped]
}

function wholeDays(millis: Exact): Exact {
  if (remainderExact(millis, MILLIS_PER_DAY) !== 0)
    throw invalidArgument('Cannot add hour, minutes or seconds to a date')
  return divideExact(millis, MILLIS_PER_DAY)
}

const AT_LEAST_MILLIS = derived('timestamp(max(3,p))', (args) =>
  timestamp(Math.max(3, precisionOf(args.find((arg) => arg.kind === 'timestamp')!))),
)

/** Moves a date or a timestamp forward or back by an interval. */
const shifts = (sign: 1 | -1): Operation<Exact>[] => [
  {
    left: DATE,
    right: INTERVAL_DAY_TO_SECOND,
    returns: DATE,
    prepare: () => (days, millis) => addExact(days, multiplyExact(sign, wholeDays(millis))),
  },
  {
    left: DATE,
    right: INTERVAL_YEAR_TO_MONTH,
    returns: DATE,
    prepare: () => (days, months) => addMonths(Number(days), sign * Number(months)),
  },
  {
    left: ANY_TIMESTAMP,
    right: INTERVAL_DAY_TO_SECOND,
    returns: AT_LEAST_MILLIS,
    prepare(type, returns) {
      const [from, to] = [precisionOf(type), precisionOf(returns)]
      return (ticks, millis) =>
        addExact(rescaleTimestamp(ticks, from, to), rescaleTimestamp(multiplyExact(sign, millis), 3, to))
    },
  },
  {
    left: ANY_TIMESTAMP,
    right: INTERVAL_YEAR_TO_MONTH,
    returns: ANY_TIMESTAMP,
    prepare: (type) => (ticks, months) => addMonthsToTimestamp(ticks, sign * Number(months), precisionOf(type)),
  },
]

export const DATETIME_SUMS = shifts(1).flatMap(inEitherOrder)

export const DATETIME_DIFFERENCES: ScalarOverload[] = [
  ...shifts(-1).map(inOrder),
  {
    args: [DATE, DATE],
    returns: INTERVAL_DAY_TO_SECOND,
    impl: (a: number, b: number) => multiplyExact(a - b, MILLIS_PER_DAY),
  },
  {
    args: [ONE_TIMESTAMP, ONE_TIMESTAMP],
    returns: INTERVAL_DAY_TO_SECOND,
    prepare:
      ({ args, returns }) =>
      (a: Exact, b: Exact) =>
        checked(rescaleTimestamp(subtractExact(a, b), precisionOf(args[0]), 3), returns),
  },
]

function truncated(units: number, type: Type): Exact {
  if (!Number.isFinite(units)) throw outOfRange(type)
  return exactOfWhole(Math.trunc(units))
}

export const INTERVAL_PRODUCTS = INTERVALS.flatMap((type) => [
  ...inEitherOrder({ left: type, right: BIGINT, returns: type, prepare: () => multiplyExact }),
  ...inEitherOrder({
    left: type,
    right: DOUBLE,
    returns: type,
    prepare: () => (units, factor: number) => {
      if (Number.isNaN(factor)) throw invalidArgument('Cannot multiply by double NaN')
      return truncated(Number(units) * factor, type)
    },
  }),
])

export const INTERVAL_QUOTIENTS = INTERVALS.map((type) =>
  inOrder({
    left: type,
    right: DOUBLE,
    returns: type,
    prepare: () => (units, divisor: number) => {
      if (Number.isNaN(divisor) || divisor === 0) throw invalidArgument(`Cannot divide by double ${divisor}`)
      return truncated(Number(units) / divisor, type)
    },
  }),
)
