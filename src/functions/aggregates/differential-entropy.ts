import { box, js, type Code } from '../../codegen/index.js'
import { BIGINT, DOUBLE, VARCHAR } from '../../types/index.js'
import type { Exact } from '../../values/index.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { asDouble, firstOf } from './accumulators.js'
import { buffered, fromBuffer } from './buffers.js'
import { aggregate, type StateBuffer } from './declare.js'
import { appendEntries, keyStart, mergeEntries, settle, valueStart, type Compaction } from './entries.js'
import { addPoint, mergePoints, pointsOf, sizeOf, type Summary } from './points.js'

const MOST_SAMPLES = 1_000_000

const checkWeight = (weight: number) =>
  checkArgument(weight >= 0, 'In differential_entropy, weight must be non-negative')

/** Each row draws a waiting time, shorter the more it weighs, and the first to arrive are the sample. */
const RESERVOIR: Summary = {
  capacity: (size) => 2 * size,
  summarize: ({ values, weights }, size) => ({ values: values.slice(0, size), weights: weights.slice(0, size) }),
}

function addSample(state: StateBuffer, size: number, sample: number, weight: number): void {
  checkArgument(
    size > 0 && size <= MOST_SAMPLES,
    'In differential_entropy, max samples must be between 1 and a million',
  )
  checkWeight(weight)
  // Points are ordered by their values, so the sample rides along in place of a weight.
  addPoint(state, RESERVOIR, size, -Math.log(Math.random()) / weight, sample)
}

const SAMPLES = buffered('reservoir', {
  add(g, state, args) {
    const [size, sample, weight = js`1`] = args.map((arg) => asDouble(g, arg))
    g.run(g.call(addSample, state, size, sample, weight))
  },
  merge: (state, other) => mergePoints(state, other, RESERVOIR),
})

/** Vasicek's estimate from the spacing of the samples, as Noughabi and Arghami correct it at the ends. */
function fromSpacings(state: Uint8Array): number {
  const samples = Float64Array.from(RESERVOIR.summarize(pointsOf(state), sizeOf(state)).weights).sort()
  const count = samples.length
  const reach = Math.max(Math.round(Math.sqrt(count)), 2)
  let sum = 0
  for (let i = 0; i < count; i++) {
    const spacing = samples[Math.min(i + reach, count - 1)] - samples[Math.max(i - reach, 0)]
    const sides = i > reach && i + reach < count ? 2 : 1
    sum += Math.log((count / (sides * reach)) * spacing)
  }
  return sum / count / Math.LN2
}

/** So many rows of one weight in one bucket. */
interface Tally {
  readonly bucket: number
  readonly weight: number
  readonly rows: number
}

function isJackknife(method: string): boolean {
  const name = method.toLowerCase()
  if (name === 'fixed_histogram_jacknife') return true
  if (name === 'fixed_histogram_mle') return false
  throw invalidArgument(`In differential_entropy, invalid method: ${method}`)
}

const ADD_ROWS: Compaction = {
  distinct: true,
  combine: (kept, into, later, from) => setDouble(kept, into, doubleAt(kept, into) + doubleAt(later, from)),
}

/** An entry in no order, whose key is the bucket and the weight, and whose value is the rows. */
const entry = Uint8Array.of(0, 16, ...new Uint8Array(16), 8, ...new Uint8Array(8))

function addTally(
  state: StateBuffer,
  method: string,
  buckets: number,
  sample: number,
  weight: number,
  min: number,
  max: number,
): void {
  checkArgument(buckets >= 2, 'In differential_entropy, bucket count must be at least 2')
  checkArgument(min < max, 'In differential_entropy, min must be smaller than max')
  checkArgument(sample >= min && sample <= max, 'In differential_entropy, sample must be between min and max')
  checkWeight(weight)
  // Only the jackknife has to tell the weights apart.
  const keepsWeights = isJackknife(method)
  setDouble(entry, keyStart(entry, 0), Math.min(Math.floor((buckets * (sample - min)) / (max - min)), buckets - 1))
  setDouble(entry, keyStart(entry, 0) + 8, keepsWeights ? weight : 1)
  setDouble(entry, valueStart(entry, 0), keepsWeights ? 1 : weight)
  appendEntries(state, entry, 0, entry.length, ADD_ROWS)
}

const TALLIES = buffered('tallies', {
  add(g, state, args) {
    const [buckets, sample, weight, min, max] = args.toSpliced(3, 1).map((arg) => asDouble(g, arg))
    g.run(g.call(addTally, state, box(g, args[3]) as Code<string>, buckets, sample, weight, min, max))
  },
  merge: (state, other) => mergeEntries(state, other, ADD_ROWS),
})

function talliesOf(state: Uint8Array): Tally[] {
  const { bytes, entries } = settle(state, ADD_ROWS)
  return entries.map((at) => ({
    bucket: doubleAt(bytes, keyStart(bytes, at)),
    weight: doubleAt(bytes, keyStart(bytes, at) + 8),
    rows: doubleAt(bytes, valueStart(bytes, at)),
  }))
}

const xLogX = (x: number) => (x > 0 ? x * Math.log(x) : 0)
const sumOver = <Item>(items: readonly Item[], term: (item: Item) => number) =>
  items.reduce((sum, item) => sum + term(item), 0)

function fromHistogram(state: Uint8Array, buckets: Exact, method: string, min: number, max: number): number {
  const tallies = talliesOf(state)
  const width = (max - min) / Number(buckets)
  const weightIn = new Map<number, number>()
  for (const { bucket, weight, rows } of tallies) weightIn.set(bucket, (weightIn.get(bucket) ?? 0) + weight * rows)
  const weights = [...weightIn.values()]
  const total = sumOver(weights, Number)
  if (total === 0) return NaN
  if (!isJackknife(method)) return (Math.log(width) - sumOver(weights, (weight) => xLogX(weight / total))) / Math.LN2

  // The jackknife corrects the bias by how the estimate moves when each row in turn is left out.
  const logs = sumOver(weights, xLogX)
  const entropy = (weight: number, logSum: number) =>
    weight > 0 ? Math.max((Math.log(width * weight) - logSum / weight) / Math.LN2, 0) : 0
  const leftOut = sumOver(tallies, ({ bucket, weight, rows }) => {
    const own = weightIn.get(bucket)!
    return own > 0 ? rows * entropy(total - weight, logs - xLogX(own) + xLogX(own - weight)) : 0
  })
  const count = sumOver(tallies, ({ rows }) => rows)
  return count * entropy(total, logs) - ((count - 1) * leftOut) / count
}

export const DIFFERENTIAL_ENTROPY = aggregate(
  'differential_entropy',
  'About the differential entropy in bits, from a sample of so many values or a histogram of so many buckets.',
  ...[[], [DOUBLE]].map((weight) => ({
    args: [BIGINT, DOUBLE, ...weight],
    returns: DOUBLE,
    accumulators: [SAMPLES],
    finish: fromBuffer(() => fromSpacings, NaN),
  })),
  {
    args: [BIGINT, DOUBLE, DOUBLE, VARCHAR, DOUBLE, DOUBLE],
    returns: DOUBLE,
    accumulators: [TALLIES, ...[0, 3, 4, 5].map(firstOf)],
    finish: fromBuffer(() => fromHistogram, NaN),
  },
)
