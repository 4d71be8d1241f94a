import type { Parameter } from '../../../src/session/index.js'
import { arrayOf, sameType, type Type } from '../../../src/types/index.js'
import { shiftDigits, type Exact, type SqlValue, type TimeZone } from '../../../src/values/index.js'
import { PgError } from '../errors.js'
import { utf8 } from '../frontend.js'
import { readBinary, splitBinaryArray } from './binary-input.js'
import { decimalWith, type Elements, type TypedValue } from './input.js'
import { readText, splitTextArray } from './text-input.js'
import { leafOf, oidOf, parameterTypeOf } from './types.js'

/** Each element becomes an object on the thread that serves every client. */
const MAX_ARRAY_BYTES = 4 << 20

/** A value from Bind, for a parameter that was declared or inferred to have this type. */
export function readParameter(described: Type, bytes: Buffer | null, binary: boolean, zone: TimeZone): Parameter {
  // The client knows only the OID, so a value need not fit the length or the scale that was inferred.
  const type = parameterTypeOf(oidOf(described))
  if (bytes === null) return { type: described, value: null }
  if (!type) return { value: utf8(bytes) }
  if (type.kind !== 'array') return binary ? readBinary(type, bytes, zone) : readText(type, utf8(bytes), zone)
  if (bytes.length > MAX_ARRAY_BYTES) throw new PgError('54000', `An array parameter may have ${MAX_ARRAY_BYTES} bytes`)
  const leaf = leafOf(type)
  return binary
    ? readArray(splitBinaryArray(bytes), leaf, (element) => readBinary(leaf, element, zone))
    : readArray(splitTextArray(utf8(bytes)), leaf, (element) => readText(leaf, element, zone))
}

function readArray<Leaf>(elements: Elements<Leaf>, leaf: Type, read: (element: Leaf) => TypedValue): TypedValue {
  const items = elements.map((element) => {
    if (element === null) return undefined
    return Array.isArray(element) ? readArray(element, leaf, read) : read(element as Leaf)
  })
  const types = items.flatMap((item) => item?.type ?? [])
  const type = types.length > 0 ? types.reduce(commonType) : leaf
  return { type: arrayOf(type), value: items.map((item) => (item ? widen(item.value, item.type, type) : null)) }
}

function commonType(a: Type, b: Type): Type {
  if (a.kind === 'array' && b.kind === 'array') return arrayOf(commonType(a.element, b.element))
  if (a.kind === 'decimal' && b.kind === 'decimal') {
    return decimalWith(Math.max(a.precision - a.scale, b.precision - b.scale), Math.max(a.scale, b.scale))
  }
  if (sameType(a, b)) return a
  throw new PgError('22P02', 'The elements of an array parameter must be of one type')
}

function widen(value: SqlValue, from: Type, to: Type): SqlValue {
  if (value === null) return null
  if (from.kind === 'decimal' && to.kind === 'decimal') return shiftDigits(value as Exact, to.scale - from.scale)
  if (from.kind !== 'array' || to.kind !== 'array') return value
  return (value as readonly SqlValue[]).map((element) => widen(element, from.element, to.element))
}
