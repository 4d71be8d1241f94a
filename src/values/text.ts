import { SqlError } from '../errors/index.js'
import { bitsOfType, typeName, type Type } from '../types/index.js'
import { encodeText } from './bytes.js'
import { padChar, toChar, truncateText } from './code-points.js'
import {
  formatDecimal,
  formatDouble,
  formatReal,
  parseDecimal,
  parseDouble,
  parseInteger,
  parseReal,
} from './number-text.js'
import {
  formatDate,
  formatDaySecondInterval,
  formatTimestamp,
  formatYearMonthInterval,
  parseDate,
  parseTimestamp,
} from './time-text.js'
import type { Exact, SqlValue } from './value.js'

/** Presto's text of a value. Varbinary, NULL and nested values look as its command line shows them. */
export function formatValue(type: Type, value: SqlValue): string {
  if (value === null) return 'NULL'
  const parts = value as readonly SqlValue[]
  switch (type.kind) {
    case 'decimal':
      return formatDecimal(value as Exact, type.scale)
    case 'real':
      return formatReal(value as number)
    case 'double':
      return formatDouble(value as number)
    case 'char':
      return padChar(value as string, type.length)
    case 'varbinary':
      return Array.from(value as Uint8Array, (byte) => byte.toString(16).padStart(2, '0')).join(' ')
    case 'date':
      return formatDate(value as number)
    case 'timestamp':
      return formatTimestamp(value as Exact, type.precision)
    case 'interval year to month':
      return formatYearMonthInterval(value as number)
    case 'interval day to second':
      return formatDaySecondInterval(value as Exact)
    case 'array':
      return `[${parts.map((element) => formatValue(type.element, element)).join(', ')}]`
    case 'map': {
      const entries = value as readonly (readonly SqlValue[])[]
      return `{${entries.map(([k, v]) => `${formatValue(type.key, k)}=${formatValue(type.value, v)}`).join(', ')}}`
    }
    case 'row':
      return `{${type.fields.map((field, i) => formatValue(field.type, parts[i])).join(', ')}}`
    default:
      return String(value)
  }
}

/** A cast from varchar. */
export function parseValue(type: Type, text: string): SqlValue {
  const value = tryParseValue(type, text)
  if (value === undefined) throw unparsable(type, text)
  return value
}

export function unparsable(type: Type, text: string): SqlError {
  return new SqlError('INVALID_CAST_ARGUMENT', `Cannot cast '${text}' to ${typeName(type)}`)
}

/** Undefined where `parseValue` fails, for readers that take bad text as NULL. */
export function tryParseValue(type: Type, text: string): SqlValue | undefined {
  switch (type.kind) {
    case 'boolean':
      return parseBoolean(text)
    case 'tinyint':
    case 'smallint':
    case 'integer':
    case 'bigint':
      return parseInteger(text, bitsOfType(type))
    case 'decimal':
      return parseDecimal(text, type.precision, type.scale)
    case 'real':
      return parseReal(text)
    case 'double':
      return parseDouble(text)
    case 'varchar':
      return truncateText(text, type.length ?? Infinity)
    case 'char':
      return toChar(text, type.length)
    case 'varbinary':
      return encodeText(text)
    case 'date':
      return parseDate(text)
    case 'timestamp':
      return parseTimestamp(text, type.precision)
    default:
      return undefined
  }
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(?:true|t|1)$/i.test(text)) return true
  return /^(?:false|f|0)$/i.test(text) ? false : undefined
}
