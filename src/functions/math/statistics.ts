import { arrayOf, BIGINT, DOUBLE, INTEGER, mapOf, VARCHAR } from '../../types/index.js'
import { addExact, exactOfWhole, subtractExact, type Exact } from '../../values/index.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { checkArgument, checked } from '../numeric.js'

/** Buckets, confidence intervals and similarity. */

function checkBuckets(value: number, first: number, second: number, count: Exact): void {
  checkArgument(count > 0, 'bucketCount must be greater than 0')
  checkArgument(!Number.isNaN(value), 'operand must not be NaN')
  checkArgument(Number.isFinite(first), 'first bound must be finite')
  checkArgument(Number.isFinite(second), 'second bound must be finite')
  checkArgument(first !== second, 'bounds cannot equal each other')
}

/** Buckets hold their lower edge, whichever bound they are counted from. */
function widthBucket(value: number, first: number, second: number, count: Exact): Exact {
  checkBuckets(value, first, second, count)
  const lower = Math.min(first, second)
  const upper = Math.max(first, second)
  let bucket: Exact = 0
  if (value >= upper) bucket = addExact(count, 1)
  else if (value >= lower)
    bucket = exactOfWhole(Math.trunc((Number(count) * (value - lower)) / (upper - lower) + 1) || 0)
  return checked(first < second ? bucket : addExact(subtractExact(count, bucket), 1), BIGINT)
}

/** In Postgres they hold the edge nearer the first bound. */
function postgresWidthBucket(value: number, first: number, second: number, count: number): Exact {
  const sign = first < second ? 1 : -1
  return checked(widthBucket(sign * value, sign * first, sign * second, count), INTEGER)
}

/** As in Presto, only the bins that the search meets are checked, and a NULL is 0. */
function bucketAmong(value: number, bins: readonly (number | null)[]): number {
  checkArgument(bins.length > 0, 'Bins cannot be an empty array')
  checkArgument(!Number.isNaN(value), 'Operand cannot be NaN')
  let low = 0
  for (let high = bins.length; low < high;) {
    checkArgument(!((bins[low] ?? 0) > (bins[high - 1] ?? 0)), 'Bin values are not sorted in ascending order')
    const middle = (low + high) >> 1
    const bin = bins[middle] ?? 0
    checkArgument(Number.isFinite(bin), 'Bin value must be finite')
    if (value < bin) high = middle
    else low = middle + 1
  }
  return low
}

function wilsonBound(side: 1 | -1): ScalarOverload {
  const impl = (successes: Exact, trials: Exact, z: number) => {
    checkArgument(successes >= 0, 'number of successes must not be negative')
    checkArgument(trials > 0, 'number of trials must be positive')
    checkArgument(successes <= trials, 'number of successes must not be larger than number of trials')
    checkArgument(z >= 0, 'z-score must not be negative')
    const n = Number(trials)
    const p = Number(successes) / n
    const spread = z * Math.sqrt((p * (1 - p)) / n + (z * z) / (4 * n * n))
    return (p + (z * z) / (2 * n) + side * spread) / (1 + (z * z) / n)
  }
  return { args: [BIGINT, BIGINT, DOUBLE], returns: DOUBLE, impl }
}

type SparseVector = readonly (readonly [string, number | null])[]

function cosineSimilarity(a: SparseVector, b: SparseVector): number | null {
  if ([a, b].some((vector) => vector.some(([, weight]) => weight === null))) return null
  const norm = (vector: SparseVector) => Math.sqrt(vector.reduce((sum, [, weight]) => sum + weight! * weight!, 0))
  const weights = new Map(b)
  const product = a.reduce((sum, [key, weight]) => (weights.has(key) ? sum + weight! * weights.get(key)! : sum), 0)
  return product / (norm(a) * norm(b))
}

export const STATISTICS = [
  scalar(
    'width_bucket',
    'Which bucket holds a value: of equal ones between two bounds, or of those that start at each of sorted bins.',
    { args: [DOUBLE, DOUBLE, DOUBLE, BIGINT], returns: BIGINT, impl: widthBucket },
    { args: [DOUBLE, arrayOf(DOUBLE)], returns: BIGINT, bits: 31, impl: bucketAmong },
  ),
  hidden('postgres width_bucket', {
    args: [DOUBLE, DOUBLE, DOUBLE, INTEGER],
    returns: INTEGER,
    impl: postgresWidthBucket,
  }),
  scalar(
    'wilson_interval_lower',
    'The lower bound of the Wilson score interval of successes in trials, at a z-score.',
    wilsonBound(-1),
  ),
  scalar(
    'wilson_interval_upper',
    'The upper bound of the Wilson score interval of successes in trials, at a z-score.',
    wilsonBound(1),
  ),
  scalar('cosine_similarity', 'The cosine of the angle between two sparse vectors.', {
    args: [mapOf(VARCHAR, DOUBLE), mapOf(VARCHAR, DOUBLE)],
    returns: DOUBLE,
    nullable: true,
    impl: cosineSimilarity,
  }),
]
