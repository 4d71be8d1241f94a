import { SqlError } from '../../src/errors/index.js'
import * as types from '../../src/types/index.js'
import type { RowField, Type } from '../../src/types/index.js'

const MAX_VARCHAR_LENGTH = 65535
const MAX_CHAR_LENGTH = 255
const MAX_DEPTH = 100
export const MAX_TIMESTAMP_PRECISION = 9

/** Where two names mean one type, the first is the one that is written. */
const SIMPLE_TYPES = new Map<string, Type>([
  ['boolean', types.BOOLEAN],
  ['tinyint', types.TINYINT],
  ['smallint', types.SMALLINT],
  ['int', types.INTEGER],
  ['integer', types.INTEGER],
  ['bigint', types.BIGINT],
  ['float', types.REAL],
  ['double', types.DOUBLE],
  ['string', types.VARCHAR],
  ['binary', types.VARBINARY],
  ['date', types.DATE],
])

/** Undefined for a type that is malformed or has no counterpart, such as a union. */
export function parseHiveType(text: string, timestampPrecision: number): Type | undefined {
  // A field's name is all that comes before its colon: crawlers put spaces and signs into them.
  const tokens = text.toLowerCase().match(/`[^`]*`|[<>(),:]|[^<>(),:`\s](?:[^<>(),:`]*[^<>(),:`\s])?/g) ?? []
  let next = 0
  const skip = (token: string) => tokens[next] === token && ++next > 0

  function list<T>(open: string, close: string, item: () => T | undefined): T[] | undefined {
    if (!skip(open)) return undefined
    const items: T[] = []
    do {
      const parsed = item()
      if (parsed === undefined) return undefined
      items.push(parsed)
    } while (skip(','))
    return skip(close) ? items : undefined
  }

  const numbers = () => list('(', ')', () => (/^\d+$/.test(tokens[next]) ? Number(tokens[next++]) : undefined))

  function field(depth: number): RowField | undefined {
    const name = tokens[next++]?.replaceAll('`', '')
    const fieldType = skip(':') ? type(depth) : undefined
    return fieldType && { name, type: fieldType }
  }

  function type(depth: number): Type | undefined {
    if (depth > MAX_DEPTH) return undefined
    const name = tokens[next++]
    switch (name) {
      case 'timestamp': {
        const precision = tokens[next] === '(' ? numbers()?.[0] : timestampPrecision
        return precision !== undefined && precision <= MAX_TIMESTAMP_PRECISION ? types.timestamp(precision) : undefined
      }
      case 'decimal': {
        const [precision, scale = 0] = tokens[next] === '(' ? (numbers() ?? [0]) : [10]
        const isValid = precision >= 1 && precision <= types.MAX_DECIMAL_PRECISION && scale <= precision
        return isValid ? types.decimal(precision, scale) : undefined
      }
      case 'varchar':
      case 'char': {
        const length = numbers()?.[0]
        return length ? types[name](length) : undefined
      }
      case 'array':
      case 'map': {
        const parts = list('<', '>', () => type(depth + 1))
        if (name === 'array') return parts?.length === 1 ? types.arrayOf(parts[0]) : undefined
        return parts?.length === 2 ? types.mapOf(parts[0], parts[1]) : undefined
      }
      case 'struct': {
        const fields = list('<', '>', () => field(depth + 1))
        return fields && types.rowOf(fields)
      }
      default:
        return SIMPLE_TYPES.get(name)
    }
  }

  const parsed = type(0)
  return next === tokens.length ? parsed : undefined
}

/** Fails for a type that Hive has no name for. Hive itself gives a timestamp no precision. */
export function formatHiveType(type: Type, { withPrecision = false } = {}, depth = 0): string {
  const unsupported = (rule?: string) =>
    new SqlError('NOT_SUPPORTED', `Unsupported Hive type: ${types.typeName(type)}${rule ? `. ${rule}` : ''}`)
  const format = (child: Type) => formatHiveType(child, { withPrecision }, depth + 1)
  if (depth > MAX_DEPTH) throw unsupported(`It is nested more than ${MAX_DEPTH} deep`)
  switch (type.kind) {
    case 'varchar':
    case 'char': {
      if (type.length === undefined) return 'string'
      const limit = type.kind === 'char' ? MAX_CHAR_LENGTH : MAX_VARCHAR_LENGTH
      if (type.length < 1 || type.length > limit) throw unsupported(`The length must be from 1 to ${limit}`)
      return types.typeName(type)
    }
    case 'decimal':
      return types.typeName(type)
    case 'timestamp':
      return withPrecision ? `timestamp(${type.precision})` : 'timestamp'
    case 'array':
    case 'map':
      return `${type.kind}<${types.childTypes(type).map(format).join(',')}>`
    case 'row':
      if (!type.fields.every(({ name }) => name && /^[\p{L}\p{N}_$.]+(?: [\p{L}\p{N}_$.]+)*$/u.test(name))) {
        throw unsupported('Each field needs a name of letters, digits and underscores')
      }
      if (new Set(type.fields.map(({ name }) => name!.toLowerCase())).size < type.fields.length) {
        throw unsupported('Each field needs a name of its own')
      }
      return `struct<${type.fields.map((field) => `${field.name}:${format(field.type)}`).join(',')}>`
    default:
      for (const [name, simple] of SIMPLE_TYPES) if (simple.kind === type.kind) return name
      throw unsupported()
  }
}
