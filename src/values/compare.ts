import { childTypes, isZoned, type Type } from '../types/index.js'
import { compareBytes } from './bytes.js'
import { compareText, padChar } from './code-points.js'
import { withoutZone, type Exact, type SqlValue } from './value.js'

type Parts = readonly SqlValue[]

/**
 * The order of ORDER BY, as a negative number, zero or a positive one. NaN comes after every number and NULL after
 * everything, so zero means that the values are not distinct. Maps, which SQL does not order, go by their sorted entries.
 */
export function compareValues(type: Type, a: SqlValue, b: SqlValue): number {
  if (a === b) return 0
  if (a === null || b === null) return a === null ? 1 : -1
  if (a instanceof Uint8Array && b instanceof Uint8Array) return compareBytes(a, 0, a.length, b, 0, b.length)
  if (isZoned(type)) [a, b] = [withoutZone(a as Exact), withoutZone(b as Exact)]
  switch (type.kind) {
    case 'varchar':
    case 'json':
      return compareText(a as string, b as string)
    case 'char':
      return compareText(padChar(a as string, type.length), padChar(b as string, type.length))
    case 'array':
      return compareParts(a as Parts, b as Parts, () => type.element)
    case 'row':
      return compareParts(a as Parts, b as Parts, (i) => type.fields[i].type)
    case 'map': {
      const types = childTypes(type)
      const flat = (map: SqlValue) => sortedEntries(type.key, map).flat()
      return compareParts(flat(a), flat(b), (i) => types[i % 2])
    }
    default:
      return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b))
  }
}

function compareParts(a: Parts, b: Parts, typeAt: (index: number) => Type): number {
  for (let i = 0; i < Math.min(a.length, b.length); i++) {
    const order = compareValues(typeAt(i), a[i], b[i])
    if (order !== 0) return order
  }
  return a.length - b.length
}

/** A map's `[key, value]` pairs in the order of their keys. */
export function sortedEntries(keyType: Type, map: SqlValue): Parts[] {
  return (map as readonly Parts[]).toSorted((a, b) => compareValues(keyType, a[0], b[0]))
}
