import type { Type } from '../../types/index.js'
import { Registry, type FunctionInfo, type Signature } from '../overloads.js'
import { BITWISE_AGGREGATES } from './bitwise.js'
import { CARDINALITY_AGGREGATES } from './cardinality.js'
import { CHECKSUM_AGGREGATES } from './checksum.js'
import { CLASSIFICATION_AGGREGATES } from './classification.js'
import type { AggregateImplementation } from './declare.js'
import { DIFFERENTIAL_ENTROPY } from './differential-entropy.js'
import { EXTREME_AGGREGATES } from './extremes.js'
import { FREQUENCY_AGGREGATES } from './frequent.js'
import { GENERAL_AGGREGATES } from './general.js'
import { LIST_AGGREGATES } from './lists.js'
import { MAP_AGGREGATES } from './maps.js'
import { NOISY_AGGREGATES } from './noisy.js'
import { NUMERIC_HISTOGRAM } from './numeric-histogram.js'
import { PERCENTILE_AGGREGATES } from './percentiles.js'
import { QUANTILE_DIGEST_AGGREGATES } from './quantile-digests.js'
import { REDUCE_AGG } from './reduce.js'
import { SET_DIGEST_AGGREGATES } from './set-digests.js'
import { STATISTICAL_AGGREGATES } from './statistics.js'

export type { Accumulator, AggregateImplementation, AggregateSite, Cell, CellSpec, StateBuffer } from './declare.js'

const registry = new Registry('aggregate', [
  ...GENERAL_AGGREGATES,
  ...EXTREME_AGGREGATES,
  ...LIST_AGGREGATES,
  ...MAP_AGGREGATES,
  ...STATISTICAL_AGGREGATES,
  ...BITWISE_AGGREGATES,
  ...CHECKSUM_AGGREGATES,
  ...CARDINALITY_AGGREGATES,
  ...PERCENTILE_AGGREGATES,
  ...QUANTILE_DIGEST_AGGREGATES,
  ...SET_DIGEST_AGGREGATES,
  ...FREQUENCY_AGGREGATES,
  ...CLASSIFICATION_AGGREGATES,
  ...NOISY_AGGREGATES,
  DIFFERENTIAL_ENTROPY,
  NUMERIC_HISTOGRAM,
  REDUCE_AGG,
])

export const isAggregate = (name: string): boolean => registry.has(name)
export const listAggregates = (): FunctionInfo[] => registry.list()

/** Undefined if no overload takes these types, even after implicit coercion. */
export function resolveAggregate(name: string, args: readonly Type[]): Signature | undefined {
  return registry.resolve(name, args)?.signature
}

export function aggregateImplementation(name: string, args: readonly Type[]): AggregateImplementation {
  return registry.overloadOf(name, args)
}

export const aggregateLambdaParameters = registry.lambdaParameters.bind(registry)
