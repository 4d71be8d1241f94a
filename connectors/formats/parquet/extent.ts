import { isUtf8 } from 'node:buffer'
import type { Extent } from '../../../src/spi/index.js'
import { compareValues, type SqlValue } from '../../../src/values/index.js'
import { HEAP, valueAt } from '../../../src/vector/index.js'
import { Cursor, viewOf } from '../cursor.js'
import { Fault } from '../fault.js'
import type { LeafField } from './fields.js'
import type { RowGroup } from './footer.js'
import type { Primitive } from './primitive.js'
import { decoderFor } from './values/index.js'

/** What the statistics of a top-level column prove, in its declared type. Whatever might lie is left out. */
export function extentOf(field: LeafField, { rows, statistics }: RowGroup, createdBy: string | undefined): Extent {
  const { nulls, min, max, isSignedOrder } = statistics[field.chunk]
  const isOrdered =
    min && max && isOrderSound(field.primitive, isSignedOrder, Buffer.compare(min, max) === 0, createdBy)
  return {
    mayHaveNulls: field.position.defined > 0 && nulls !== 0,
    mayHaveValues: nulls !== rows || min !== undefined,
    bounds: isOrdered ? convertBounds(field, min, max) : undefined,
  }
}

function isOrderSound({ physical, meaning }: Primitive, isSigned: boolean, isSingle: boolean, createdBy = ''): boolean {
  const isBinary = physical.endsWith('BYTE_ARRAY')
  if ((isBinary || physical === 'INT96') && mayGarbleBinaryBounds(createdBy)) return false
  if (isSingle) return true
  if (physical === 'INT96') return false
  // Until Arrow 4, which changed the writer's name, negative decimals were misordered (PARQUET-1655).
  if (isBinary && meaning === 'decimal' && createdBy.startsWith('parquet-cpp version')) return false
  return !isSigned || !(isBinary || meaning === 'unsigned')
}

/** Before 1.8.0, parquet-mr kept its bounds in buffers that it went on to reuse (PARQUET-251). */
function mayGarbleBinaryBounds(createdBy: string): boolean {
  if (!/^parquet-mr(\s|$)/.test(createdBy)) return createdBy === ''
  const [, major, minor] = /version (\d+)\.(\d+)/.exec(createdBy)?.map(Number) ?? []
  return !(major > 1 || (major === 1 && minor >= 8))
}

/** Rounding and truncating keep the order, so the bounds of converted values are the converted bounds. */
function convertBounds(field: LeafField, minBytes: Uint8Array, maxBytes: Uint8Array): Extent['bounds'] {
  const { type } = field
  // Dropping the padding of a char(n) does not keep it; and a bound cut within a character is no string.
  if (type.kind === 'char' || (type.kind === 'varchar' && !(isUtf8(minBytes) && isUtf8(maxBytes)))) return undefined
  const min = convert(field, minBytes)
  const max = convert(field, maxBytes)
  if (min === null || max === null || Number.isNaN(min) || Number.isNaN(max)) return undefined
  return compareValues(type, min, max) <= 0 ? { min, max } : undefined
}

/** Decodes a bound as a page of one value. NULL if it is no value of the declared type. */
function convert({ primitive, type }: LeafField, bound: Uint8Array): SqlValue {
  if (primitive.physical === 'BOOLEAN') return bound.length === 1 ? bound[0] !== 0 : null
  if (primitive.size > 0 && bound.length !== primitive.size) return null
  const decoder = decoderFor(primitive, type)
  try {
    decoder.begin()
    decoder.appendPlain(new Cursor(primitive.size > 0 ? bound : withLength(bound)), 1)
    return valueAt(decoder.finish(1, undefined, HEAP), type, 0)
  } catch (error) {
    if (error instanceof Fault) return null
    throw error
  }
}

function withLength(bytes: Uint8Array): Uint8Array {
  const plain = new Uint8Array(4 + bytes.length)
  viewOf(plain).setInt32(0, bytes.length, true)
  plain.set(bytes, 4)
  return plain
}
