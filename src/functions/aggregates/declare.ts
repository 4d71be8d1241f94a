import type { BytesValue, Code, Emitter, LambdaValue, Value } from '../../codegen/index.js'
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
 * | `value` | NULL | `store` of any value |
 * | `buffer` | empty | any change by ordinary code, through `buffer`. Its type is varbinary. |
 */
export interface CellSpec {
  readonly kind: 'count' | 'total' | 'value' | 'buffer'
  readonly type: Type
}

export interface Cell {
  add(value: Value): void
  store(value: Value): void
  /** Good until the next `buffer` of this cell. */
  buffer(): Code<StateBuffer>
  load(): Value
}

/** A group's bytes: `length` of them, from `start` in `bytes`. Growing moves them, so read those two again after it. */
export interface StateBuffer {
  readonly bytes: Uint8Array
  readonly start: number
  readonly length: number
  /** How long it can get without moving. It doubles, so compacting whenever it is reached costs a constant a row. */
  readonly capacity: number
  /** Keeps the bytes that still fit. New ones are zero. */
  resize(length: number): void
  append(from: Uint8Array, start: number, end: number): void
}

/** Calls share an accumulator, so in `add` and `merge`, `returns` may be that of any of them. */
export interface AggregateSite extends CallSite {
  /** The arguments that are lambdas, which read no column. */
  readonly lambdas: readonly LambdaValue[]
  /** Whether the call has an ORDER BY. Its rows still arrive in any order. */
  readonly isOrdered: boolean
  /** In `add` for such a call: emits the row's sort key, as bytes that compare as the rows are to be ordered. */
  sortKey?(): BytesValue
}

/** State, and how rows and other states fold into it. Calls that have the same one and the same arguments share it. */
export interface Accumulator {
  readonly name: string
  cells(args: readonly Type[]): readonly CellSpec[]
  /** Unless this is set, `add` sees only the rows in which no argument is NULL. */
  readonly acceptsNulls?: boolean
  add(g: Emitter, cells: readonly Cell[], args: readonly Value[], site: AggregateSite): void
  /** `states` are the cells of another copy of the group, whose rows come after this one's. */
  merge(g: Emitter, cells: readonly Cell[], states: readonly Value[], site: AggregateSite): void
}

export interface AggregateImplementation {
  readonly accumulators: readonly Accumulator[]
  /** Makes the result from the cells of all the accumulators, in order. */
  finish(g: Emitter, states: readonly Value[], site: AggregateSite): Value
}

export type AggregateOverload = Overload & AggregateImplementation

export function aggregate(
  names: string | readonly string[],
  doc: string,
  ...overloads: AggregateOverload[]
): Declaration<AggregateOverload> {
  return { names: [names].flat(), doc, overloads }
}

/** A dialect's variant, which is not listed. */
export function hiddenAggregate(name: string, ...overloads: AggregateOverload[]): Declaration<AggregateOverload> {
  return { names: [name], overloads }
}

/** The `finish` of an aggregate whose first cell is its result. */
export const theState: AggregateImplementation['finish'] = (_, [state]) => state
