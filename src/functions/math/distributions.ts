import { DOUBLE, INTEGER, type Type } from '../../types/index.js'
import { scalar, type Scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { lazily } from './lazy.js'

const special = <Args extends unknown[]>(name: string) =>
  lazily<(...args: Args) => number>(`@stdlib/math-base-special-${name}`)

/** The incomplete functions are regularized, and of the lower tail unless `upper` is set. */
const erf = special<[x: number]>('erf')
const inverseErf = special<[x: number]>('erfinv')
const beta = special<[x: number, a: number, b: number, regularized?: true, upper?: boolean]>('betainc')
const inverseBeta = special<[p: number, a: number, b: number, upper?: boolean]>('betaincinv')
const gamma = special<[x: number, a: number, regularized?: true, upper?: boolean]>('gammainc')
const inverseGamma = special<[p: number, a: number]>('gammaincinv')

/** The values that an argument may have. */
interface Domain {
  readonly type: Type
  readonly text: string
  has(value: number): boolean
}

const domain = (text: string, has: Domain['has'], type = DOUBLE): Domain => ({ type, text, has })

const ANYTHING = domain('a number', () => true)
const POSITIVE = domain('greater than 0', (x) => x > 0)
const NOT_NEGATIVE = domain('at least 0', (x) => x >= 0)
const PROBABILITY = domain('in the interval [0, 1]', (p) => p >= 0 && p <= 1)

const whole = (values: Domain): Domain => ({ ...values, type: INTEGER })

/** The functions take the parameters, and then a value or a probability. */
interface Distribution {
  readonly parameters: Readonly<Record<string, Domain>>
  readonly values: Domain
  readonly probabilities?: Domain
  cdf(...args: number[]): number
  inverse(...args: number[]): number
}

const MAX_INTEGER = 2 ** 31 - 1

/** The least count up to `most` whose cumulative probability reaches `p`. */
function leastCount(cdf: (count: number) => number, p: number, most: number): number {
  let low = 0
  for (let high = most; low < high;) {
    const middle = Math.floor((low + high) / 2)
    if (cdf(middle) >= p) high = middle
    else low = middle + 1
  }
  return low
}

const gammaCdf = (shape: number, scale: number, x: number) => (x === Infinity ? 1 : gamma()(x / scale, shape))
const gammaInverse = (shape: number, scale: number, p: number) => scale * inverseGamma()(p, shape)

const binomialCdf = (trials: number, chance: number, count: number) =>
  count < 0 ? 0 : count >= trials ? 1 : beta()(chance, count + 1, trials - count, true, true)

const poissonCdf = (mean: number, count: number) => gamma()(mean, count + 1, true, true)

const DISTRIBUTIONS: Readonly<Record<string, Distribution>> = {
  normal: {
    parameters: { mean: ANYTHING, 'standard deviation': POSITIVE },
    values: ANYTHING,
    probabilities: domain('in the interval (0, 1)', (p) => p > 0 && p < 1),
    cdf: (mean, deviation, x) => 0.5 * (1 + erf()((x - mean) / (deviation * Math.SQRT2))),
    inverse: (mean, deviation, p) => mean + deviation * Math.SQRT2 * inverseErf()(2 * p - 1),
  },
  beta: {
    parameters: { a: POSITIVE, b: POSITIVE },
    values: PROBABILITY,
    cdf: (a, b, x) => beta()(x, a, b),
    inverse: (a, b, p) => inverseBeta()(p, a, b),
  },
  binomial: {
    parameters: { 'number of trials': whole(POSITIVE), 'probability of success': PROBABILITY },
    values: whole(ANYTHING),
    cdf: binomialCdf,
    inverse(trials, chance, p) {
      if (chance === 0 || chance === 1) return chance * trials
      return p === 1 ? trials : leastCount((count) => binomialCdf(trials, chance, count), p, trials)
    },
  },
  cauchy: {
    parameters: { median: ANYTHING, scale: POSITIVE },
    values: ANYTHING,
    cdf: (median, scale, x) => 0.5 + Math.atan((x - median) / scale) / Math.PI,
    inverse: (median, scale, p) =>
      p === 0 || p === 1 ? (p - 0.5) * Infinity : median + scale * Math.tan(Math.PI * (p - 0.5)),
  },
  chi_squared: {
    parameters: { 'degrees of freedom': POSITIVE },
    values: NOT_NEGATIVE,
    cdf: (freedom, x) => gammaCdf(freedom / 2, 2, x),
    inverse: (freedom, p) => gammaInverse(freedom / 2, 2, p),
  },
  f: {
    parameters: { 'numerator df': POSITIVE, 'denominator df': POSITIVE },
    values: NOT_NEGATIVE,
    cdf: (m, n, x) => beta()((m * x) / (n + m * x), m / 2, n / 2),
    // The divisor is 1 less the dividend's x, but found apart, since that may be too near 1 to subtract.
    inverse: (m, n, p) => (n * inverseBeta()(p, m / 2, n / 2)) / (m * inverseBeta()(p, n / 2, m / 2, true)),
  },
  gamma: {
    parameters: { shape: POSITIVE, scale: POSITIVE },
    values: NOT_NEGATIVE,
    cdf: gammaCdf,
    inverse: gammaInverse,
  },
  laplace: {
    parameters: { mean: ANYTHING, scale: POSITIVE },
    values: ANYTHING,
    cdf: (mean, scale, x) => (x <= mean ? Math.exp((x - mean) / scale) / 2 : 1 - Math.exp((mean - x) / scale) / 2),
    inverse: (mean, scale, p) => mean + scale * (p > 0.5 ? -Math.log(2 - 2 * p) : Math.log(2 * p)),
  },
  poisson: {
    parameters: { lambda: POSITIVE },
    values: whole(NOT_NEGATIVE),
    probabilities: domain('in the interval [0, 1)', (p) => p >= 0 && p < 1),
    cdf: poissonCdf,
    // Ten deviations above the mean, no probability that a double can tell is left.
    inverse: (mean, p) =>
      leastCount(
        (count) => poissonCdf(mean, count),
        p,
        Math.min(MAX_INTEGER, Math.ceil(mean + 10 * Math.sqrt(mean) + 40)),
      ),
  },
  weibull: {
    parameters: { a: POSITIVE, b: POSITIVE },
    values: ANYTHING,
    cdf: (shape, scale, x) => (x <= 0 ? 0 : 1 - Math.exp(-((x / scale) ** shape))),
    inverse: (shape, scale, p) => scale * (-Math.log1p(-p)) ** (1 / shape),
  },
}

function declare(
  name: string,
  doc: string,
  args: Distribution['parameters'],
  returns: Type,
  compute: Distribution['cdf'],
): Scalar {
  const [names, domains] = [Object.keys(args), Object.values(args)]
  const impl = (...values: number[]) => {
    for (let i = 0; i < domains.length; i++) {
      if (!domains[i].has(values[i])) throw invalidArgument(`${name}: ${names[i]} must be ${domains[i].text}`)
    }
    return compute(...values)
  }
  return scalar(name, `${doc} Takes: ${names.join(', ')}.`, { args: domains.map(({ type }) => type), returns, impl })
}

export const DISTRIBUTION_FUNCTIONS = Object.entries(DISTRIBUTIONS).flatMap(
  ([name, { parameters, values, probabilities = PROBABILITY, cdf, inverse }]) => [
    declare(`${name}_cdf`, 'The probability of at most a value.', { ...parameters, value: values }, DOUBLE, cdf),
    declare(
      `inverse_${name}_cdf`,
      'The value at a cumulative probability.',
      { ...parameters, p: probabilities },
      values.type,
      inverse,
    ),
  ],
)
