import { SqlError } from '../errors/index.js'
import { copyBytes, writeLimbs } from '../values/index.js'
import type { Allocator, ArrayClass } from './allocator.js'
import { codesFor, laneFor } from './lanes.js'
import type { Batch, BytesVector, Codes, DictionaryVector, FlatVector, Lane, Vector, WideVector } from './vector.js'

/** Slicing, gathering and joining vectors, whatever their type. */

/** Rows `from` to `to`, sharing the vector's memory. */
export function slice<V extends Vector>(vector: V, from: number, to: number): V {
  if (from === 0 && to === vector.length) return vector
  const length = to - from
  if (vector.kind === 'constant') return { ...vector, length }
  const nulls = vector.nulls?.subarray(from, to)
  switch (vector.kind) {
    case 'narrow':
    case 'float':
      return { ...vector, length, nulls, values: vector.values.subarray(from, to) }
    case 'wide':
      return { ...vector, length, nulls, limbs: vector.limbs.subarray(from * vector.width, to * vector.width) }
    case 'bytes':
    case 'list':
      return { ...vector, length, nulls, offsets: vector.offsets.subarray(from, to + 1) }
    case 'struct':
      return { ...vector, length, nulls, children: vector.children.map((child) => slice(child, from, to)) }
    case 'dictionary':
      return { ...vector, length, nulls, codes: vector.codes.subarray(from, to) }
  }
}

export function sliceBatch(batch: Batch, from: number, to: number): Batch {
  return { length: to - from, columns: batch.columns.map((column) => slice(column, from, to)) }
}

/** A copy of the given rows, in the given order. */
export function take(vector: Vector, rows: Int32Array, memory: Allocator): Vector {
  const { length } = rows
  if (vector.kind === 'constant') return { ...vector, length }
  const nulls = vector.nulls && gather(vector.nulls, rows, memory)
  switch (vector.kind) {
    case 'narrow':
      return { ...vector, length, nulls, values: gather(vector.values, rows, memory) }
    case 'float':
      return { ...vector, length, nulls, values: gather(vector.values, rows, memory) }
    case 'dictionary':
      return { ...vector, length, nulls, codes: gather(vector.codes, rows, memory) }
    case 'struct':
      return { ...vector, length, nulls, children: vector.children.map((child) => take(child, rows, memory)) }
    case 'wide': {
      const { width, limbs: source } = vector
      const limbs = memory.allocate(Int32Array, length * width)
      for (let i = 0; i < length; i++)
        for (let l = 0; l < width; l++) limbs[i * width + l] = source[rows[i] * width + l]
      return { ...vector, length, nulls, limbs }
    }
    case 'bytes': {
      const offsets = gatherOffsets(vector.offsets, rows, memory)
      const bytes = memory.allocate(Uint8Array, offsets[length])
      const { bytes: source, offsets: starts } = vector
      for (let i = 0; i < length; i++) copyBytes(source, starts[rows[i]], starts[rows[i] + 1], bytes, offsets[i])
      return { kind: 'bytes', length, nulls, offsets, bytes }
    }
    case 'list': {
      const offsets = gatherOffsets(vector.offsets, rows, memory)
      const entries = memory.allocate(Int32Array, offsets[length])
      for (let i = 0; i < length; i++) {
        for (let at = offsets[i], entry = vector.offsets[rows[i]]; at < offsets[i + 1];) entries[at++] = entry++
      }
      const children = vector.children.map((child) => take(child, entries, memory))
      return { kind: 'list', length, nulls, offsets, children }
    }
  }
}

export function takeBatch(batch: Batch, rows: Int32Array, memory: Allocator): Batch {
  return { length: rows.length, columns: batch.columns.map((column) => take(column, rows, memory)) }
}

