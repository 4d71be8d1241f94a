import { cluster } from '../sketches/cluster.js'
import { joinEqual, totalWeight, type Points, type Summary } from './points.js'

/** The two ways of answering a percentile: Trino's interpolates between values, and Presto's picks one. */

export interface Digest extends Summary {
  /** Gives the value at any fraction of the total weight. */
  quantiles(points: Points): (fraction: number) => number
}

/** A cluster's mean stands at the middle of its weight, but a single row takes up the whole of its own. */
function interpolate({ values, weights }: Points, total: number, rank: number): number {
  if (rank < 1) return values[0]
  const reach = (i: number) => (weights[i] === 1 ? 0.5 : 0)
  let middle = weights[0] / 2
  for (let i = 0; i + 1 < values.length && rank < total - 1; i++) {
    const [from, next] = [middle + reach(i), middle + (weights[i] + weights[i + 1]) / 2]
    const to = next - reach(i + 1)
    if (rank < from) return values[i]
    if (rank < to) return values[i] + ((rank - from) / (to - from)) * (values[i + 1] - values[i])
    middle = next
  }
  return values[values.length - 1]
}

/** With Trino's sizes, so that a group which is never summarized on the way gets Trino's very answer. */
export const INTERPOLATING: Digest = {
  capacity: () => 1260,
  summarize: (points) => cluster(points, 200),
  quantiles(points) {
    const [clusters, total] = [cluster(points, 100), totalWeight(points)]
    return (fraction) => interpolate(clusters, total, fraction * total)
  },
}

/** About as many distinct values as Presto keeps apart at its default accuracy. */
const EXACT_VALUES = 4096

/** Exact up to `EXACT_VALUES`, and beyond that within a fraction of a percent of the rank. */
export const PICKING: Digest = {
  capacity: () => 2 * EXACT_VALUES,
  summarize(points) {
    const distinct = joinEqual(points)
    return distinct.values.length <= EXACT_VALUES ? distinct : cluster(distinct, EXACT_VALUES)
  },
  quantiles(points) {
    const { values, weights } = points
    const total = totalWeight(points)
    return (fraction) => {
      let at = 0
      for (let passed = weights[0]; passed <= fraction * total && at + 1 < values.length;) passed += weights[++at]
      return values[at]
    }
  },
}
