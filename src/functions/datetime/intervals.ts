import { js, type Code, type Emitter } from '../../codegen/index.js'
import { BIGINT, DATE, DOUBLE, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH, type Type } from '../../types/index.js'
import { exactOfWhole, MILLIS_PER_DAY, multiplyExact, type Exact } from '../../values/index.js'
import { hidden, type ScalarOverload } from '../declare.js'
import { checked, invalidArgument, outOfRange, toNumber } from '../numeric.js'
import { ONE_TIMESTAMP, type Derived, type Parameter, type Pattern } from '../overloads.js'
import { emitWhole, LEGACY, PICOS_PER_MILLI, precisionOf, STANDARD, type Moment, type Timeline } from './moment.js'
import { ONE_TIME, ONE_ZONED_TIME, ONE_ZONED_TIMESTAMP, TRUE_TIMESTAMP, TRUE_ZONED_TIME } from './parameters.js'
import { MONTH } from './unit.js'
import { emitAdd } from './units.js'

/** The overloads that dates, times and intervals add to the arithmetic operators. */

export const INTERVALS = [INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH]

const TIMESTAMPS = [ONE_TIMESTAMP, ONE_ZONED_TIMESTAMP]
const TIMES = [ONE_TIME, ONE_ZONED_TIME]

const atLeastMillis = (pattern: Pattern): Derived => ({
  text: pattern.text.replace('(p)', '(max(3,p))'),
  derive(args, bindings) {
    const type = pattern.derive(args, bindings)
    return { ...type, precision: Math.max(3, precisionOf(type)) }
  },
})

const notWholeDays = () => invalidArgument('Cannot add hour, minutes or seconds to a date')

function emitShift(g: Emitter, moment: Moment, type: Type, amount: Code<number>, interval: Type): Moment {
  if (interval.kind === 'interval year to month') return emitAdd(g, moment, amount, g.bind(MONTH))
  if (type.kind === 'date') g.when(js`!Number.isInteger(${amount} / ${MILLIS_PER_DAY})`, () => g.throw(notWholeDays))
  return { ...moment, millis: g.constant(js`${moment.millis} + ${amount}`) }
}

/** Moves a date or time by an interval, which for a sum may also come first. */
function shifts(
  type: Parameter,
  intervals: readonly Type[],
  sign: 1 | -1,
  { split, join }: Timeline,
): ScalarOverload[] {
  return intervals.flatMap((interval) =>
    (sign === 1 ? [0, 1] : [0]).map((at): ScalarOverload => ({
      args: at === 0 ? [type, interval] : [interval, type],
      returns: 'accept' in type && interval === INTERVAL_DAY_TO_SECOND ? atLeastMillis(type) : type,
      emit(g, args, site) {
        const amount = g.constant(js`${sign} * ${toNumber(g, args[1 - at])}`)
        return join(g, site.returns, emitShift(g, split(g, args[at], site.args[at]), site.args[at], amount, interval))
      },
    })),
  )
}

const allShifts = (sign: 1 | -1) => [
  ...[DATE, ...TIMESTAMPS].flatMap((type) => shifts(type, INTERVALS, sign, STANDARD)),
  ...TIMES.flatMap((type) => shifts(type, [INTERVAL_DAY_TO_SECOND], sign, STANDARD)),
]

const difference = (type: Parameter, { split }: Timeline): ScalarOverload => ({
  args: [type, type],
  returns: INTERVAL_DAY_TO_SECOND,
  emit(g, args, site) {
    const [a, b] = args.map((arg, i) => split(g, arg, site.args[i]))
    const carry = a.picos && b.picos ? js`Math.round((${a.picos} - ${b.picos}) / ${PICOS_PER_MILLI})` : 0
    return emitWhole(g, site.returns, js`${a.millis} - ${b.millis} + ${carry}`)
  },
})

export const DATETIME_SUMS = allShifts(1)

export const DATETIME_DIFFERENCES = [
  ...allShifts(-1),
  ...[DATE, ...TIMESTAMPS, ...TIMES].map((type) => difference(type, STANDARD)),
]

export const LEGACY_OPERATORS = [
  hidden('presto +', ...shifts(TRUE_TIMESTAMP, INTERVALS, 1, LEGACY)),
  hidden(
    'presto -',
    ...shifts(TRUE_TIMESTAMP, INTERVALS, -1, LEGACY),
    ...[TRUE_TIMESTAMP, TRUE_ZONED_TIME].map((type) => difference(type, LEGACY)),
  ),
]

function truncated(units: number, type: Type): Exact {
  if (!Number.isFinite(units)) throw outOfRange(type)
  return checked(exactOfWhole(Math.trunc(units)), type)
}

function inEitherOrder<Factor>(
  type: Type,
  factor: Type,
  multiply: (units: Exact, factor: Factor) => Exact,
): ScalarOverload[] {
  return [
    { args: [type, factor], returns: type, impl: multiply },
    { args: [factor, type], returns: type, impl: (by: Factor, units: Exact) => multiply(units, by) },
  ]
}

export const INTERVAL_PRODUCTS = INTERVALS.flatMap((type) => [
  ...inEitherOrder(type, BIGINT, (units, factor: Exact) => checked(multiplyExact(units, factor), type)),
  ...inEitherOrder(type, DOUBLE, (units, factor: number) => {
    if (Number.isNaN(factor)) throw invalidArgument('Cannot multiply by double NaN')
    return truncated(Number(units) * factor, type)
  }),
])

export const INTERVAL_QUOTIENTS = INTERVALS.map((type): ScalarOverload => ({
  args: [type, DOUBLE],
  returns: type,
  impl(units: Exact, divisor: number) {
    if (Number.isNaN(divisor) || divisor === 0) throw invalidArgument(`Cannot divide by double ${divisor}`)
    return truncated(Number(units) / divisor, type)
  },
}))
