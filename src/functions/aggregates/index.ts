import type { Type } from '../../types/index.js'
import { Registry, type FunctionInfo, type Signature } from '../overloads.js'
import type { AggregateImplementation } from './declare.js'
import { GENERAL_AGGREGATES } from './general.js'

export type { Accumulator, AggregateImplementation, AggregateSite, Cell, CellSpec, StateBuffer } from './declare.js'

const registry = new Registry('aggregate', GENERAL_AGGREGATES)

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
