import type { Type } from '../../../src/types/index.js'
import {
  absExact,
  dayOfMonth,
  dayOfTimestamp,
  divideExact,
  formatTimeOfDay,
  MILLIS_PER_DAY,
  monthOf,
  remainderExact,
  shortestReal,
  timeOfTimestamp,
  yearOf,
  type ByteBuffer,
  type Exact,
} from '../../../src/values/index.js'
import { code, columnOf, exactFormat, isNull, type Format } from '../../encoding/format.js'
import { CLOSE_BRACE, jsonFormat, listFormat, OPEN_BRACE, type JsonStyle } from '../../encoding/json.js'
import { decimalFormat, floatFormat, type FloatStyle } from '../../encoding/numbers.js'
import { Escapes, stringFormat, varbinaryFormat } from '../../encoding/strings.js'
import { dateFormat, timestampFormat } from '../../encoding/times.js'
import { TIME_PRECISION } from './types.js'

/** Values as PostgreSQL prints them with its default settings. */
export function textFormat(type: Type): Format {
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
      return stringFormat(type)
    case 'varbinary':
      return varbinaryFormat('hex', '\\x')
    case 'date':
      return dateFormat((days) => spellDay(days, ''))
    case 'timestamp': {
      const precision = Math.min(type.precision, TIME_PRECISION)
      return timestampFormat(type.precision, { precision, trimsZeros: true, spell: spellTimestamp })
    }
    case 'interval year to month':
      return exactFormat((out, months) => out.appendText(spellMonths(months as number)))
    case 'interval day to second':
      return exactFormat((out, millis) => out.appendText(spellMillis(millis)))
    case 'array':
      return arrayFormat(type.element)
    case 'map':
    case 'row':
      return jsonFormat(type, TO_JSON)
  }
}

const FLOATS: FloatStyle = {
  fractionDigits: 0,
  spell(exactValue, kind) {
    const value = kind === 'real' ? shortestReal(exactValue) : exactValue
    if (Object.is(value, -0)) return '-0'
    const size = Math.abs(value)
    if (size === 0 || (size >= 1e-4 && size < (kind === 'real' ? 1e6 : 1e15))) return String(value)
    return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&')
  },
}

/** The year before 1 is 1 BC, and the era follows the time. */
function spellDay(days: number, time: string): string {
  const year = yearOf(days)
  const pad = (value: number, digits: number) => String(value).padStart(digits, '0')
  const date = `${pad(year > 0 ? year : 1 - year, 4)}-${pad(monthOf(days), 2)}-${pad(dayOfMonth(days), 2)}`
  return date + time + (year > 0 ? '' : ' BC')
}

function spellTime(ticks: Exact, precision: number): string {
  const time = formatTimeOfDay(ticks, precision)
  return precision === 0 ? time : time.replace(/\.?0*$/, '')
}

function spellTimestamp(ticks: Exact, precision: number): string {
  return spellDay(dayOfTimestamp(ticks, precision), ` ${spellTime(timeOfTimestamp(ticks, precision), precision)}`)
}

const counted = (count: Exact, unit: string) => (count === 0 ? '' : `${count} ${unit}${count === 1 ? '' : 's'}`)
const joinParts = (...parts: string[]) => parts.filter(Boolean).join(' ') || '00:00:00'

const spellMonths = (months: number) => joinParts(counted(Math.trunc(months / 12), 'year'), counted(months % 12, 'mon'))

function spellMillis(millis: Exact): string {
  const time = remainderExact(millis, MILLIS_PER_DAY)
  const clock = time === 0 ? '' : (time < 0 ? '-' : '') + spellTime(absExact(time), 3)
  return joinParts(counted(divideExact(millis, MILLIS_PER_DAY), 'day'), clock)
}

/** As `to_json` writes them. */
const TO_JSON: JsonStyle = {
  quotesDecimals: false,
  fieldName: (type, index) => type.fields[index].name ?? `f${index + 1}`,
  text(type) {
    if (type.kind === 'varbinary') return varbinaryFormat('hex', '\\\\x')
    return type.kind === 'timestamp' ? withTimeMarker(textFormat(type)) : textFormat(type)
  },
}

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

function arrayFormat(element: Type): Format {
  const format = textFormat(element)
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
