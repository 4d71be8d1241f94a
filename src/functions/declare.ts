import type { Emitter, Value } from '../codegen/index.js'
import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'

/** A function as it applies to some argument types. */
export interface Signature {
  /** The declared name, where an alias was asked for. */
  readonly name: string
  /** What each argument must first be cast to. Resolving these types again gives the same signature. */
  readonly args: readonly Type[]
  readonly returns: Type
}

/** One place in a query where a function is called. */
export interface CallSite {
  readonly args: readonly Type[]
  readonly returns: Type
  /** The value of each argument that is a literal, so that a pattern is compiled once. */
  readonly literals: readonly (SqlValue | undefined)[]
}

/** A function or cast, ready for the executor. The registry makes this of a plain function too. */
export interface Implementation {
  /** Unless this is set, a NULL argument gives NULL and `emit` sees only values that are not. */
  readonly acceptsNulls?: boolean
  /** Gives another value each time, so it is neither folded, repeated nor moved. */
  readonly volatile?: boolean
  /** May take long on small arguments, so it is not folded on the main thread. */
  readonly slow?: boolean
  emit(g: Emitter, args: readonly Value[], site: CallSite): Value
}
