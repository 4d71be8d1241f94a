import { arrayOf, BIGINT, DOUBLE, K_HYPER_LOG_LOG, mapOf, SET_DIGEST, SMALLINT, type Type } from '../../types/index.js'
import { exact, type Exact } from '../../values/index.js'
import { HeapState } from '../aggregates/heap-state.js'
import { scalar, type Scalar } from '../declare.js'
import { checkArgument } from '../numeric.js'
import { estimate } from './estimate.js'
import { mergeSketch } from './hyperloglog.js'
import { addKHyperLogLog, readKHyperLogLog, SKETCHED_HASHES, writeKHyperLogLog } from './k-hyperloglog.js'
import { COUNTED_HASHES, readSetDigest } from './set-digest.js'

/** A type that samples a set by its least hashes, and so holds all of one that has fewer than `limit`. */
interface Sampling {
  readonly type: Type
  readonly limit: number
  hashes(stored: Uint8Array): readonly bigint[]
  /** About how many values the sets have together, which are at least `limit`. */
  unionSize(sets: readonly Uint8Array[]): number
}

function mergeAll(sketches: readonly (Uint8Array | null)[]): Uint8Array | null {
  const union = new HeapState()
  for (const stored of sketches) if (stored) addKHyperLogLog(union, stored)
  return union.length > 0 ? writeKHyperLogLog(union.view()) : null
}

const SAMPLINGS: readonly Sampling[] = [
  {
    type: SET_DIGEST,
    limit: COUNTED_HASHES.limit,
    hashes: (stored) => readSetDigest(stored).hashes,
    unionSize(sets) {
      const union = new HeapState()
      for (const stored of sets) mergeSketch(union, readSetDigest(stored).sketch)
      return estimate(union.view())
    },
  },
  {
    type: K_HYPER_LOG_LOG,
    limit: SKETCHED_HASHES.limit,
    hashes: (stored) => readKHyperLogLog(stored).hashes,
    unionSize(sets) {
      // All the hashes are taken to lie as densely as the least do.
      const { hashes } = readKHyperLogLog(sets.length === 1 ? sets[0] : mergeAll(sets)!)
      const gap = (hashes[hashes.length - 1] + 2n ** 63n) / BigInt(hashes.length - 1)
      return Math.floor(2 ** 64 / Number(gap))
    },
  },
]

function cardinality(sampling: Sampling, stored: Uint8Array): number {
  const { length } = sampling.hashes(stored)
  return length < sampling.limit ? length : Math.min(sampling.unionSize([stored]), Number.MAX_SAFE_INTEGER)
}

/** How many of the least hashes of the union are in both. */
function sharedAmong(least: number, a: readonly bigint[], b: readonly bigint[]): number {
  let shared = 0
  for (let i = 0, j = 0; i + j - shared < least && i < a.length && j < b.length;) {
    const [left, right] = [a[i], b[j]]
    if (left <= right) i++
    if (right <= left) j++
    if (left === right) shared++
  }
  return shared
}

function jaccardIndex(a: readonly bigint[], b: readonly bigint[]): number {
  const sampled = Math.min(a.length, b.length)
  return sharedAmong(sampled, a, b) / sampled
}

function intersectionSize(sampling: Sampling, sets: readonly Uint8Array[]): number {
  const [a, b] = sets.map(sampling.hashes)
  if (Math.max(a.length, b.length) < sampling.limit) return sharedAmong(Infinity, a, b)
  const estimated = Math.round(jaccardIndex(a, b) * sampling.unionSize(sets)) || 0
  return Math.min(estimated, ...sets.map((stored) => cardinality(sampling, stored)))
}

const identifierCounts = (stored: Uint8Array) => readKHyperLogLog(stored).sketches.map(estimate)

const MOST_BUCKETS = 1_000_000

function uniquenessDistribution(stored: Uint8Array, size?: Exact): number[][] {
  const counts = identifierCounts(stored)
  const buckets = Number(size ?? counts.length)
  checkArgument(buckets >= 0 && buckets <= MOST_BUCKETS, `The histogram size must be between 0 and ${MOST_BUCKETS}`)
  const shares = new Map(Array.from({ length: buckets }, (_, i) => [i + 1, 0]))
  for (const count of counts) {
    const bucket = Math.min(count, buckets)
    shares.set(bucket, (shares.get(bucket) ?? 0) + 1 / counts.length)
  }
  return [...shares]
}

export const SET_FUNCTIONS: readonly Scalar[] = [
  scalar(
    'cardinality',
    'About how many distinct values went into a sketch.',
    ...SAMPLINGS.map((sampling) => ({
      args: [sampling.type],
      returns: BIGINT,
      impl: (stored: Uint8Array) => cardinality(sampling, stored),
    })),
  ),
  scalar(
    'intersection_cardinality',
    'About how many distinct values went into both sketches.',
    ...SAMPLINGS.map((sampling) => ({
      args: [sampling.type, sampling.type],
      returns: BIGINT,
      impl: (a: Uint8Array, b: Uint8Array) => intersectionSize(sampling, [a, b]),
    })),
  ),
  scalar(
    'jaccard_index',
    'About what share of the values of either sketch are in both.',
    ...SAMPLINGS.map(({ type, hashes }) => ({
      args: [type, type],
      returns: DOUBLE,
      impl: (a: Uint8Array, b: Uint8Array) => jaccardIndex(hashes(a), hashes(b)),
    })),
  ),
  scalar('hash_counts', 'Map of the hashes that a digest has kept to how often each came.', {
    args: [SET_DIGEST],
    returns: mapOf(BIGINT, SMALLINT),
    impl(stored: Uint8Array) {
      const { hashes, counts } = readSetDigest(stored)
      return hashes.map((hash, i) => [exact(hash), counts[i]])
    },
  }),
  scalar('merge_khll', 'Union of the sketches.', {
    args: [arrayOf(K_HYPER_LOG_LOG)],
    returns: K_HYPER_LOG_LOG,
    nullable: true,
    impl: mergeAll,
  }),
  scalar('reidentification_potential', 'The share of the values that came with at most so many identifiers.', {
    args: [K_HYPER_LOG_LOG, BIGINT],
    returns: DOUBLE,
    impl(stored: Uint8Array, threshold: Exact) {
      const counts = identifierCounts(stored)
      return counts.filter((count) => count <= threshold).length / counts.length
    },
  }),
  scalar(
    'uniqueness_distribution',
    'Map of numbers of identifiers, up to a limit, to the share of the values that came with so many.',
    ...[[], [BIGINT]].map((size) => ({
      args: [K_HYPER_LOG_LOG, ...size],
      returns: mapOf(BIGINT, DOUBLE),
      impl: uniquenessDistribution,
    })),
  ),
]
