import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { arrayOf, BIGINT, DOUBLE, REAL, type Type } from '../../types/index.js'
import { exact, type SqlValue } from '../../values/index.js'
import { invalidArgument } from '../numeric.js'
import { asDouble, firstOf } from './accumulators.js'
import { buffered, fromBuffer } from './buffers.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'
import { INTERPOLATING, PICKING, type Digest } from './digests.js'
import { addPoint, mergePoints, pointsOf } from './points.js'

/** The arguments of one form: the value, an optional weight, the fractions, and an optional accuracy. */
interface Form {
  readonly weight?: Type
  readonly fractions: Type
  readonly hasAccuracy?: boolean
}

function checkWeight(weight: number): number {
  if (weight >= 1 && weight < Infinity) return weight
  throw invalidArgument(`Percentile weight must be >= 1, was ${weight}`)
}

function checkFinite(value: number): number {
  if (Number.isFinite(value)) return value
  throw invalidArgument(`Percentile value must be finite, was ${value}`)
}

function checkAccuracy(accuracy: number): void {
  if (!(accuracy > 0 && accuracy < 1)) throw invalidArgument('Percentile accuracy must be strictly between 0 and 1')
}

function checkFraction(fraction: number | null): number {
  if (fraction === null) throw invalidArgument('Percentile cannot be null')
  if (!(fraction >= 0 && fraction <= 1)) throw invalidArgument('Percentile must be between 0 and 1')
  return fraction
}

const LARGEST_BIGINT = 2n ** 63n - 1n

function nearest(type: Type, value: number): SqlValue {
  if (type.kind !== 'bigint') return type.kind === 'real' ? Math.fround(value) : value
  const whole = Math.round(value) + 0
  return Number.isSafeInteger(whole) ? whole : whole >= LARGEST_BIGINT ? LARGEST_BIGINT : exact(BigInt(whole))
}

function percentile(digest: Digest, type: Type, { weight, fractions, hasAccuracy }: Form): AggregateOverload {
  const interpolates = digest === INTERPOLATING
  const weightOf = (g: Emitter, args: readonly Value[]): Code<number> =>
    weight ? g.call(checkWeight, asDouble(g, args[1])) : js`1`
  const points = buffered(interpolates ? 'clustered points' : 'exact points', {
    add(g, state, args) {
      if (hasAccuracy) g.run(g.call(checkAccuracy, asDouble(g, args[args.length - 1])))
      const value = interpolates ? g.call(checkFinite, asDouble(g, args[0])) : asDouble(g, args[0])
      g.run(g.call(addPoint, state, g.bind(digest), js`0`, value, weightOf(g, args)))
    },
    merge: (state, other) => mergePoints(state, other, digest),
  })
  return {
    args: [type, ...(weight ? [weight] : []), fractions, ...(hasAccuracy ? [DOUBLE] : [])],
    returns: fractions.kind === 'array' ? arrayOf(type) : type,
    accumulators: [points, firstOf(weight ? 2 : 1)],
    finish: fromBuffer(() => (state, wanted: number | (number | null)[]) => {
      const quantile = digest.quantiles(pointsOf(state))
      const valueAt = (fraction: number | null) => nearest(type, quantile(checkFraction(fraction)))
      return Array.isArray(wanted) ? wanted.map(valueAt) : valueAt(wanted)
    }),
  }
}

const overloads = (digest: Digest, forms: readonly Form[]) =>
  [BIGINT, DOUBLE, REAL].flatMap((type) => forms.map((form) => percentile(digest, type, form)))

const oneOrMany = (form: Omit<Form, 'fractions'>): Form[] =>
  [DOUBLE, arrayOf(DOUBLE)].map((fractions) => ({ ...form, fractions }))

export const PERCENTILE_AGGREGATES = [
  aggregate(
    'approx_percentile',
    'About the value below which a fraction of the values lie, or one for each fraction. Values may have weights.',
    ...overloads(INTERPOLATING, [...oneOrMany({}), ...oneOrMany({ weight: DOUBLE })]),
    ...overloads(PICKING, [{ weight: DOUBLE, fractions: DOUBLE, hasAccuracy: true }]),
  ),
  hiddenAggregate(
    'presto approx_percentile',
    ...overloads(
      PICKING,
      [false, true].flatMap((hasAccuracy) => [
        ...oneOrMany({ hasAccuracy }),
        ...oneOrMany({ weight: BIGINT, hasAccuracy }),
      ]),
    ),
  ),
]