function gather<A extends Lane | Codes>(source: A, rows: Int32Array, memory: Allocator): A {
  const target = memory.allocate(source.constructor as ArrayClass<A>, rows.length)
  // The loops are alike on purpose: V8 compiles each for the arrays that it has met, and gives up past four kinds.
  if (source instanceof Int32Array) for (let i = 0; i < rows.length; i++) target[i] = source[rows[i]]
  else if (source instanceof Float64Array) for (let i = 0; i < rows.length; i++) target[i] = source[rows[i]]
  else for (let i = 0; i < rows.length; i++) target[i] = source[rows[i]]
  return target
}

function gatherOffsets(source: Int32Array, rows: Int32Array, memory: Allocator): Int32Array {
  const offsets = memory.allocate(Int32Array, rows.length + 1)
  let end = (offsets[0] = 0)
  for (let i = 0; i < rows.length; i++) offsets[i + 1] = end += source[rows[i] + 1] - source[rows[i]]
  checkOffset(end)
  return offsets
}

function checkOffset(end: number): void {
  if (end >= 2 ** 31) throw new SqlError('EXCEEDED_LOCAL_MEMORY_LIMIT', 'One column of a batch exceeds 2GB')
}

/** Spells out a constant or a dictionary. The children of a nested vector stay as they are. */
export function flatten(vector: Vector, memory: Allocator): FlatVector {
  if (vector.kind !== 'constant' && vector.kind !== 'dictionary') return vector
  const rows = memory.allocate(Int32Array, vector.length)
  if (vector.kind === 'constant') return take(vector.value, rows.fill(0), memory) as FlatVector
  rows.set(vector.codes)
  return { ...(take(vector.dictionary, rows, memory) as BytesVector), nulls: vector.nulls }
}

/** A copy of one or more vectors of one type, end to end, in the widest of their lanes. */
export function concat(vectors: readonly Vector[], memory: Allocator): Vector {
  if (vectors.every((vector) => vector.kind === 'dictionary')) return concatDictionaries(vectors, memory)
  const parts = vectors.map((vector) => flatten(vector, memory))
  const length = totalLength(parts)
  const nulls = concatNulls(parts, memory)
  const joined = <A extends Lane>(lane: ArrayClass<A>, arrays: readonly Lane[]) => {
    const target = memory.allocate(lane, length)
    arrays.reduce((at, array) => (target.set(array, at), at + array.length), 0)
    return target
  }
  if (parts.every((part) => part.kind === 'narrow')) {
    const bits = parts.reduce((most, part) => Math.max(most, part.bits), 0)
    const arrays = parts.map((part) => part.values)
    return { kind: 'narrow', length, nulls, bits, values: joined(laneFor(bits), arrays) }
  }
  if (parts.every((part) => part.kind === 'float')) {
    const arrays = parts.map((part) => part.values)
    return { kind: 'float', length, nulls, values: joined(Float64Array, arrays) }
  }
  if (parts.every((part) => part.kind === 'bytes')) {
    const offsets = concatOffsets(parts, memory)
    const bytes = memory.allocate(Uint8Array, offsets[length])
    let row = 0
    for (const part of parts) {
      copyBytes(part.bytes, part.offsets[0], part.offsets[part.length], bytes, offsets[row])
      row += part.length
    }
    return { kind: 'bytes', length, nulls, offsets, bytes }
  }
  if (parts.every((part) => part.kind === 'list')) {
    const entries = parts.map(({ children, offsets, length }) =>
      children.map((c) => slice(c, offsets[0], offsets[length])),
    )
    return { kind: 'list', length, nulls, offsets: concatOffsets(parts, memory), children: concatEach(entries, memory) }
  }
  if (parts.every((part) => part.kind === 'struct')) {
    const fields = parts.map((part) => part.children)
    return { kind: 'struct', length, nulls, children: concatEach(fields, memory) }
  }
  return concatWide(parts, nulls, memory)
}

export function concatBatches(batches: readonly Batch[], memory: Allocator): Batch {
  const columns = batches.map((batch) => batch.columns)
  return { length: totalLength(batches), columns: concatEach(columns, memory) }
}

function concatEach(groups: readonly (readonly Vector[])[], memory: Allocator): Vector[] {
  const column = (i: number) => groups.map((group) => group[i])
  return groups[0].map((_, i) => concat(column(i), memory))
}

