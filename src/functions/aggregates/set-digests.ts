import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, DOUBLE, K_HYPER_LOG_LOG, SET_DIGEST, VARCHAR } from '../../types/index.js'
import type { Word64 } from '../binary/word64.js'
import { COMPARABLE } from '../overloads.js'
import { murmurHash, murmurLong, xxHash } from '../sketches/hashes.js'
import { addHash, mergeSketch } from '../sketches/hyperloglog.js'
import {
  addIdentifier,
  addKHyperLogLog,
  mergeSketches,
  SKETCHED_HASHES,
  writeKHyperLogLog,
} from '../sketches/k-hyperloglog.js'
import {
  addCounts,
  countHash,
  mergeCounts,
  readSetDigest,
  SET_DIGEST_PRECISION,
  writeSetDigest,
} from '../sketches/set-digest.js'
import { buffered, fromBuffer, viewOf } from './buffers.js'
import { aggregate, type StateBuffer } from './declare.js'

const SET_DIGEST_OF_ROWS = [
  buffered('counted hashes', {
    add: (g, state, [value]) => g.run(g.call(countHash, state, murmurHash(g, value), js`1`)),
    merge: mergeCounts,
  }),
  buffered('sketch of a set', {
    add: (g, state, [value]) => g.run(g.call(addHash, state, js`${SET_DIGEST_PRECISION}`, murmurHash(g, value))),
    merge: mergeSketch,
  }),
]

const addSketchOf = (state: StateBuffer, stored: Uint8Array) => mergeSketch(state, readSetDigest(stored).sketch)

const UNION_OF_SET_DIGESTS = [
  buffered('union of counted hashes', {
    add: (g, state, [digest]) => g.run(g.call(addCounts, state, g.call(readSetDigest, viewOf(digest)))),
    merge: mergeCounts,
  }),
  buffered('union of sketches of sets', {
    add: (g, state, [digest]) => g.run(g.call(addSketchOf, state, viewOf(digest))),
    merge: mergeSketch,
  }),
]

const rehash = ({ high, low }: Word64) => murmurLong(high, low)

/** Presto first makes a bigint of an identifier that is text. */
const identifierHash = (g: Emitter, identifier: Value): Code<Word64> =>
  identifier.form === 'bytes' ? g.call(rehash, xxHash(g, identifier)) : murmurHash(g, identifier)

const slotFor = SKETCHED_HASHES.slotFor.bind(SKETCHED_HASHES)

const SKETCHES_OF_ROWS = buffered('sketched hashes', {
  add(g, state, [value, identifier]) {
    const slot = g.constant(g.call(slotFor, state, murmurHash(g, value)))
    g.when(js`${slot} >= 0`, () => g.run(g.call(addIdentifier, state, slot, identifierHash(g, identifier))))
  },
  merge: mergeSketches,
})

const UNION_OF_SKETCHES = buffered('union of sketched hashes', {
  add: (g, state, [sketch]) => g.run(g.call(addKHyperLogLog, state, viewOf(sketch))),
  merge: mergeSketches,
})

const AS_SET_DIGEST = { returns: SET_DIGEST, finish: fromBuffer(() => writeSetDigest) }
const AS_K_HYPER_LOG_LOG = { returns: K_HYPER_LOG_LOG, finish: fromBuffer(() => writeKHyperLogLog) }

export const SET_DIGEST_AGGREGATES = [
  aggregate('make_set_digest', 'Digest of the set of the values.', {
    ...AS_SET_DIGEST,
    args: [COMPARABLE],
    accumulators: SET_DIGEST_OF_ROWS,
  }),
  aggregate('merge_set_digest', 'Union of the digests.', {
    ...AS_SET_DIGEST,
    args: [SET_DIGEST],
    accumulators: UNION_OF_SET_DIGESTS,
  }),
  aggregate(
    'khyperloglog_agg',
    'Sketch of the values, and of the identifiers that come with each.',
    ...[BIGINT, DOUBLE, VARCHAR].flatMap((value) =>
      [BIGINT, VARCHAR].map((identifier) => ({
        ...AS_K_HYPER_LOG_LOG,
        args: [value, identifier],
        accumulators: [SKETCHES_OF_ROWS],
      })),
    ),
  ),
  aggregate('merge', 'Union of the sketches.', {
    ...AS_K_HYPER_LOG_LOG,
    args: [K_HYPER_LOG_LOG],
    accumulators: [UNION_OF_SKETCHES],
  }),
]
