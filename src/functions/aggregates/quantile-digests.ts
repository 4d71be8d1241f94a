import { js } from '../../codegen/index.js'
import {
  BIGINT,
  DOUBLE,
  PRESTO_T_DIGEST,
  Q_DIGEST_VALUES,
  qDigestOf,
  TRINO_T_DIGEST,
  type Type,
} from '../../types/index.js'
import { checkArgument } from '../numeric.js'
import { qDigestFrom, readQDigest, valueOf, writeQDigest } from '../sketches/q-digest.js'
import {
  addTDigest,
  CLUSTERS,
  finishTDigest,
  LEAST_COMPRESSION,
  MOST_COMPRESSION,
  PRESTO_FORMAT,
  TRINO_FORMAT,
  USUAL_COMPRESSION,
  type TDigestFormat,
} from '../sketches/t-digest.js'
import { asDouble } from './accumulators.js'
import { buffered, fromBuffer, viewOf } from './buffers.js'
import { aggregate, hiddenAggregate, type AggregateOverload, type StateBuffer } from './declare.js'
import { PICKING } from './digests.js'
import { addPoint, mergePoints, pointsOf, sizeOf } from './points.js'

const USUAL_ACCURACY = 0.01

const checkWeight = (weight: number) =>
  checkArgument(weight >= 1 && weight < Infinity, 'weight must be >= 1 and finite')

function addToClusters(state: StateBuffer, value: number, weight: number, compression: number): void {
  checkArgument(Number.isFinite(value), 'value must be finite')
  checkWeight(weight)
  checkArgument(
    compression > 0 && compression <= MOST_COMPRESSION,
    'Compression factor must be positive, and at most 1000',
  )
  addPoint(state, CLUSTERS, Math.max(compression, LEAST_COMPRESSION), value, weight)
}

const mergeClusters = (state: StateBuffer, other: Uint8Array) => mergePoints(state, other, CLUSTERS)

const T_DIGEST_OF_ROWS = buffered('t-digest', {
  add(g, state, args) {
    const [value, weight = js`1`, compression = js`${USUAL_COMPRESSION}`] = args.map((arg) => asDouble(g, arg))
    g.run(g.call(addToClusters, state, value, weight, compression))
  },
  merge: mergeClusters,
})

function tDigestOverloads(type: Type, format: TDigestFormat, forms: readonly Type[][]) {
  const result = { returns: type, finish: fromBuffer(() => (state) => format.write(finishTDigest(state))) }
  const union = buffered('union of t-digests', {
    add: (g, state, [digest]) => g.run(g.call(addTDigest, state, g.call(format.read, viewOf(digest)))),
    merge: mergeClusters,
  })
  return {
    ofRows: forms.map((args): AggregateOverload => ({ ...result, args, accumulators: [T_DIGEST_OF_ROWS] })),
    union: { ...result, args: [type], accumulators: [union] },
  }
}

const TRINO = tDigestOverloads(TRINO_T_DIGEST, TRINO_FORMAT, [[DOUBLE], [DOUBLE, DOUBLE]])
const PRESTO = tDigestOverloads(PRESTO_T_DIGEST, PRESTO_FORMAT, [[DOUBLE], [DOUBLE, BIGINT], [DOUBLE, BIGINT, DOUBLE]])

function addToPicked(state: StateBuffer, value: number, weight: number, accuracy: number): void {
  checkWeight(weight)
  checkArgument(accuracy > 0 && accuracy < 1, 'Percentile accuracy must be exclusively between 0 and 1')
  addPoint(state, PICKING, accuracy, value, weight)
}

const mergePicked = (state: StateBuffer, other: Uint8Array) => mergePoints(state, other, PICKING)

const Q_DIGEST_OF_ROWS = buffered('q-digest', {
  add(g, state, args) {
    const [value, weight = js`1`, accuracy = g.bind(USUAL_ACCURACY)] = args.map((arg) => asDouble(g, arg))
    g.run(g.call(addToPicked, state, value, weight, accuracy))
  },
  merge: mergePicked,
})

function qDigestOverloads(type: Type) {
  const write = (state: Uint8Array) => {
    const points = PICKING.summarize(pointsOf(state), sizeOf(state))
    return writeQDigest(qDigestFrom(type, points, sizeOf(state)))
  }
  const addDigest = (state: StateBuffer, stored: Uint8Array) => {
    const { keys, weights, accuracy } = readQDigest(stored)
    keys.forEach((key, i) => addPoint(state, PICKING, accuracy, Number(valueOf(type, key)), weights[i]))
  }
  const union = buffered('union of q-digests', {
    add: (g, state, [digest]) => g.run(g.call(addDigest, state, viewOf(digest))),
    merge: mergePicked,
  })
  const result = { returns: qDigestOf(type), finish: fromBuffer(() => write) }
  const forms = [[type], [type, BIGINT], [type, BIGINT, DOUBLE]]
  return {
    ofRows: forms.map((args): AggregateOverload => ({ ...result, args, accumulators: [Q_DIGEST_OF_ROWS] })),
    union: { ...result, args: [result.returns], accumulators: [union] },
  }
}

const Q_DIGESTS = Q_DIGEST_VALUES.map(qDigestOverloads)

export const QUANTILE_DIGEST_AGGREGATES = [
  aggregate('tdigest_agg', 'T-digest of the values, which may have weights.', ...TRINO.ofRows),
  hiddenAggregate('presto tdigest_agg', ...PRESTO.ofRows),
  aggregate(
    'qdigest_agg',
    'Quantile digest of the values, which may have weights.',
    ...Q_DIGESTS.flatMap(({ ofRows }) => ofRows),
  ),
  aggregate('merge', 'Union of the sketches.', ...[TRINO, PRESTO, ...Q_DIGESTS].map(({ union }) => union)),
]
