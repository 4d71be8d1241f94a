import type { Type } from '../../../../src/types/index.js'
import { ByteBuffer, copyBytes, LIMB } from '../../../../src/values/index.js'
import type { BytesVector, NarrowVector, Vector, WideVector } from '../../../../src/vector/index.js'
import { viewOf } from '../../cursor.js'
import type { ParquetType } from './metadata.js'
import { isStorableAsIs, writeTimestamps } from './timestamps.js'

const SIZES = {
  BOOLEAN: 1,
  INT32: 4,
  FLOAT: 4,
  INT64: 8,
  DOUBLE: 8,
  INT96: 12,
  FIXED_LEN_BYTE_ARRAY: 16,
  BYTE_ARRAY: 0,
}

/** Values end to end in the PLAIN encoding, except that a boolean takes a whole byte. */
export class PlainValues {
  readonly buffer = new ByteBuffer(0)
  /** Bytes a value, or 0 where each starts with its length. */
  readonly size: number
  count = 0

  constructor(
    readonly physical: ParquetType,
    private readonly type?: Type,
  ) {
    this.size = SIZES[physical]
  }

  append(vector: Vector, rows: Int32Array): void {
    if (vector.kind === 'constant') return this.append(vector.value, new Int32Array(rows.length))
    if (vector.kind === 'dictionary') {
      const { codes, dictionary } = vector
      const entries = new Int32Array(rows.length)
      for (let i = 0; i < rows.length; i++) entries[i] = codes[rows[i]]
      return this.append(dictionary, entries)
    }
    this.count += rows.length
    if (vector.kind === 'bytes') return this.appendStrings(vector, rows)
    const view = this.extend(rows.length * this.size)
    const { type } = this
    if (type?.kind === 'timestamp' && !isStorableAsIs(vector, type)) writeTimestamps(vector, type, rows, view)
    else if (vector.kind === 'narrow') writeNarrow(vector, rows, this.size, view)
    else if (vector.kind === 'wide') writeWide(vector, rows, this.size, view)
    else if (vector.kind === 'float') writeFloats(vector.values, rows, this.size, view)
    else throw new Error(`A ${vector.kind} vector is no leaf`)
  }

  /** Adds a value as it lies in another's bytes. */
  appendEncoded(bytes: Uint8Array, start: number, end: number): void {
    this.buffer.append(bytes, start, end)
    this.count++
  }

  private appendStrings({ offsets, bytes: source }: BytesVector, rows: Int32Array): void {
    let total = 4 * rows.length
    for (let i = 0; i < rows.length; i++) total += offsets[rows[i] + 1] - offsets[rows[i]]
    const view = this.extend(total)
    const { bytes } = this.buffer
    const base = this.buffer.length - total
    for (let i = 0, at = 0; i < rows.length; i++) {
      const start = offsets[rows[i]]
      const end = offsets[rows[i] + 1]
      view.setInt32(at, end - start, true)
      copyBytes(source, start, end, bytes, base + at + 4)
      at += 4 + end - start
    }
  }

  private extend(length: number): DataView {
    const { buffer } = this
    buffer.reserve(length)
    return viewOf(buffer.bytes.subarray(buffer.length, (buffer.length += length)))
  }
}

/** Where the value that starts at `at` ends. */
export const endOfValue = (view: DataView, at: number, size: number): number =>
  at + (size || 4 + view.getInt32(at, true))

/** Sixteen bytes are a decimal, and unlike the others big-endian. */
function writeNarrow({ values }: NarrowVector, rows: Int32Array, size: number, view: DataView): void {
  if (size === 1) for (let i = 0; i < rows.length; i++) view.setInt8(i, values[rows[i]])
  else if (size === 4) for (let i = 0; i < rows.length; i++) view.setInt32(4 * i, values[rows[i]], true)
  else {
    for (let i = 0; i < rows.length; i++) {
      const high = Math.floor(values[rows[i]] / LIMB)
      writeLong(view, i, size, values[rows[i]] | 0, high, high >> 31, high >> 31)
    }
  }
}

function writeWide({ limbs, width }: WideVector, rows: Int32Array, size: number, view: DataView): void {
  for (let i = 0; i < rows.length; i++) {
    const at = rows[i] * width
    const sign = limbs[at + 1] >> 31
    if (size === 4) view.setInt32(4 * i, limbs[at], true)
    else if (width === 2) writeLong(view, i, size, limbs[at], limbs[at + 1], sign, sign)
    else writeLong(view, i, size, limbs[at], limbs[at + 1], limbs[at + 2], limbs[at + 3])
  }
}

function writeLong(view: DataView, index: number, size: number, l0: number, l1: number, l2: number, l3: number): void {
  const at = index * size
  if (size === 8) {
    view.setInt32(at, l0, true)
    view.setInt32(at + 4, l1, true)
  } else {
    view.setInt32(at, l3)
    view.setInt32(at + 4, l2)
    view.setInt32(at + 8, l1)
    view.setInt32(at + 12, l0)
  }
}

function writeFloats(values: Float64Array, rows: Int32Array, size: number, view: DataView): void {
  if (size === 4) for (let i = 0; i < rows.length; i++) view.setFloat32(4 * i, values[rows[i]], true)
  else for (let i = 0; i < rows.length; i++) view.setFloat64(8 * i, values[rows[i]], true)
}
