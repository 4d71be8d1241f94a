import * as c from '../../codegen/index.js'
import { js, type Emitter, type Value } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import * as t from '../../types/index.js'
import { BIGINT, BOOLEAN, DOUBLE, REAL, type Type } from '../../types/index.js'
import { ANY, ANY_DECIMAL, derived, ORDERABLE, T, type Parameter } from '../overloads.js'
import { asDouble, COUNT, COUNT_TRUE, firstOf, MAX, MIN, SUM } from './accumulators.js'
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
    sum(ANY_DECIMAL, WIDEST_DECIMAL),
    ...[REAL, DOUBLE, ...INTERVALS].map((type) => sum(type, type)),
  ),
  aggregate(
    'avg',
    'Arithmetic mean of the values.',
    average(BIGINT, DOUBLE),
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
