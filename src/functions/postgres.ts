import { asFloat, divisionByZero, js } from '../codegen/index.js'
import {
  DATE,
  decimal,
  DOUBLE,
  INTERVAL_DAY_TO_SECOND,
  INTERVAL_YEAR_TO_MONTH,
  REAL,
  VARBINARY,
  VARCHAR,
  type Type,
} from '../types/index.js'
import {
  formatPostgresDate,
  formatPostgresFloat,
  formatPostgresMillis,
  formatPostgresMonths,
  formatPostgresTime,
  formatPostgresTimestamp,
  formatPostgresZonedTime,
  formatPostgresZonedTimestamp,
  multiplyExact,
  rescaleTimestamp,
  SECONDS_PER_DAY,
  ticksInUtc,
  timestampAt,
  zoneNamed,
  type Exact,
  type TimeZone,
} from '../values/index.js'
import { hidden, type ScalarOverload } from './declare.js'
import { precisionOf } from './datetime/moment.js'
import { ANY_TIME, ANY_ZONED_TIME, ANY_ZONED_TIMESTAMP } from './datetime/parameters.js'
import { onEitherFloat } from './math/basics.js'
import { floatResult } from './numeric.js'
import { ANY_TIMESTAMP, type Pattern } from './overloads.js'

/** What the analyzer needs to give the Postgres dialect its meaning, and cannot spell out in Presto's functions. */

function roundHalfEven(value: number): number {
  const up = Math.round(value)
  return up - value === 0.5 && up % 2 !== 0 ? up - 1 : up
}

const divideOrFail = (type: Type): ScalarOverload => ({
  args: [type, type],
  returns: type,
  emit(g, args) {
    const [dividend, divisor] = args.map((arg) => asFloat(arg).code)
    g.when(js`${divisor} === 0 && ${dividend} === ${dividend}`, () => g.throw(divisionByZero))
    return floatResult(g, type, js`${dividend} / ${divisor}`)
  },
})

const MICROSECONDS = 6
const SECONDS = decimal(25, MICROSECONDS)

/** A year of an interval counts as 365.25 days, and any other month as 30. */
const secondsInMonths = (months: number) => (365.25 * Math.trunc(months / 12) + 30 * (months % 12)) * SECONDS_PER_DAY

/** An overload for times or timestamps of any precision. */
const onTicks = (
  type: Pattern,
  returns: Type,
  impl: (value: Exact, precision: number, sessionZone: TimeZone) => Exact | string,
): ScalarOverload => ({
  args: [type],
  returns,
  prepare({ args, timeZone }) {
    const [precision, zone] = [precisionOf(args[0]), zoneNamed(timeZone)]
    return (value: Exact) => impl(value, precision, zone)
  },
})

const toMicros = (ticks: Exact, precision: number) => rescaleTimestamp(ticks, precision, MICROSECONDS)

const EPOCH = hidden(
  'epoch',
  { args: [DATE], returns: decimal(15, 0), impl: (days: number) => timestampAt(days, 0, 0) },
  onTicks(ANY_TIMESTAMP, SECONDS, toMicros),
  onTicks(ANY_ZONED_TIMESTAMP, SECONDS, (value, precision) => toMicros(ticksInUtc(value), precision)),
  onTicks(ANY_TIME, SECONDS, toMicros),
  { args: [INTERVAL_DAY_TO_SECOND], returns: SECONDS, impl: (millis: Exact) => multiplyExact(millis, 1000) },
  {
    args: [INTERVAL_YEAR_TO_MONTH],
    returns: SECONDS,
    impl: (months: number) => multiplyExact(secondsInMonths(months), 1e6),
  },
)

const TEXT = hidden(
  'postgres text',
  { args: [REAL], returns: VARCHAR, impl: (value: number) => formatPostgresFloat(value, 'real') },
  { args: [DOUBLE], returns: VARCHAR, impl: (value: number) => formatPostgresFloat(value, 'double') },
  { args: [DATE], returns: VARCHAR, impl: formatPostgresDate },
  onTicks(ANY_TIMESTAMP, VARCHAR, (ticks, precision) => formatPostgresTimestamp(ticks, precision)),
  onTicks(ANY_ZONED_TIMESTAMP, VARCHAR, formatPostgresZonedTimestamp),
  onTicks(ANY_TIME, VARCHAR, formatPostgresTime),
  onTicks(ANY_ZONED_TIME, VARCHAR, formatPostgresZonedTime),
  { args: [INTERVAL_YEAR_TO_MONTH], returns: VARCHAR, impl: formatPostgresMonths },
  { args: [INTERVAL_DAY_TO_SECOND], returns: VARCHAR, impl: formatPostgresMillis },
  { args: [VARBINARY], returns: VARCHAR, impl: (bytes: Uint8Array) => `\\x${Buffer.from(bytes).toString('hex')}` },
)

export const POSTGRES_VARIANTS = [
  hidden('round half even', ...onEitherFloat(roundHalfEven)),
  hidden('divide or fail', divideOrFail(REAL), divideOrFail(DOUBLE)),
  EPOCH,
  TEXT,
]
