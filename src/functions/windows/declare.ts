import type { Declaration, Overload } from '../overloads.js'

/** Whole partitions, in order. Each array has an entry for each row, and an end is one past the last row. */
export interface WindowRows {
  readonly length: number
  readonly partitionStart: Int32Array
  readonly partitionEnd: Int32Array
  /** Peers are the rows that the ORDER BY cannot tell apart. */
  readonly peerStart: Int32Array
  readonly peerEnd: Int32Array
}

export interface WindowInput extends WindowRows {
  /** An argument that is a whole number, by its place. */
  number(arg: number): (row: number) => number | null
  /** An empty frame ends at or before its start. */
  frame(): { readonly start: Int32Array; readonly end: Int32Array }
  /** The rows that a function which picks may count: all, or with IGNORE NULLS those whose first argument is not NULL. */
  readonly candidates: Candidates
}

export interface Candidates {
  /** How many come before a row. */
  before(row: number): number
  /** The row of the candidate that has so many before it. */
  at(count: number): number
}

/** What `picks` gives for a row whose result is NULL. */
export const NO_ROW = -1
/** What `picks` gives for a row whose result is its own third argument, or NULL if there is none. */
export const FALLBACK = -2

/** Each makes a function that is called for every row in order. */
export type WindowImplementation =
  | { readonly computes: (input: WindowInput) => (row: number) => number | null }
  /** The result is the first argument at the row that this picks. */
  | { readonly picks: (input: WindowInput) => (row: number) => number }

export type WindowOverload = Overload & WindowImplementation

export function windowFunction(name: string, doc: string, ...overloads: WindowOverload[]): Declaration<WindowOverload> {
  return { names: [name], doc, overloads }
}
