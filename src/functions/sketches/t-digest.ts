import type { StateBuffer } from '../aggregates/declare.js'
import { addPoint, pointsOf, sizeOf, totalWeight, type Points, type Summary } from '../aggregates/points.js'
import { cluster } from './cluster.js'
import { FieldReader, FieldWriter } from './fields.js'

/** A t-digest's points are the means and weights of its clusters. */
export interface TDigest extends Points {
  readonly compression: number
  readonly min: number
  readonly max: number
  readonly sum: number
}

export const [LEAST_COMPRESSION, USUAL_COMPRESSION, MOST_COMPRESSION] = [10, 100, 1000]

/** While it is being built, it has twice the compression. */
export const CLUSTERS: Summary = {
  capacity: (compression) => 12 * compression + 60,
  summarize: (points, compression) => cluster(points, 2 * compression),
}

const weightedSum = ({ values, weights }: Points) => values.reduce((sum, value, i) => sum + value * weights[i], 0)

export function finishTDigest(state: Uint8Array): TDigest {
  const [points, compression] = [pointsOf(state), sizeOf(state)]
  const [min, max] = [points.values[0], points.values[points.values.length - 1]]
  return { ...cluster(points, compression), compression, min, max, sum: weightedSum(points) }
}

export function addTDigest(state: StateBuffer, { values, weights, compression, min, max }: TDigest): void {
  const add = (value: number, weight: number) => addPoint(state, CLUSTERS, compression, value, weight)
  values.forEach((mean, i) => {
    // The state knows its extremes only as points, so one that lies within a cluster is taken out of it.
    const extreme = i === 0 && min < mean ? min : i === values.length - 1 ? max : mean
    if (extreme === mean || weights[i] < 2) return add(mean, weights[i])
    add(extreme, 1)
    add(mean + (mean - extreme) / (weights[i] - 1), weights[i] - 1)
  })
}

export const isWellFormed = ({ values, weights, compression }: TDigest): boolean =>
  compression >= LEAST_COMPRESSION &&
  compression <= MOST_COMPRESSION &&
  values.length === weights.length &&
  values.every(Number.isFinite) &&
  weights.every((weight) => weight > 0 && weight < Infinity)

export interface TDigestFormat {
  read(stored: Uint8Array): TDigest
  write(digest: TDigest): Uint8Array
}

export const TRINO_FORMAT: TDigestFormat = {
  read(stored) {
    const from = new FieldReader(stored, 'tdigest')
    from.expect(from.byte() === 0)
    const [min, max, compression] = from.list(4, from.double)
    const count = from.int32()
    const points = { values: from.list(count, from.double), weights: from.list(count, from.double) }
    const digest = { ...points, compression, min, max, sum: weightedSum(points) }
    from.expect(isWellFormed(digest))
    return digest
  },
  write(digest) {
    const out = new FieldWriter()
    out.byte(0)
    for (const field of [digest.min, digest.max, digest.compression, totalWeight(digest)]) out.double(field)
    out.int32(digest.values.length)
    for (const field of [...digest.values, ...digest.weights]) out.double(field)
    return out.view()
  },
}

const [VERSION_WITH_SUM, OF_DOUBLES] = [1, 0]

export const PRESTO_FORMAT: TDigestFormat = {
  read(stored) {
    const from = new FieldReader(stored, 'tdigest')
    const version = from.byte()
    from.expect(version <= VERSION_WITH_SUM && from.byte() === OF_DOUBLES)
    const [min, max] = from.list(2, from.double)
    const sum = version === VERSION_WITH_SUM ? from.double() : undefined
    const [compression] = from.list(2, from.double)
    const count = from.int32()
    const points = { weights: from.list(count, from.double), values: from.list(count, from.double) }
    const digest = { ...points, compression, min, max, sum: sum ?? weightedSum(points) }
    from.expect(isWellFormed(digest))
    return digest
  },
  write(digest) {
    const out = new FieldWriter()
    out.byte(VERSION_WITH_SUM)
    out.byte(OF_DOUBLES)
    for (const field of [digest.min, digest.max, digest.sum, digest.compression, totalWeight(digest)]) out.double(field)
    out.int32(digest.values.length)
    for (const field of [...digest.weights, ...digest.values]) out.double(field)
    return out.view()
  },
}
