import { arrayOf, BIGINT, DOUBLE, HYPER_LOG_LOG, isSketch } from '../../types/index.js'
import { HeapState } from '../aggregates/heap-state.js'
import type { CastFinder } from '../casts/index.js'
import { scalar, type Scalar } from '../declare.js'
import { estimate } from './estimate.js'
import { emptySketch, mergeSketch, precisionFor, SKETCH_PRECISION } from './hyperloglog.js'
import { QUANTILE_FUNCTIONS } from './quantile-functions.js'
import { SET_FUNCTIONS } from './set-functions.js'
import { fromStored, toStored } from './stored.js'

function mergeAll(sketches: readonly (Uint8Array | null)[]): Uint8Array | null {
  const union = new HeapState()
  for (const sketch of sketches) if (sketch) mergeSketch(union, fromStored(sketch))
  return union.length > 0 ? toStored(union.view()) : null
}

export const SKETCH_FUNCTIONS: readonly Scalar[] = [
  scalar('cardinality', 'About how many distinct values went into a sketch.', {
    args: [HYPER_LOG_LOG],
    returns: BIGINT,
    impl: (sketch: Uint8Array) => Math.min(estimate(fromStored(sketch)), Number.MAX_SAFE_INTEGER),
  }),
  scalar(
    'empty_approx_set',
    'A sketch of no values, with a standard error of at most 1.625% or the one given.',
    { args: [], returns: HYPER_LOG_LOG, impl: () => emptySketch(SKETCH_PRECISION) },
    { args: [DOUBLE], returns: HYPER_LOG_LOG, impl: (error: number) => emptySketch(precisionFor(error)) },
  ),
  scalar('merge_hll', 'Union of the sketches.', {
    args: [arrayOf(HYPER_LOG_LOG)],
    returns: HYPER_LOG_LOG,
    nullable: true,
    impl: mergeAll,
  }),
  ...QUANTILE_FUNCTIONS,
  ...SET_FUNCTIONS,
]

export const sketchCasts: CastFinder = (from, to) => {
  const types = [from, to]
  if (!types.some(isSketch) || !types.some(({ kind }) => kind === 'varbinary')) return undefined
  return (_, value) => ({ ...value, type: to })
}
