import {
  arrayOf,
  char,
  childTypes,
  decimal,
  isInteger,
  isSketch,
  mapOf,
  MAX_DECIMAL_PRECISION,
  rowOf,
  sameType,
  varchar,
  type DecimalType,
  type RowField,
  type RowType,
  type Type,
} from './type.js'

export const MAX_CHAR_LENGTH = 65536

/** Each converts implicitly to those after it. */
const NUMERIC_KINDS: readonly Type['kind'][] = ['tinyint', 'smallint', 'integer', 'bigint', 'decimal', 'real', 'double']

const INTEGER_DECIMALS: Partial<Record<Type['kind'], DecimalType>> = {
  tinyint: decimal(3, 0),
  smallint: decimal(5, 0),
  integer: decimal(10, 0),
  bigint: decimal(19, 0),
}

export const isNumeric = (type: Type): boolean => NUMERIC_KINDS.includes(type.kind)

/** A decimal itself, or the narrowest decimal that holds an integer type. */
export function asDecimal(type: Type): DecimalType | undefined {
  return type.kind === 'decimal' ? type : INTEGER_DECIMALS[type.kind]
}

/** The narrowest type to which both convert implicitly. */
export function commonSuperType(a: Type, b: Type): Type | undefined {
  if (a === b || b.kind === 'unknown') return a
  if (a.kind === 'unknown') return b
  if (isNumeric(a) && isNumeric(b)) return commonNumeric(a, b)
  return commonInOrder(a, b) ?? (a.kind === b.kind ? undefined : commonInOrder(b, a))
}

function commonNumeric(a: Type, b: Type): Type {
  const [x, y] = [asDecimal(a), asDecimal(b)]
  if (!x || !y || (isInteger(a) && isInteger(b))) {
    return NUMERIC_KINDS.indexOf(a.kind) < NUMERIC_KINDS.indexOf(b.kind) ? b : a
  }
  // Past 38 digits the scale is kept, so a large value fails when it is cast.
  const scale = Math.max(x.scale, y.scale)
  const wholeDigits = Math.max(x.precision - x.scale, y.precision - y.scale)
  return decimal(Math.min(MAX_DECIMAL_PRECISION, wholeDigits + scale), scale)
}

/** For when `b` is of the same kind as `a`, or of the kind to which `a` converts. */
function commonInOrder(a: Type, b: Type): Type | undefined {
  switch (b.kind) {
    case 'varchar':
      if (a.kind !== 'varchar') return undefined
      return varchar(a.length === undefined || b.length === undefined ? undefined : Math.max(a.length, b.length))
    case 'char':
      if (a.kind !== 'char' && a.kind !== 'varchar') return undefined
      return char(Math.min(MAX_CHAR_LENGTH, Math.max(a.length ?? Infinity, b.length)))
    case 'time':
    case 'timestamp':
    case 'time with time zone':
    case 'timestamp with time zone':
      if (a.kind === 'date') return b.kind.startsWith('timestamp') ? b : undefined
      if (!('precision' in a) || (b.kind !== a.kind && b.kind !== `${a.kind} with time zone`)) return undefined
      return { kind: b.kind, precision: Math.max(a.precision, b.precision) }
    case 'array': {
      const element = a.kind === 'array' ? commonSuperType(a.element, b.element) : undefined
      return element && arrayOf(element)
    }
    case 'map': {
      if (a.kind !== 'map') return undefined
      const [key, value] = [commonSuperType(a.key, b.key), commonSuperType(a.value, b.value)]
      return key && value && mapOf(key, value)
    }
    case 'row':
      return a.kind === 'row' ? commonRow(a, b) : undefined
    default:
      return a.kind === b.kind && sameType(a, b) ? b : undefined
  }
}

function commonRow(a: RowType, b: RowType): Type | undefined {
  if (a.fields.length !== b.fields.length) return undefined
  const fields: RowField[] = []
  for (const [i, { name, type: own }] of a.fields.entries()) {
    const type = commonSuperType(own, b.fields[i].type)
    if (!type) return undefined
    fields.push(name !== undefined && name === b.fields[i].name ? { name, type } : { type })
  }
  return rowOf(fields)
}

/** Whether `from` converts to `to` without a CAST. The names of a row's fields do not matter. */
export function canCoerce(from: Type, to: Type): boolean {
  if (from === to || from.kind === 'unknown') return true
  const [sources, targets] = [childTypes(from), childTypes(to)]
  if (sources.length > 0) {
    return (
      from.kind === to.kind && sources.length === targets.length && sources.every((s, i) => canCoerce(s, targets[i]))
    )
  }
  const common = commonSuperType(from, to)
  return common !== undefined && sameType(common, to)
}

/** Whether `=`, GROUP BY and joins take the type. */
export function isComparable(type: Type): boolean {
  return !isSketch(type) && type.kind !== 'Geometry' && type.kind !== 'function' && childTypes(type).every(isComparable)
}

/** Whether `<` and ORDER BY take the type. */
export function isOrderable(type: Type): boolean {
  return type.kind !== 'map' && type.kind !== 'json' && isComparable(type) && childTypes(type).every(isOrderable)
}
