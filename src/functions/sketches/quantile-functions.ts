import {
  arrayOf,
  BIGINT,
  DOUBLE,
  INTEGER,
  PRESTO_T_DIGEST,
  Q_DIGEST_VALUES,
  qDigestOf,
  rowOf,
  TRINO_T_DIGEST,
  type Type,
} from '../../types/index.js'
import type { Exact, SqlValue } from '../../values/index.js'
import { PICKING } from '../aggregates/digests.js'
import { HeapState } from '../aggregates/heap-state.js'
import { totalWeight } from '../aggregates/points.js'
import { scalar, type Scalar, type ScalarOverload } from '../declare.js'
import { checkArgument, checked, invalidArgument } from '../numeric.js'
import { keyOf, readQDigest, valueOf, writeQDigest } from './q-digest.js'
import { quantilesOf, trimmedMean, valuesOf } from './t-digest-ranks.js'
import { addTDigest, finishTDigest, isWellFormed, PRESTO_FORMAT, TRINO_FORMAT } from './t-digest.js'

type Numbers = readonly (number | null)[]

function present(numbers: Numbers): number[] {
  if (numbers.every((number) => number !== null)) return [...numbers]
  throw invalidArgument('All elements of the array should be non-null')
}

function checkQuantile(quantile: number): number {
  checkArgument(quantile >= 0 && quantile <= 1, 'Quantile should be within bounds [0, 1]')
  return quantile
}

function scaled(weights: readonly number[], factor: number): number[] {
  checkArgument(factor > 0 && factor < Infinity, 'Scale factor should be positive.')
  return weights.map((weight) => weight * factor)
}

function qDigestValues(type: Type, stored: Uint8Array): (quantile: number) => SqlValue {
  const { keys, weights } = readQDigest(stored)
  checkArgument(keys.length > 0, 'The qdigest is empty')
  const indexAt = PICKING.quantiles({ values: keys.map((_, i) => i), weights: [...weights] })
  return (quantile) => valueOf(type, keys[indexAt(quantile)])
}

/** The share of the weight that lies below the value; NULL beyond the extremes. */
function qDigestQuantile(type: Type, stored: Uint8Array, value: Exact): number | null {
  const { keys, weights, min } = readQDigest(stored)
  const key = typeof value === 'bigint' ? value : keyOf(type, value)
  if (keys.length === 0 || key < min || key > keys[keys.length - 1]) return null
  const below = weights.reduce((sum, weight, i) => (keys[i] < key ? sum + weight : sum), 0)
  return below / weights.reduce((sum, weight) => sum + weight)
}

interface ValueReader {
  readonly digest: Type
  readonly value: Type
  readonly open: (stored: Uint8Array) => (quantile: number) => SqlValue
}

const VALUE_READERS: readonly ValueReader[] = [
  { digest: TRINO_T_DIGEST, value: DOUBLE, open: (stored) => valuesOf(TRINO_FORMAT.read(stored)) },
  { digest: PRESTO_T_DIGEST, value: DOUBLE, open: (stored) => valuesOf(PRESTO_FORMAT.read(stored)) },
  ...Q_DIGEST_VALUES.map((value): ValueReader => {
    return { digest: qDigestOf(value), value, open: (stored) => qDigestValues(value, stored) }
  }),
]

const oneValue = ({ digest, value, open }: ValueReader): ScalarOverload => ({
  args: [digest, DOUBLE],
  returns: value,
  impl: (stored: Uint8Array, quantile: number) => open(stored)(checkQuantile(quantile))!,
})

const manyValues = ({ digest, value, open }: ValueReader): ScalarOverload => ({
  args: [digest, arrayOf(DOUBLE)],
  returns: arrayOf(value),
  impl(stored: Uint8Array, wanted: Numbers) {
    const quantiles = present(wanted).map(checkQuantile)
    const isSorted = quantiles.every((quantile, i) => i === 0 || quantiles[i - 1] <= quantile)
    checkArgument(isSorted || digest !== TRINO_T_DIGEST, 'percentiles must be sorted in increasing order')
    return quantiles.map(open(stored))
  },
})

const PARTS = rowOf([
  { name: 'centroid_means', type: arrayOf(DOUBLE) },
  { name: 'centroid_weights', type: arrayOf(INTEGER) },
  ...['compression', 'min', 'max', 'sum'].map((name) => ({ name, type: DOUBLE })),
  { name: 'count', type: BIGINT },
])

