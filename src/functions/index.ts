import type { Type } from '../types/index.js'
import type { Implementation, Signature } from './declare.js'

export type { CallSite, Implementation, Signature } from './declare.js'

export interface FunctionInfo {
  readonly name: string
  readonly kind: 'scalar' | 'aggregate'
  readonly args: string
  readonly returns: string
  readonly volatile: boolean
  readonly doc: string
}

/** Undefined if no function has the name. */
export declare function kindOfFunction(name: string): 'scalar' | 'aggregate' | undefined

/** Undefined if no overload takes these types, even after implicit coercion. */
export declare function resolveScalar(name: string, args: readonly Type[]): Signature | undefined
export declare function resolveAggregate(name: string, args: readonly Type[]): Signature | undefined

export declare function scalarImplementation(name: string, args: readonly Type[]): Implementation

/** Undefined if there is no such cast. */
export declare function castImplementation(from: Type, to: Type): Implementation | undefined

/** Every overload that users can call by name, for SHOW FUNCTIONS and for suggestions. */
export declare function listFunctions(): FunctionInfo[]
