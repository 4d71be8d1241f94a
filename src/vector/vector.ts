/**
 * Columns in typed arrays. A vector does not know its SQL type; `physicalOf` says which kinds a type may come as.
 *
 * A NULL row still holds something harmless (zero, an empty range, code 0), so that loops may read before they test.
 */

interface Rows {
  readonly length: number
  /** A byte a row, 1 for NULL. Absent when no row is NULL. */
  readonly nulls: Uint8Array | undefined
}

/** One bit short of what a double holds, so that the sum of two narrow values is still exact. */
export const NARROW_BITS = 52

export type Lane = Int8Array | Int16Array | Int32Array | Float64Array

/** Exact values with `-(2 ** bits) <= v < 2 ** bits`, where `bits` is a class from `bitsFor`. */
export interface NarrowVector extends Rows {
  readonly kind: 'narrow'
  readonly values: Lane
  readonly bits: number
}

/** Exact values too large for a double: `width` limbs each, in two's complement, the lowest first. */
export interface WideVector extends Rows {
  readonly kind: 'wide'
  readonly limbs: Int32Array
  readonly width: 2 | 4
}

export interface FloatVector extends Rows {
  readonly kind: 'float'
  readonly values: Float64Array
}

/** Row `i` is `bytes` from `offsets[i]` to `offsets[i + 1]`. The first offset need not be 0. */
export interface BytesVector extends Rows {
  readonly kind: 'bytes'
  readonly offsets: Int32Array
  /** A plain `Uint8Array`, never a `Buffer`: loops that see both run slower. */
  readonly bytes: Uint8Array
}

/** Arrays, with one child, or maps, with keys and values. Row `i` is the children's rows between two offsets. */
export interface ListVector extends Rows {
  readonly kind: 'list'
  readonly offsets: Int32Array
  readonly children: readonly Vector[]
}

/** SQL rows: each child is as long as the vector itself. */
export interface StructVector extends Rows {
  readonly kind: 'struct'
  readonly children: readonly Vector[]
}

export type Codes = Uint8Array | Uint16Array | Int32Array

/** Strings by number. The dictionary is never empty and may repeat itself; only this vector's own `nulls` count. */
export interface DictionaryVector extends Rows {
  readonly kind: 'dictionary'
  readonly codes: Codes
  readonly dictionary: BytesVector
}

/** Every row is the first row of `value`. */
export interface ConstantVector {
  readonly kind: 'constant'
  readonly length: number
  readonly value: FlatVector
}

export type FlatVector = NarrowVector | WideVector | FloatVector | BytesVector | ListVector | StructVector
export type Vector = FlatVector | DictionaryVector | ConstantVector

export interface Batch {
  readonly length: number
  readonly columns: readonly Vector[]
}

export function isNullAt(vector: Vector, row: number): boolean {
  return vector.kind === 'constant' ? isNullAt(vector.value, 0) : vector.nulls?.[row] === 1
}
