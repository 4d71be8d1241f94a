import { totalWeight } from '../aggregates/points.js'
import type { TDigest } from './t-digest.js'

/** What a t-digest tells of ranks and values. Between the corners that it knows, they are taken to lie on a line. */

interface Corner {
  readonly rank: number
  readonly value: number
}

/** A cluster's mean stands at the middle of its weight, but a single row, as each extreme is, takes up all of its own. */
function cornersOf({ values, weights, min, max }: TDigest): Corner[] {
  const corners = [{ rank: 1, value: min }]
  let before = 0
  values.forEach((value, i) => {
    if (weights[i] === 1) corners.push({ rank: before, value }, { rank: before + 1, value })
    else corners.push({ rank: before + weights[i] / 2, value })
    before += weights[i]
  })
  return [...corners, { rank: before - 1, value: max }]
}

/** `at` must lie from the first corner up to, but short of, the last. */
function along(corners: readonly Corner[], given: keyof Corner, at: number, wanted: keyof Corner): number {
  const next = corners.findIndex((corner) => corner[given] > at)
  const [from, to] = [corners[next - 1], corners[next]]
  return from[wanted] + ((at - from[given]) / (to[given] - from[given])) * (to[wanted] - from[wanted])
}

export function valuesOf(digest: TDigest): (quantile: number) => number {
  if (digest.values.length <= 1) return () => digest.values.at(0) ?? NaN
  const [corners, total] = [cornersOf(digest), totalWeight(digest)]
  return (quantile) => {
    const rank = quantile * total
    return rank < 1 ? digest.min : rank >= total - 1 ? digest.max : along(corners, 'rank', rank, 'value')
  }
}

export function quantilesOf(digest: TDigest): (value: number) => number {
  const { values, weights, min, max } = digest
  const [corners, total] = [cornersOf(digest), totalWeight(digest)]
  const weightWhere = (test: (mean: number) => boolean) =>
    values.reduce((sum, mean, i) => (test(mean) ? sum + weights[i] : sum), 0)
  return (value) => {
    if (values.length === 0) return NaN
    if (!(value >= min && value <= max)) return value < min ? 0 : value > max ? 1 : NaN
    if (values.length === 1) return 0.5
    const first = values.indexOf(value)
    if (first >= 0 && first < values.length - 1)
      return (weightWhere((mean) => mean < value) + weightWhere((mean) => mean === value) / 2) / total
    if (first >= 0 || value === max) return 1 - 0.5 / total
    return (value === min ? 0.5 : along(corners, 'value', value, 'rank')) / total
  }
}

export function trimmedMean(digest: TDigest, lower: number, upper: number): number {
  if (lower >= upper) return NaN
  const total = totalWeight(digest)
  if (lower === 0 && upper === 1) return digest.sum / total
  let [before, sum, kept] = [0, 0, 0]
  digest.weights.forEach((weight, i) => {
    // Presto takes in the whole of a cluster that starts just at the upper bound.
    const end = before === upper * total ? Infinity : upper * total
    const within = Math.max(Math.min(before + weight, end) - Math.max(before, lower * total), 0)
    sum += within * digest.values[i]
    kept += within
    before += weight
  })
  return sum / kept
}
