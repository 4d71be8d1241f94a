import { js } from '../../codegen/index.js'
import { BIGINT, DOUBLE, HYPER_LOG_LOG, VARCHAR } from '../../types/index.js'
import { COMPARABLE, type Parameter } from '../overloads.js'
import { estimate } from '../sketches/estimate.js'
import { addHash, mergeSketch, precisionFor, SKETCH_PRECISION } from '../sketches/hyperloglog.js'
import { fromStored, toStored } from '../sketches/stored.js'
import { murmurHash, xxHash, type Hasher } from '../sketches/hashes.js'
import { asDouble } from './accumulators.js'
import { buffered, fromBuffer, viewOf } from './buffers.js'
import { aggregate } from './declare.js'

/** A second argument is the standard error to keep within. */
const sketchOf = (name: string, hash: Hasher, usualPrecision: number) =>
  buffered(name, {
    add(g, state, [value, error]) {
      const precision = error ? g.call(precisionFor, asDouble(g, error)) : js`${usualPrecision}`
      g.run(g.call(addHash, state, precision, hash(g, value)))
    },
    merge: mergeSketch,
  })

const FOR_COUNTING = sketchOf('sketch for counting', xxHash, precisionFor(0.023))
const FOR_STORING = sketchOf('sketch for storing', murmurHash, SKETCH_PRECISION)

const UNION = buffered('union of sketches', {
  add: (g, state, [sketch]) => g.run(g.call(mergeSketch, state, g.call(fromStored, viewOf(sketch)))),
  merge: mergeSketch,
})

const asCount = fromBuffer(() => estimate, 0)
const asSketch = fromBuffer(() => toStored)

const withOptionalError = (value: Parameter) => [[value], [value, DOUBLE]]

export const CARDINALITY_AGGREGATES = [
  aggregate(
    'approx_distinct',
    'About how many distinct values there are, with a standard error of at most 2.3% or the one given.',
    ...withOptionalError(COMPARABLE).map((args) => ({
      args,
      returns: BIGINT,
      accumulators: [FOR_COUNTING],
      finish: asCount,
    })),
  ),
  aggregate(
    'approx_set',
    'HyperLogLog sketch of the values, with a standard error of at most 1.625% or the one given.',
    ...[BIGINT, DOUBLE, VARCHAR]
      .flatMap(withOptionalError)
      .map((args) => ({ args, returns: HYPER_LOG_LOG, accumulators: [FOR_STORING], finish: asSketch })),
  ),
  aggregate('merge', 'Union of the sketches.', {
    args: [HYPER_LOG_LOG],
    returns: HYPER_LOG_LOG,
    accumulators: [UNION],
    finish: asSketch,
  }),
]
