import { ZONE_BITS } from '../types/index.js'

/** A whole number: a `number` whenever it is a safe integer and a `bigint` only beyond, so that `===` compares. */
export type Exact = number | bigint

/**
 * One SQL value as JavaScript holds it, for literals, metadata and plain functions. Rows in flight are never held so.
 *
 * Booleans are `boolean`, other exact types `Exact` in the units that `Physical` lists, real and double `number`,
 * text and JSON `string`, and other bytes `Uint8Array`. Arrays and rows are arrays; a map is an array of `[key, value]` pairs.
 */
export type SqlValue = null | boolean | number | bigint | string | Uint8Array | readonly SqlValue[]

/** A value with a time zone, with the zone's key set to 0: what comparisons see of it. */
export function withoutZone(value: Exact): Exact {
  const keys = 2 ** ZONE_BITS - 1
  return typeof value === 'number' ? value - (value & keys) : exact(value & ~BigInt(keys))
}

export function exact(value: bigint): Exact {
  const narrow = Number(value)
  return Number.isSafeInteger(narrow) ? narrow : value
}
