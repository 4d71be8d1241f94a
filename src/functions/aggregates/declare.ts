import type { Emitter, Value } from '../../codegen/index.js'
import type { Type } from '../../types/index.js'
import type { CallSite } from '../declare.js'
import type { Declaration, Overload } from '../overloads.js'

/**
 * One piece of a group's state. The executor lays it out, spills it and reads it back as a column of its type.
 *
 * | Kind | Starts as | Takes |
 * | --- | --- | --- |
 * | `count` | 0 | `add` of a whole number |
 * | `total` | NULL | `add` of a double, or of an exact value, which it sums in 128 bits |
 * | `value` | NULL | `store` and `load` of any value |
 */
export interface CellSpec {
  readonly kind: 'count' | 'total' | 'value'
  readonly type: Type
}

export interface Cell {
  add(value: Value): void
  store(value: Value): void
  /** An array, map or row comes back as its `scalarKey`. */
  load(): Value
}

/** State, and how rows and other states fold into it. Calls that have the same one and the same arguments share it. */
export interface Accumulator {
  readonly name: string
  cells(args: readonly Type[]): readonly CellSpec[]
  /** Sees only the rows in which no argument is NULL. */
  add(g: Emitter, cells: readonly Cell[], args: readonly Value[]): void
  /** `states` are the cells of another copy of the group. */
  merge(g: Emitter, cells: readonly Cell[], states: readonly Value[]): void
}

export interface AggregateImplementation {
  readonly accumulators: readonly Accumulator[]
  /** Makes the result from the cells of all the accumulators, in order. */
  finish(g: Emitter, states: readonly Value[], site: CallSite): Value
}

export type AggregateOverload = Overload & AggregateImplementation

export function aggregate(
  names: string | readonly string[],
  doc: string,
  ...overloads: AggregateOverload[]
): Declaration<AggregateOverload> {
  return { names: [names].flat(), doc, overloads }
}
