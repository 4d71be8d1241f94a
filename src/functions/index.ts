import type { Type } from '../types/index.js'
import { aggregateLambdaParameters, isAggregate, listAggregates } from './aggregates/index.js'
import { BINARY_FUNCTIONS } from './binary/index.js'
import { COLLECTION_FUNCTIONS } from './collections/index.js'
import { DATETIME_FUNCTIONS } from './datetime/index.js'
import { GEOMETRY_FUNCTIONS } from './geometry/index.js'
import { JSON_FUNCTIONS } from './json/index.js'
import { MATH_FUNCTIONS } from './math/index.js'
import { NETWORK_FUNCTIONS } from './network/index.js'
import { SKETCH_FUNCTIONS } from './sketches/index.js'
import { STRING_FUNCTIONS } from './strings/index.js'
import { findCast } from './casts/index.js'
import { COMPARISONS } from './comparison.js'
import { implementationOf, type Implementation } from './declare.js'
import { Registry, type FunctionInfo, type Signature } from './overloads.js'
import { POSTGRES_VARIANTS } from './postgres.js'
import { POSTGRES_FUNCTIONS } from './postgres/index.js'
import { PRESTO_VARIANTS } from './presto.js'
import { isWindowFunction, listWindowFunctions } from './windows/index.js'

export * from './aggregates/index.js'
export type { CallSite, Implementation } from './declare.js'
export type { FunctionInfo, Signature } from './overloads.js'
export * from './windows/index.js'

/** A function named `presto x` or `postgres x` is what that dialect means by `x`, for the arguments that it takes. */
const SCALARS = new Registry('scalar', [
  ...MATH_FUNCTIONS,
  ...STRING_FUNCTIONS,
  ...COMPARISONS,
  ...DATETIME_FUNCTIONS,
  ...COLLECTION_FUNCTIONS,
  ...BINARY_FUNCTIONS,
  ...JSON_FUNCTIONS,
  ...NETWORK_FUNCTIONS,
  ...GEOMETRY_FUNCTIONS,
  ...SKETCH_FUNCTIONS,
  ...POSTGRES_VARIANTS,
  ...POSTGRES_FUNCTIONS,
  ...PRESTO_VARIANTS,
])

/** Undefined if no function has the name. */
export function kindOfFunction(name: string): FunctionInfo['kind'] | undefined {
  if (SCALARS.has(name)) return 'scalar'
  return isAggregate(name) ? 'aggregate' : isWindowFunction(name) ? 'window' : undefined
}

/**
 * The types of the variables of the lambda at `position`, so that its body can be analyzed. A lambda that has been
 * analyzed is given as its `FunctionType`, and one that has not as its number of variables. Undefined if nothing fits.
 */
export function lambdaParameters(
  name: string,
  args: readonly (Type | number)[],
  position: number,
): readonly Type[] | undefined {
  return SCALARS.lambdaParameters(name, args, position) ?? aggregateLambdaParameters(name, args, position)
}

/** Undefined if no overload takes these types, even after implicit coercion. */
export function resolveScalar(name: string, args: readonly Type[]): Signature | undefined {
  return SCALARS.resolve(name, args)?.signature
}

export function scalarImplementation(name: string, args: readonly Type[]): Implementation {
  return implementationOf(SCALARS.overloadOf(name, args))
}

/** Undefined if there is no such cast. */
export function castImplementation(from: Type, to: Type): Implementation | undefined {
  const cast = findCast(from, to)
  return cast && { emit: (g, [value]) => cast(g, value, from, to) }
}

/** Every overload that users can call by name, for SHOW FUNCTIONS and for suggestions. */
export function listFunctions(): FunctionInfo[] {
  return [...SCALARS.list(), ...listAggregates(), ...listWindowFunctions()]
}
