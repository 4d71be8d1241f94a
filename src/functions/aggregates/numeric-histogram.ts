import { js } from '../../codegen/index.js'
import { BIGINT, DOUBLE, mapOf, REAL, type Type } from '../../types/index.js'
import { invalidArgument } from '../numeric.js'
import { asDouble } from './accumulators.js'
import { buffered, fromBuffer } from './buffers.js'
import { aggregate, type AggregateOverload } from './declare.js'
import { addPoint, joinEqual, mergePoints, pointsOf, sizeOf, type Points, type Summary } from './points.js'

/** Knows which of some changing costs is the least, and of equal ones the first. */
class Tournament {
  readonly #leaves: number
  readonly #costs: number[] = []
  readonly #winners: number[] = []

  constructor(costs: readonly number[]) {
    const leaves = (this.#leaves = 1 << (32 - Math.clz32(costs.length)))
    for (let i = 0; i < leaves; i++) this.#costs.push(i < costs.length ? costs[i] : Infinity)
    for (let node = 0; node < 2 * leaves; node++) this.#winners.push(node - leaves)
    for (let node = leaves - 1; node > 0; node--) this.#play(node)
  }

  get cheapest(): number {
    return this.#winners[1]
  }

  set(index: number, cost: number): void {
    this.#costs[index] = cost
    for (let node = (this.#leaves + index) >> 1; node > 0; node >>= 1) this.#play(node)
  }

  #play(node: number): void {
    const left = this.#winners[2 * node]
    const right = this.#winners[2 * node + 1]
    this.#winners[node] = this.#costs[right] < this.#costs[left] ? right : left
  }
}

/** Ben-Haim and Tom-Tov's histogram: joins the two neighbours whose joining adds the least variance, until few enough are left. */
function intoBuckets(points: Points, buckets: number): Points {
  const { values, weights } = joinEqual(points)
  const count = values.length
  if (count <= buckets) return { values, weights }
  const [previous, next] = [values.map((_, i) => i - 1), values.map((_, i) => i + 1)]
  const costOf = (left: number) => {
    const right = next[left]
    if (right === count) return Infinity
    const weight = weights[left] + weights[right]
    const gap = values[left] - values[right]
    const cost = weight * (gap * gap) * ((weights[left] * weights[right]) / (weight * weight))
    // Infinity is kept for those that have no neighbour.
    return cost < Infinity ? cost : Number.MAX_VALUE
  }
  const pairs = new Tournament(values.map((_, i) => costOf(i)))
  for (let remaining = count; remaining > buckets; remaining--) {
    const left = pairs.cheapest
    const right = next[left]
    const weight = weights[left] + weights[right]
    values[left] = (values[left] * weights[left] + values[right] * weights[right]) / weight
    weights[left] = weight
    next[left] = next[right]
    if (next[left] < count) previous[next[left]] = left
    pairs.set(right, Infinity)
    pairs.set(left, costOf(left))
    if (left > 0) pairs.set(previous[left], costOf(previous[left]))
  }
  const kept: number[] = []
  for (let i = 0; i < count; i = next[i]) kept.push(i)
  return { values: kept.map((i) => values[i]), weights: kept.map((i) => weights[i]) }
}

const HISTOGRAM: Summary = { capacity: (buckets) => buckets + Math.max(buckets, 100), summarize: intoBuckets }

const MOST_BUCKETS = 1_000_000

function checkBuckets(buckets: number): number {
  if (buckets < 2) throw invalidArgument('numeric_histogram bucket count must be greater than one')
  if (buckets > MOST_BUCKETS) throw invalidArgument(`numeric_histogram bucket count must be at most ${MOST_BUCKETS}`)
  return buckets
}

const BUCKETS = buffered('buckets', {
  add(g, state, args) {
    const [buckets, value, weight = js`1`] = args.map((arg) => asDouble(g, arg))
    g.run(g.call(addPoint, state, g.bind(HISTOGRAM), g.call(checkBuckets, buckets), value, weight))
  },
  merge: (state, other) => mergePoints(state, other, HISTOGRAM),
})

function histogram(type: Type, ...weight: Type[]): AggregateOverload {
  const round = type.kind === 'real' ? Math.fround : Number
  return {
    args: [BIGINT, type, ...weight],
    returns: mapOf(type, type),
    accumulators: [BUCKETS],
    finish: fromBuffer(() => (state) => {
      const { values, weights } = intoBuckets(pointsOf(state), sizeOf(state))
      return values.map((value, i) => [round(value), round(weights[i])])
    }),
  }
}

export const NUMERIC_HISTOGRAM = aggregate(
  'numeric_histogram',
  'Map of the centres of at most so many buckets to their weights.',
  ...[DOUBLE, REAL].flatMap((type) => [histogram(type), histogram(type, DOUBLE)]),
)
