import { isInteger, isZoned, type Type } from '../../../src/types/index.js'
import {
  MILLIS_PER_DAY,
  parseDate,
  readTime,
  ticksInUtc,
  tryParseValue,
  zoned,
  type Exact,
  type SqlValue,
  type TimeZone,
} from '../../../src/values/index.js'
import { PgError } from '../errors.js'
import { intervalOf, MAX_DIMENSIONS, numericOf, type Elements, type TypedValue } from './input.js'
import { pgTypeOf } from './types.js'

/** A parameter's text, in the spellings that PostgreSQL takes and drivers use. */
export function readText(type: Type, text: string, zone: TimeZone): TypedValue {
  const result = tryRead(type, text, zone)
  if (result) return result
  const { name } = pgTypeOf(type)
  if (isInteger(type) && /^\s*[+-]?\d+\s*$/.test(text)) {
    throw new PgError('22003', `value "${text}" is out of range for type ${name}`)
  }
  const isTemporal = /date|time|interval/.test(name)
  throw new PgError(isTemporal ? '22007' : '22P02', `invalid input syntax for type ${name}: "${text}"`)
}

function tryRead(type: Type, text: string, zone: TimeZone): TypedValue | undefined {
  if (type.kind === 'decimal') return numericOf(text.trim())
  if (type.kind === 'interval day to second') return parseInterval(text)
  const value = parse(type, text, zone)
  return value === undefined ? undefined : { type, value }
}

function parse(type: Type, text: string, zone: TimeZone): SqlValue | undefined {
  const trimmed = text.trim()
  switch (type.kind) {
    case 'varchar':
      return text
    case 'varbinary':
      return parseBytea(text)
    case 'boolean':
      if (/^(t|true|y|yes|on|1)$/i.test(trimmed)) return true
      return /^(f|false|n|no|off|0)$/i.test(trimmed) ? false : undefined
    case 'real':
    case 'double':
      return tryParseValue(type, trimmed.replace(/inf(inity)?$/i, 'Infinity').replace(/^nan$/i, 'NaN'))
    case 'date':
      // Drivers add a time or a zone, which PostgreSQL ignores.
      return parseDate(withoutEra(trimmed).replace(/[ T][\d+-].*/, ''))
    case 'timestamp':
    case 'timestamp with time zone': {
      const value = tryParseValue(type, withoutEra(trimmed).replace(/(?<=\d)T(?=\d)/, ' '), zone.name)
      // PostgreSQL keeps only the instant, whose fields are then those of the session's zone.
      return value === undefined || !isZoned(type) ? value : zoned(ticksInUtc(value as Exact), zone.key)
    }
    case 'time':
      return readTime(trimmed, type.precision)?.local
    default:
      return tryParseValue(type, trimmed, zone.name)
  }
}

/** The engine counts 1 BC as the year 0. */
function withoutEra(text: string): string {
  return text.replace(/^(\d+)(-.*) BC$/, (_, year, rest) => `-${String(year - 1).padStart(4, '0')}${rest}`)
}

function parseBytea(text: string): Uint8Array | undefined {
  if (text.startsWith('\\x')) {
    const bytes = Buffer.from(text.slice(2), 'hex')
    return 2 * bytes.length === text.length - 2 ? new Uint8Array(bytes) : undefined
  }
  const escape = /\\(\\|[0-3][0-7]{2})/g
  const escaped = Buffer.from(text).toString('latin1')
  if (escaped.replace(escape, '').includes('\\')) return undefined
  const raw = escaped.replace(escape, (_, octal) => (octal === '\\' ? octal : String.fromCharCode(parseInt(octal, 8))))
  return new Uint8Array(Buffer.from(raw, 'latin1'))
}

const INTERVAL_UNITS: readonly [name: RegExp, months: number, millis: number][] = [
  [/^years?$/, 12, 0],
  [/^mon(th)?s?$/, 1, 0],
  [/^weeks?$/, 0, 7 * MILLIS_PER_DAY],
  [/^days?$/, 0, MILLIS_PER_DAY],
  [/^hours?$/, 0, 3_600_000],
  [/^min(ute)?s?$/, 0, 60_000],
  [/^sec(ond)?s?$/, 0, 1000],
  [/^milliseconds?$/, 0, 1],
  [/^microseconds?$/, 0, 0.001],
]

/** Amounts with units, and a clock: `1 year 2 mons` or `3 days -04:05:06.7`. */
function parseInterval(text: string): TypedValue | undefined {
  const part = /\s*([+-]?)(?:(\d+):(\d\d)(?::(\d\d(?:\.\d+)?))?|(\d+(?:\.\d+)?)\s*([a-z]+))/gy
  const parts = text.trim().toLowerCase()
  let [months, millis, read] = [0, 0, 0]
  for (const [matched, minus, hours, minutes, seconds = 0, amount, unitName] of parts.matchAll(part)) {
    const sign = minus === '-' ? -1 : 1
    read += matched.length
    if (hours) {
      millis += sign * 1000 * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds))
      continue
    }
    const unit = INTERVAL_UNITS.find(([name]) => name.test(unitName))
    if (!unit) return undefined
    months += sign * Number(amount) * unit[1]
    millis += sign * Number(amount) * unit[2]
  }
  return read > 0 && read === parts.length ? intervalOf(months, millis) : undefined
}

/** `{1,NULL}`, `{{"a b"},{c}}` */
export function splitTextArray(text: string): Elements<string> {
  const malformed = () => new PgError('22P02', `malformed array literal: "${text}"`)
  const element = /"((?:[^"\\]+(?=["\\])|\\.)*)"|(?:[^{},"\\]+(?=[{},"\\])|\\.)+/sy
  let at = 0

  function accept(mark: string): boolean {
    while (/\s/.test(text.charAt(at))) at++
    if (!text.startsWith(mark, at)) return false
    at += mark.length
    return true
  }

  function leaf(): string | null {
    element.lastIndex = at
    const [matched, quoted] = element.exec(text) ?? []
    if (matched === undefined) throw malformed()
    at += matched.length
    if (/^null\s*$/i.test(matched)) return null
    return (quoted ?? matched.trimEnd()).replace(/\\(.)/gs, '$1')
  }

  function restOfArray(dimension: number): Elements<string> {
    if (dimension > MAX_DIMENSIONS) throw malformed()
    if (accept('}')) return []
    const elements = []
    do elements.push(accept('{') ? restOfArray(dimension + 1) : leaf())
    while (accept(','))
    if (!accept('}')) throw malformed()
    return elements
  }

  if (!accept('{')) throw malformed()
  const elements = restOfArray(1)
  if (text.slice(at).trim()) throw malformed()
  return elements
}
