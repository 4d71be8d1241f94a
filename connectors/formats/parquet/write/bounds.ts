import { compareBytes } from '../../../../src/values/index.js'
import { viewOf } from '../../cursor.js'
import type { SchemaElement, Statistics } from './metadata.js'
import { endOfValue, type PlainValues } from './plain-values.js'

/** The least and the greatest value. With a NaN there are none, as some readers would rule it out by them. */
export function boundsOf(values: PlainValues, element: SchemaElement): Pick<Statistics, 'min_value' | 'max_value'> {
  if (values.count === 0) return {}
  const bytes = values.buffer.view()
  const view = viewOf(bytes)
  const compare = comparatorOf(values, bytes, view)
  let [min, max] = [0, 0]
  for (let at = 0; at < bytes.length; at = endOfValue(view, at, values.size)) {
    const order = compare(at, min)
    if (order < 0) min = at
    else if (Number.isNaN(order)) return {}
    else if (compare(at, max) > 0) max = at
  }
  // The format asks that a bound of zero cover both signs.
  return { min_value: valueAt(element, bytes, min, -0), max_value: valueAt(element, bytes, max, 0) }
}

function comparatorOf({ physical }: PlainValues, bytes: Uint8Array, view: DataView): (a: number, b: number) => number {
  switch (physical) {
    case 'BOOLEAN':
      return (a, b) => bytes[a] - bytes[b]
    case 'INT32':
      return (a, b) => view.getInt32(a, true) - view.getInt32(b, true)
    case 'INT64':
      return (a, b) =>
        view.getInt32(a + 4, true) - view.getInt32(b + 4, true) || view.getUint32(a, true) - view.getUint32(b, true)
    case 'FLOAT':
      return (a, b) => compareFloats(view.getFloat32(a, true), view.getFloat32(b, true))
    case 'DOUBLE':
      return (a, b) => compareFloats(view.getFloat64(a, true), view.getFloat64(b, true))
    case 'BYTE_ARRAY':
      return (a, b) => compareBytes(bytes, a + 4, endOfValue(view, a, 0), bytes, b + 4, endOfValue(view, b, 0))
    default:
      return (a, b) => view.getInt8(a) - view.getInt8(b) || compareBytes(bytes, a + 1, a + 16, bytes, b + 1, b + 16)
  }
}

/** The difference of equal infinities would be NaN. */
const compareFloats = (a: number, b: number) => (a === b ? 0 : a - b)

/** In the form that the library takes. */
function valueAt({ type, converted_type: meaning }: SchemaElement, bytes: Uint8Array, at: number, zero: number) {
  const view = viewOf(bytes)
  switch (type) {
    case 'BOOLEAN':
      return bytes[at] === 1
    case 'INT32':
      return meaning === 'DECIMAL' ? BigInt(view.getInt32(at, true)) : view.getInt32(at, true)
    case 'INT64':
      return view.getBigInt64(at, true)
    case 'FLOAT':
      return view.getFloat32(at, true) || zero
    case 'DOUBLE':
      return view.getFloat64(at, true) || zero
    case 'BYTE_ARRAY':
      return bytes.slice(at + 4, Math.min(endOfValue(view, at, 0), at + 4 + KEPT_BYTES))
    default:
      return (view.getBigInt64(at) << 64n) | view.getBigUint64(at + 8)
  }
}

/** The footer holds this much of a string. One byte more tells the library to round the bound outwards. */
export const BOUND_BYTES = 64
const KEPT_BYTES = BOUND_BYTES + 1
