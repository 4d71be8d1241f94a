import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, DOUBLE, REAL, type Type } from '../../types/index.js'
import { floatResult, invalidArgument, toNumber } from '../numeric.js'
import { asDouble, COUNT, sumOf } from './accumulators.js'
import { aggregate, type Accumulator, type AggregateOverload } from './declare.js'
import { floatsOf, JOINT_SPREAD, SHAPE, SPREAD, type Moments } from './moments.js'

interface Statistic {
  /** Below this many rows, it is NULL. */
  readonly rows: number
  /** Whether it is NULL rather than NaN or infinite. */
  readonly onlyFinite?: boolean
  of(moments: Moments): Code<number>
}

function statistic(
  args: readonly Type[],
  moments: Accumulator,
  { rows, onlyFinite, of }: Statistic,
): AggregateOverload {
  const [returns] = args
  const finish = (g: Emitter, states: readonly Value[]) => {
    const [count] = floatsOf(states)
    const value = g.constant(of(floatsOf(states)))
    const isDefined = c.and(js`${count} >= ${rows}`, onlyFinite ? js`Number.isFinite(${value})` : undefined)
    return c.onlyWhen(g, returns, c.and(c.not(states[0].isNull), isDefined), () => floatResult(g, returns, value))
  }
  return { args, returns, accumulators: [moments], finish }
}

/** `lost` is the degrees of freedom that estimating the mean takes: 1 for a sample, 0 for a population. */
const variance = (lost: number, then = (value: Code<number>) => value) =>
  statistic([DOUBLE], SPREAD, { rows: lost + 1, of: ([n, , squares]) => then(js`${squares} / (${n} - ${lost})`) })

const deviation = (lost: number) => variance(lost, (value) => js`Math.sqrt(${value})`)

const SKEWNESS = statistic([DOUBLE], SHAPE, {
  rows: 3,
  of: ([n, , squares, cubes]) => js`Math.sqrt(${n}) * ${cubes} / ${squares} ** 1.5`,
})

const KURTOSIS = statistic([DOUBLE], SHAPE, {
  rows: 4,
  of([n, , squares, , fourths]) {
    const divisor = js`(${n} - 2) * (${n} - 3)`
    const peak = js`(${n} - 1) * ${n} * (${n} + 1) / ${divisor} * ${fourths} / (${squares} * ${squares})`
    return js`${peak} - 3 * ((${n} - 1) * (${n} - 1)) / ${divisor}`
  },
})

const ofPairs = (definition: Statistic) =>
  [DOUBLE, REAL].map((type) => statistic([type, type], JOINT_SPREAD, definition))

const covariance = (lost: number) =>
  ofPairs({ rows: lost + 1, of: ([n, , , , , products]) => js`${products} / (${n} - ${lost})` })

const whereFinite = (of: Statistic['of']) => ofPairs({ rows: 1, onlyFinite: true, of })

const correlation = ([, , , ySquares, xSquares, products]: Moments) =>
  js`${products} / Math.sqrt(${xSquares}) / Math.sqrt(${ySquares})`
const slope = ([, , , , xSquares, products]: Moments) => js`${products} / ${xSquares}`
const intercept = (moments: Moments) => js`${moments[1]} - ${slope(moments)} * ${moments[2]}`

const sumOfTerms = (term: (value: number) => number) =>
  sumOf(`sum of ${term.name}`, DOUBLE, (g, [value]) =>
    c.floatValue(DOUBLE, g.constant(g.call(term, asDouble(g, value)))),
  )

const geometricMean = (arg: Type, returns: Type): AggregateOverload => ({
  args: [arg],
  returns,
  accumulators: [sumOfTerms(Math.log), COUNT],
  finish: (g, states) =>
    c.unlessNull(g, returns, states, ([logarithms, count]) =>
      floatResult(g, returns, js`Math.exp(${asDouble(g, logarithms)} / ${toNumber(g, count)})`),
    ),
})

function checkedCount(count: number): number {
  if (count < 0) throw invalidArgument('Entropy count argument must be non-negative')
  return count
}

const timesLogarithm = (count: number) => (count === 0 ? 0 : count * Math.log(count))

const ENTROPY: AggregateOverload = {
  args: [BIGINT],
  returns: DOUBLE,
  accumulators: [sumOfTerms(checkedCount), sumOfTerms(timesLogarithm)],
  finish(g, states) {
    const [total, weighted] = floatsOf(states)
    const bits = js`Math.max(0, (Math.log(${total}) - ${weighted} / ${total}) / Math.LN2)`
    return floatResult(g, DOUBLE, js`${c.or(states[0].isNull, js`${total} === 0`)} ? 0 : ${bits}`)
  },
}

export const STATISTICAL_AGGREGATES = [
  aggregate(['var_samp', 'variance'], 'Variance of a sample.', variance(1)),
  aggregate('var_pop', 'Variance of a population.', variance(0)),
  aggregate(['stddev_samp', 'stddev'], 'Standard deviation of a sample.', deviation(1)),
  aggregate('stddev_pop', 'Standard deviation of a population.', deviation(0)),
  aggregate('skewness', 'Skewness of the values.', SKEWNESS),
  aggregate('kurtosis', 'Excess kurtosis of a sample.', KURTOSIS),
  aggregate('covar_samp', 'Covariance of a sample.', ...covariance(1)),
  aggregate('covar_pop', 'Covariance of a population.', ...covariance(0)),
  aggregate('corr', 'Correlation coefficient.', ...whereFinite(correlation)),
  aggregate('regr_slope', 'Slope of the linear regression of y on x.', ...whereFinite(slope)),
  aggregate('regr_intercept', 'Intercept of the linear regression of y on x.', ...whereFinite(intercept)),
  aggregate(
    'geometric_mean',
    'Geometric mean of the values.',
    geometricMean(BIGINT, DOUBLE),
    geometricMean(DOUBLE, DOUBLE),
    geometricMean(REAL, REAL),
  ),
  aggregate('entropy', 'Entropy, in bits, of a distribution given by its counts.', ENTROPY),
]
