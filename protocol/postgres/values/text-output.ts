import { isSketch, VARBINARY, type Type } from '../../../src/types/index.js'
import {
  formatOffset,
  formatPostgresDate,
  formatPostgresFloat,
  formatPostgresMillis,
  formatPostgresMonths,
  formatPostgresOffset,
  formatPostgresTimestamp,
  formatValue,
  type ByteBuffer,
  type TimeZone,
} from '../../../src/values/index.js'
import { code, columnOf, exactFormat, isNull, type Format } from '../../encoding/format.js'
import { CLOSE_BRACE, jsonFormat, listFormat, OPEN_BRACE, type JsonStyle } from '../../encoding/json.js'
import { decimalFormat, floatFormat, type FloatStyle } from '../../encoding/numbers.js'
import { Escapes, spelledFormat, stringFormat, varbinaryFormat } from '../../encoding/strings.js'
import { clockFormat, dateFormat, type ClockType } from '../../encoding/times.js'
import { TIME_PRECISION } from './types.js'

/** Values as PostgreSQL prints them with its default settings, in a session whose time zone is `zone`. */
export function textFormat(type: Type, zone: TimeZone): Format {
  if (isSketch(type)) return textFormat(VARBINARY, zone)
  switch (type.kind) {
    case 'unknown':
    case 'boolean':
      return exactFormat((out, value) => out.appendText(value === 0 ? 'f' : 't'))
    case 'tinyint':
    case 'smallint':
    case 'integer':
    case 'bigint':
      return decimalFormat(0)
    case 'decimal':
      return decimalFormat(type.scale)
    case 'real':
    case 'double':
      return floatFormat(type.kind, FLOATS)
    case 'varchar':
    case 'char':
    case 'json':
      return stringFormat(type)
    case 'varbinary':
      return varbinaryFormat('hex', '\\x')
    case 'uuid':
    case 'ipaddress':
    case 'ipprefix':
    case 'Geometry':
      return spelledFormat((bytes) => formatValue(type, bytes))
    case 'date':
      return dateFormat(formatPostgresDate)
    case 'time':
    case 'time with time zone':
    case 'timestamp':
    case 'timestamp with time zone':
      return timeFormat(type, zone, formatPostgresOffset)
    case 'interval year to month':
      return exactFormat((out, months) => out.appendText(formatPostgresMonths(months as number)))
    case 'interval day to second':
      return exactFormat((out, millis) => out.appendText(formatPostgresMillis(millis)))
    case 'array':
      return arrayFormat(type.element, zone)
    case 'map':
    case 'row':
      return jsonFormat(type, toJson(zone))
    case 'function':
      throw new TypeError('A lambda is no value')
  }
}

const FLOATS: FloatStyle = { fractionDigits: 0, spell: formatPostgresFloat }

function timeFormat(type: ClockType, sessionZone: TimeZone, spellOffset: (offset: number) => string): Format {
  return clockFormat(type, {
    precision: Math.min(type.precision, TIME_PRECISION),
    trimsZeros: true,
    zone: type.kind === 'timestamp with time zone' ? sessionZone : undefined,
    suffix: (_, offset) => spellOffset(offset),
    spell: formatPostgresTimestamp,
  })
}

/** As `to_json` writes them. */
const toJson = (zone: TimeZone): JsonStyle => ({
  quotesDecimals: false,
  quotesJson: false,
  fieldName: (type, index) => type.fields[index].name ?? `f${index + 1}`,
  text(type) {
    if (type.kind === 'varbinary' || isSketch(type)) return varbinaryFormat('hex', '\\\\x')
    if (type.kind !== 'timestamp' && type.kind !== 'timestamp with time zone') return textFormat(type, zone)
    return withTimeMarker(timeFormat(type, zone, formatOffset))
  },
})

function withTimeMarker(format: Format): Format {
  return (vector) => {
    const write = format(vector)
    return (out, row) => {
      const start = out.length
      write(out, row)
      out.bytes[out.bytes.indexOf(code(' '), start)] = code('T')
    }
  }
}

const ELEMENT_ESCAPES = new Escapes((character) => character.replace(/["\\]/, '\\$&'))
const NEEDS_QUOTES = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number('"\\{}, \t\n\r\v\f'.includes(String.fromCharCode(byte))),
)
const NULL_WORD = [...'null'].map(code)
const LOWER_CASE = 0x20

function needsQuotes({ bytes, length }: ByteBuffer, start: number): boolean {
  for (let i = start; i < length; i++) if (NEEDS_QUOTES[bytes[i]]) return true
  if (length - start !== NULL_WORD.length) return length === start
  return NULL_WORD.every((letter, i) => (bytes[start + i] | LOWER_CASE) === letter)
}

function arrayFormat(element: Type, zone: TimeZone): Format {
  const format = textFormat(element, zone)
  const holdsLeaves = element.kind !== 'array'
  return listFormat(OPEN_BRACE, CLOSE_BRACE, ({ children }) => {
    const elements = columnOf(children[0], format)
    return (out, i) => {
      if (isNull(elements, i)) return out.appendText('NULL')
      const start = out.length
      elements.write(out, i)
      if (holdsLeaves && needsQuotes(out, start)) ELEMENT_ESCAPES.rewrite(out, start, true)
    }
  })
}
