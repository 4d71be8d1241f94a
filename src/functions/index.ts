import type { Type } from '../types/index.js'
import { listAggregates } from './aggregates/index.js'
import { ARITHMETIC } from './arithmetic.js'
import { findCast } from './casts.js'
import { COLLECTIONS } from './collections.js'
import { COMPARISONS } from './comparison.js'
import { DATETIME_FIELDS } from './datetime-fields.js'
import { DATETIME_UNITS } from './datetime-units.js'
import { implementationOf, type Implementation } from './declare.js'
import { LIKE } from './like.js'
import { MATH } from './math.js'
import { Registry, type FunctionInfo, type Signature } from './overloads.js'
import { POSTGRES_VARIANTS } from './postgres.js'
import { PRESTO_VARIANTS } from './presto.js'
import { ROUNDING } from './rounding.js'
import { STRINGS } from './strings.js'

export * from './aggregates/index.js'
export type { CallSite, Implementation } from './declare.js'
export type { FunctionInfo, Signature } from './overloads.js'

const SCALARS = new Registry('scalar', [
  ...ARITHMETIC,
  ...COLLECTIONS,
  ...COMPARISONS,
  ...DATETIME_FIELDS,
  ...DATETIME_UNITS,
  LIKE,
  ...MATH,
  ...ROUNDING,
  ...STRINGS,
  ...POSTGRES_VARIANTS,
  ...PRESTO_VARIANTS,
])

const AGGREGATE_NAMES = new Set(listAggregates().map(({ name }) => name))

/** Undefined if no function has the name. */
export function kindOfFunction(name: string): 'scalar' | 'aggregate' | undefined {
  return SCALARS.has(name) ? 'scalar' : AGGREGATE_NAMES.has(name) ? 'aggregate' : undefined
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
  return [...SCALARS.list(), ...listAggregates()]
}
