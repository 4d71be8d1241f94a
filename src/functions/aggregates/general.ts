import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import * as t from '../../types/index.js'
import { BIGINT, BOOLEAN, DOUBLE, REAL, type Type } from '../../types/index.js'
import { divideRounded, exact, type Exact } from '../../values/index.js'
import { ANY, ANY_DECIMAL, derived, family, ORDERABLE, T, type Parameter } from '../overloads.js'
import { asDouble, COUNT, COUNT_TRUE, firstOf, LONG_SUM, MAX, MIN, SUM } from './accumulators.js'
import { aggregate, theState, type AggregateOverload } from './declare.js'

const overflow = (type: Type) =>
  new SqlError(
    'NUMERIC_VALUE_OUT_OF_RANGE',
    type.kind === 'decimal' ? 'Decimal overflow' : `${type.kind} addition overflow`,
  )

/** A double or an exact value as the type that the function returns. */
function result(g: Emitter, value: Value, type: Type): Value {
  if (value.form === 'float')
    return c.floatValue(type, type.kind === 'real' ? js`Math.fround(${value.code})` : value.code)
  return c.exact.fit(g, c.asExact(value), type, () => g.throw(overflow, g.bind(type)))
}

const sum = (arg: Parameter, returns: AggregateOverload['returns']): AggregateOverload => ({
  args: [arg],
  returns,
  accumulators: [SUM],
  finish: (g, states, { returns }) => c.unlessNull(g, returns, states, ([total]) => result(g, total, returns)),
})

const average = (arg: Parameter, returns: AggregateOverload['returns']): AggregateOverload => ({
  args: [arg],
  returns,
  accumulators: [SUM, COUNT],
  finish: (g, states, { returns }) =>
    c.unlessNull(g, returns, states, ([total, count]) => {
      const mean =
        t.physicalOf(returns) === 'float'
          ? c.floatValue(DOUBLE, g.constant(js`${asDouble(g, total)} / ${asDouble(g, count)}`))
          : c.exact.divide(g, c.asExact(total), c.asExact(count), 'halfUp')
      return result(g, mean, returns)
    }),
})

/** Ten billion values of this many digits add up to no more than a decimal holds. */
export const SAFE_TO_SUM = 28

const LONG_DECIMAL = family('decimal(p,s)', (arg) =>
  arg.kind === 'decimal' && arg.precision > SAFE_TO_SUM ? arg : undefined,
)

const longQuotient = (low: Exact, high: Exact, count: Exact): Exact =>
  divideRounded(exact((BigInt(high) << 64n) + BigInt(low)), count)

/** The sum, or with a count the average, of long decimals. Only a total that has a high part takes the slow way. */
function ofLongDecimals(usual: AggregateOverload): AggregateOverload {
  return {
    ...usual,
    accumulators: [LONG_SUM, ...usual.accumulators.slice(1)],
    finish: (g, [low, high, ...count], site) =>
      c.choose(g, site.returns, (give) =>
        g.when(
          c.or(high.isNull),
          () => give(usual.finish(g, [low, ...count], site)),
          () => {
            const [a, b, divisor = js`1`] = [low, high, ...count].map(
              (part) => c.box(g, c.notNull(part)) as Code<Exact>,
            )
            give(
              result(
                g,
                c.exact.fromBoxedExact(g, site.returns, g.call(longQuotient, a, b, divisor), 127),
                site.returns,
              ),
            )
          },
        ),
      ),
  }
}

/** Halves round up, whatever the sign. */
const averageInterval = (type: Type): AggregateOverload => ({
  ...average(type, type),
  finish: (g, states) =>
    c.unlessNull(g, type, states, ([total, count]) =>
      c.unbox(g, type, js`Math.round(${asDouble(g, total)} / ${asDouble(g, count)})`),
    ),
})

const WIDEST_DECIMAL = derived('decimal(38,s)', ([arg]) =>
  t.decimal(t.MAX_DECIMAL_PRECISION, (arg as t.DecimalType).scale),
)
const INTERVALS = [t.INTERVAL_DAY_TO_SECOND, t.INTERVAL_YEAR_TO_MONTH]

export const GENERAL_AGGREGATES = [
  aggregate(
    'count',
    'Number of rows, or of values that are not NULL.',
    { args: [], returns: BIGINT, accumulators: [COUNT], finish: theState },
    { args: [ANY], returns: BIGINT, accumulators: [COUNT], finish: theState },
  ),
  aggregate('count_if', 'Number of true values.', {
    args: [BOOLEAN],
    returns: BIGINT,
    accumulators: [COUNT_TRUE],
    finish: theState,
  }),
  aggregate(
    'sum',
    'Sum of the values.',
    sum(BIGINT, BIGINT),
    ofLongDecimals(sum(LONG_DECIMAL, WIDEST_DECIMAL)),
    sum(ANY_DECIMAL, WIDEST_DECIMAL),
    ...[REAL, DOUBLE, ...INTERVALS].map((type) => sum(type, type)),
  ),
  aggregate(
    'avg',
    'Arithmetic mean of the values.',
    average(BIGINT, DOUBLE),
    ofLongDecimals(average(LONG_DECIMAL, LONG_DECIMAL)),
    ...[ANY_DECIMAL, REAL, DOUBLE].map((type) => average(type, type)),
    ...INTERVALS.map(averageInterval),
  ),
  aggregate('min', 'Least value.', { args: [ORDERABLE], returns: ORDERABLE, accumulators: [MIN], finish: theState }),
  aggregate('max', 'Greatest value.', { args: [ORDERABLE], returns: ORDERABLE, accumulators: [MAX], finish: theState }),
  aggregate(['bool_and', 'every'], 'Whether every value is true.', {
    args: [BOOLEAN],
    returns: BOOLEAN,
    accumulators: [MIN],
    finish: theState,
  }),
  aggregate('bool_or', 'Whether any value is true.', {
    args: [BOOLEAN],
    returns: BOOLEAN,
    accumulators: [MAX],
    finish: theState,
  }),
  aggregate(['arbitrary', 'any_value'], 'Any value that is not NULL.', {
    args: [T],
    returns: T,
    accumulators: [firstOf(0)],
    finish: theState,
  }),
]
