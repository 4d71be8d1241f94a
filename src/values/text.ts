import { SqlError } from '../errors/index.js'
import { bitsOfType, isSketch, typeName, type Type } from '../types/index.js'
import { encodeText } from './bytes.js'
import { padChar, toChar, truncateText } from './code-points.js'
import { geometryToText } from './geometry.js'
import { formatIpAddress, formatIpPrefix, parseIpAddress, parseIpPrefix } from './ip.js'
import { canonicalJson } from './json.js'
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
  formatTimeOfDay,
  formatZonedTime,
  formatZonedTimestamp,
  parseTime,
  parseTimestamp,
  parseZonedTime,
  parseZonedTimestamp,
} from './time-text.js'
import { zoneNamed } from './time-zone.js'
import { formatUuid, parseUuid } from './uuid.js'
import type { Exact, SqlValue } from './value.js'

/** Presto's text of a value. Varbinary, NULL and nested values look as its command line shows them. */
export function formatValue(type: Type, value: SqlValue): string {
  if (value === null) return 'NULL'
  if (type.kind === 'varbinary' || isSketch(type)) {
    return Array.from(value as Uint8Array, (byte) => byte.toString(16).padStart(2, '0')).join(' ')
  }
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
    case 'date':
      return formatDate(value as number)
    case 'timestamp':
      return formatTimestamp(value as Exact, type.precision)
    case 'timestamp with time zone':
      return formatZonedTimestamp(value as Exact, type.precision)
    case 'time':
      return formatTimeOfDay(value as Exact, type.precision)
    case 'time with time zone':
      return formatZonedTime(value as Exact, type.precision)
    case 'uuid':
      return formatUuid(value as Uint8Array)
    case 'ipaddress':
      return formatIpAddress(value as Uint8Array)
    case 'ipprefix':
      return formatIpPrefix(value as Uint8Array)
    case 'Geometry':
      return geometryToText(value as Uint8Array)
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

/** A cast from varchar. `timeZone` is for a type with a zone whose text names none. */
export function parseValue(type: Type, text: string, timeZone?: string): SqlValue {
  const value = tryParseValue(type, text, timeZone)
  if (value === undefined) throw unparsable(type, text)
  return value
}

export function unparsable(type: Type, text: string): SqlError {
  return new SqlError('INVALID_CAST_ARGUMENT', `Cannot cast '${text}' to ${typeName(type)}`)
}

/** Undefined where `parseValue` fails, for readers that take bad text as NULL. */
export function tryParseValue(type: Type, text: string, timeZone = 'UTC'): SqlValue | undefined {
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
    case 'timestamp with time zone':
      return parseZonedTimestamp(text, type.precision, zoneNamed(timeZone))
    case 'time':
      return parseTime(text, type.precision)
    case 'time with time zone':
      return parseZonedTime(text, type.precision, zoneNamed(timeZone))
    case 'json':
      return canonicalJson(text)
    case 'uuid':
      return parseUuid(text)
    case 'ipaddress':
      return parseIpAddress(text)
    case 'ipprefix':
      return parseIpPrefix(text)
    default:
      return undefined
  }
}

export function parseBoolean(text: string): boolean | undefined {
  if (/^(?:true|t|1)$/i.test(text)) return true
  return /^(?:false|f|0)$/i.test(text) ? false : undefined
}