export function totalLength(parts: readonly { readonly length: number }[]): number {
  return parts.reduce((sum, part) => sum + part.length, 0)
}

function concatNulls(parts: readonly (FlatVector | DictionaryVector)[], memory: Allocator): Uint8Array | undefined {
  if (!parts.some((part) => part.nulls)) return undefined
  const nulls = memory.allocate(Uint8Array, totalLength(parts)).fill(0)
  parts.reduce((at, part) => (part.nulls && nulls.set(part.nulls, at), at + part.length), 0)
  return nulls
}

function concatOffsets(parts: readonly Pick<BytesVector, 'length' | 'offsets'>[], memory: Allocator): Int32Array {
  const offsets = memory.allocate(Int32Array, totalLength(parts) + 1)
  let row = (offsets[0] = 0)
  for (const { length, offsets: source } of parts) {
    const shift = offsets[row] - source[0]
    checkOffset(source[length] + shift)
    for (let i = 1; i <= length; i++) offsets[++row] = source[i] + shift
  }
  return offsets
}

function concatWide(parts: readonly FlatVector[], nulls: Uint8Array | undefined, memory: Allocator): WideVector {
  const length = totalLength(parts)
  const width = parts.some((part) => part.kind === 'wide' && part.width === 4) ? 4 : 2
  const limbs = memory.allocate(Int32Array, length * width)
  let at = 0
  for (const part of parts) {
    for (let row = 0; row < part.length; row++, at += width) {
      if (part.kind === 'narrow') writeLimbs(part.values[row], limbs, at, width)
      else if (part.kind === 'wide') {
        for (let l = 0; l < width; l++) {
          limbs[at + l] = l < part.width ? part.limbs[row * part.width + l] : limbs[at + 1] >> 31
        }
      }
    }
  }
  return { kind: 'wide', length, nulls, limbs, width }
}

function concatDictionaries(parts: readonly DictionaryVector[], memory: Allocator): DictionaryVector {
  const dictionaries = parts.map((part) => part.dictionary)
  const dictionary = concat(dictionaries, memory) as BytesVector
  const length = totalLength(parts)
  const codes = memory.allocate(codesFor(dictionary.length), length)
  let row = 0
  let shift = 0
  for (const part of parts) {
    const source = part.codes
    for (let i = 0; i < part.length; i++) codes[row++] = source[i] + shift
    shift += part.dictionary.length
  }
  return { kind: 'dictionary', length, nulls: concatNulls(parts, memory), codes, dictionary }
}

/** About how many bytes the vectors would take if every dictionary and constant in them were spelled out. */
export function flatSize(vectors: readonly Vector[]): number {
  return vectors.reduce((sum, vector) => sum + flatSizeOf(vector), 0)
}

function flatSizeOf(vector: Vector): number {
  const { length } = vector
  switch (vector.kind) {
    case 'constant':
      return length * flatSizeOf(slice(vector.value, 0, 1))
    case 'dictionary':
      return (length * flatSizeOf(vector.dictionary)) / vector.dictionary.length
    case 'narrow':
    case 'float':
      return length * vector.values.BYTES_PER_ELEMENT
    case 'wide':
      return 4 * length * vector.width
    case 'struct':
      return flatSize(vector.children)
  }
  const [start, end] = [vector.offsets[0], vector.offsets[length]]
  return (
    4 * length +
    (vector.kind === 'bytes' ? end - start : flatSize(vector.children.map((child) => slice(child, start, end))))
  )
}

/** How many rows, at most `most`, stay within `budget` bytes if `rows` of them take `bytes`. It is at least one. */
export function rowsWithin(budget: number, most: number, rows: number, bytes: number): number {
  return Math.max(1, Math.min(most, Math.floor((budget * rows) / (bytes + 1))))
}

export function countingFrom(first: number, length: number, memory: Allocator): Int32Array {
  const numbers = memory.allocate(Int32Array, length)
  for (let i = 0; i < length; i++) numbers[i] = first + i
  return numbers
}
