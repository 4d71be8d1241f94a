import { totalWeight, type Points } from '../aggregates/points.js'

/**
 * Dunning's t-digest: a cluster may weigh in proportion to q(1 - q), where q is its quantile, so the tails stay sharp
 * and the extremes stay as they are. At most about `compression` clusters come of it.
 */
export function cluster(points: Points, compression: number): Points {
  const total = totalWeight(points)
  const normalizer = compression / (4 * Math.log(total / compression) + 24)
  const shareAt = (quantile: number) => (quantile * (1 - quantile)) / normalizer
  const [values, weights] = [[points.values[0]], [points.weights[0]]]
  for (let i = 1, last = 0, before = 0; i < points.values.length; i++) {
    const gap = points.values[i] - values[last]
    const joined = weights[last] + points.weights[i]
    const share = Math.min(shareAt(before / total), shareAt(Math.min((before + joined) / total, 1)))
    if (joined <= total * share && Number.isFinite(gap)) {
      values[last] += (gap * points.weights[i]) / joined
      weights[last] = joined
    } else {
      before += weights[last++]
      values.push(points.values[i])
      weights.push(points.weights[i])
    }
  }
  return { values, weights }
}