function destructure(stored: Uint8Array): SqlValue[] {
  const { values, weights, compression, min, max, sum } = PRESTO_FORMAT.read(stored)
  const whole = weights.map((weight) => Number(checked(Math.trunc(weight), INTEGER)))
  return [values, whole, compression, min, max, sum, totalWeight({ values, weights: whole })]
}

function construct(means: Numbers, weights: Numbers, compression: number, min: number, max: number, sum: number) {
  const digest = { values: present(means), weights: present(weights), compression, min, max, sum }
  checkArgument(
    isWellFormed(digest),
    'A tdigest needs a positive weight for each mean, and a compression of 10 to 1000',
  )
  return PRESTO_FORMAT.write(digest)
}

function mergeAll(digests: readonly (Uint8Array | null)[]): Uint8Array | null {
  const union = new HeapState()
  for (const stored of digests) if (stored) addTDigest(union, PRESTO_FORMAT.read(stored))
  return union.length > 0 ? PRESTO_FORMAT.write(finishTDigest(union.view())) : null
}

export const QUANTILE_FUNCTIONS: readonly Scalar[] = [
  scalar('value_at_quantile', 'About the value at a quantile of a digest.', ...VALUE_READERS.map(oneValue)),
  scalar('values_at_quantiles', 'About the value at each quantile of a digest.', ...VALUE_READERS.map(manyValues)),
  scalar(
    'quantile_at_value',
    'About the quantile of a value in a digest.',
    ...Q_DIGEST_VALUES.map((type): ScalarOverload => ({
      args: [qDigestOf(type), type],
      returns: DOUBLE,
      nullable: true,
      impl: (stored: Uint8Array, value: Exact) => qDigestQuantile(type, stored, value),
    })),
    {
      args: [PRESTO_T_DIGEST, DOUBLE],
      returns: DOUBLE,
      impl: (stored: Uint8Array, value: number) => quantilesOf(PRESTO_FORMAT.read(stored))(value),
    },
  ),
  scalar('quantiles_at_values', 'About the quantile of each value in a digest.', {
    args: [PRESTO_T_DIGEST, arrayOf(DOUBLE)],
    returns: arrayOf(DOUBLE),
    impl: (stored: Uint8Array, values: Numbers) => present(values).map(quantilesOf(PRESTO_FORMAT.read(stored))),
  }),
  scalar(
    'scale_qdigest',
    'The digest with its weights multiplied.',
    ...Q_DIGEST_VALUES.map(qDigestOf).map((type) => ({
      args: [type, DOUBLE],
      returns: type,
      impl(stored: Uint8Array, factor: number) {
        const digest = readQDigest(stored)
        return writeQDigest({ ...digest, weights: scaled(digest.weights, factor) })
      },
    })),
  ),
  scalar('scale_tdigest', 'The digest with its weights multiplied.', {
    args: [PRESTO_T_DIGEST, DOUBLE],
    returns: PRESTO_T_DIGEST,
    impl(stored: Uint8Array, factor: number) {
      const digest = PRESTO_FORMAT.read(stored)
      return PRESTO_FORMAT.write({ ...digest, weights: scaled(digest.weights, factor) })
    },
  }),
  scalar('trimmed_mean', 'About the mean of the values between two quantiles of a digest.', {
    args: [PRESTO_T_DIGEST, DOUBLE, DOUBLE],
    returns: DOUBLE,
    impl: (stored: Uint8Array, lower: number, upper: number) =>
      trimmedMean(PRESTO_FORMAT.read(stored), checkQuantile(lower), checkQuantile(upper)),
  }),
  scalar('destructure_tdigest', 'The parts of a digest.', {
    args: [PRESTO_T_DIGEST],
    returns: PARTS,
    impl: destructure,
  }),
  scalar('construct_tdigest', 'A digest of the parts that destructure_tdigest gives.', {
    args: [arrayOf(DOUBLE), arrayOf(DOUBLE), DOUBLE, DOUBLE, DOUBLE, DOUBLE, BIGINT],
    returns: PRESTO_T_DIGEST,
    impl: construct,
  }),
  scalar('merge_tdigest', 'Union of the digests.', {
    args: [arrayOf(PRESTO_T_DIGEST)],
    returns: PRESTO_T_DIGEST,
    nullable: true,
    impl: mergeAll,
  }),
]
