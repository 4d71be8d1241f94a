import { childTypes, holdsText, physicalOf, type Type } from '../types/index.js'
import { ByteBuffer, decodeText, readLimbs, writeLimbs, type Exact, type SqlValue } from '../values/index.js'
import { HEAP } from './allocator.js'
import { narrowest } from './lanes.js'
import { isNullAt, NARROW_BITS, type Batch, type ConstantVector, type FlatVector, type Vector } from './vector.js'

/** Between vectors and JavaScript values: for literals, metadata and tests, not for rows in bulk. */

export function valueAt(vector: Vector, type: Type, row: number): SqlValue {
  if (isNullAt(vector, row)) return null
  switch (vector.kind) {
    case 'constant':
      return valueAt(vector.value, type, 0)
    case 'dictionary':
      return valueAt(vector.dictionary, type, vector.codes[row])
    case 'narrow':
      return type.kind === 'boolean' ? vector.values[row] !== 0 : vector.values[row]
    case 'float':
      return vector.values[row]
    case 'wide':
      return readLimbs(vector.limbs, row * vector.width, vector.width)
    case 'bytes':
      return boxBytes(type, vector.bytes, vector.offsets[row], vector.offsets[row + 1])
    case 'struct':
      return childrenAt(vector.children, childTypes(type), row)
    case 'list': {
      const types = childTypes(type)
      const start = vector.offsets[row]
      return Array.from({ length: vector.offsets[row + 1] - start }, (_, i) =>
        type.kind === 'map'
          ? childrenAt(vector.children, types, start + i)
          : valueAt(vector.children[0], types[0], start + i),
      )
    }
  }
}

function childrenAt(vectors: readonly Vector[], types: readonly Type[], row: number): SqlValue[] {
  return vectors.map((vector, i) => valueAt(vector, types[i], row))
}

export function boxBytes(type: Type, bytes: Uint8Array, start: number, end: number): string | Uint8Array {
  return holdsText(type) ? decodeText(bytes, start, end) : bytes.slice(start, end)
}

export function rowsOf(batch: Batch, types: readonly Type[]): SqlValue[][] {
  return Array.from({ length: batch.length }, (_, row) => childrenAt(batch.columns, types, row))
}

export function vectorOf(type: Type, values: readonly SqlValue[]): FlatVector {
  const { length } = values
  const nulls = values.includes(null) ? Uint8Array.from(values, (value) => (value === null ? 1 : 0)) : undefined
  switch (physicalOf(type)) {
    case 'float':
      return { kind: 'float', length, nulls, values: Float64Array.from(values, Number) }
    case 'exact':
      return exactVectorOf(values, nulls)
    case 'bytes':
      return bytesVectorOf(values as readonly (string | Uint8Array | null)[], nulls)
    case 'nested':
      return nestedVectorOf(type, values as readonly (readonly SqlValue[] | null)[], nulls)
  }
}

function exactVectorOf(values: readonly SqlValue[], nulls: Uint8Array | undefined): FlatVector {
  const numbers = Float64Array.from(values, Number)
  if (numbers.every((value) => Math.abs(value) < 2 ** NARROW_BITS)) return narrowest(numbers, nulls, HEAP)
  const width = values.every((value) => typeof value !== 'bigint' || BigInt.asIntN(64, value) === value) ? 2 : 4
  const limbs = new Int32Array(values.length * width)
  values.forEach((value, row) => writeLimbs((value ?? 0) as Exact, limbs, row * width, width))
  return { kind: 'wide', length: values.length, nulls, limbs, width }
}

function bytesVectorOf(values: readonly (string | Uint8Array | null)[], nulls: Uint8Array | undefined): FlatVector {
  const buffer = new ByteBuffer()
  const offsets = new Int32Array(values.length + 1)
  values.forEach((value, row) => {
    if (typeof value === 'string') buffer.appendText(value)
    else if (value) buffer.append(value, 0, value.length)
    offsets[row + 1] = buffer.length
  })
  return { kind: 'bytes', length: values.length, nulls, offsets, bytes: buffer.view() }
}

function nestedVectorOf(
  type: Type,
  values: readonly (readonly SqlValue[] | null)[],
  nulls: Uint8Array | undefined,
): FlatVector {
  const { length } = values
  const types = childTypes(type)
  if (type.kind === 'row') return { kind: 'struct', length, nulls, children: batchOf(types, values).columns }
  const offsets = new Int32Array(length + 1)
  values.forEach((value, row) => (offsets[row + 1] = offsets[row] + (value?.length ?? 0)))
  const entries = values.flatMap((value) => value ?? [])
  const children =
    type.kind === 'map' ? batchOf(types, entries as (readonly SqlValue[])[]).columns : [vectorOf(types[0], entries)]
  return { kind: 'list', length, nulls, offsets, children }
}

export function batchOf(types: readonly Type[], rows: readonly (readonly SqlValue[] | null)[]): Batch {
  const column = (i: number) => rows.map((row) => (row ? row[i] : null))
  return { length: rows.length, columns: types.map((type, i) => vectorOf(type, column(i))) }
}

export function constantOf(type: Type, value: SqlValue, length: number): ConstantVector {
  return { kind: 'constant', length, value: vectorOf(type, [value]) }
}
