import { SqlError } from '../errors/index.js'
import { isInteger, typeName, type Type } from '../types/index.js'
import { MILLIS_PER_DAY } from './calendar.js'
import { tryParseValue } from './text.js'
import { parseDate, readTime } from './time-text.js'
import type { SqlValue } from './value.js'

/** PostgreSQL's input syntax, for strings in a query and for parameters. Text that is not valid gives undefined. */

const TRUE = /^(?:t|tr|tru|true|y|ye|yes|on|1)$/i
const FALSE = /^(?:f|fa|fal|fals|false|n|no|of|off|0)$/i

/** For the types whose text does not decide their scale or their kind, as that of a numeric or an interval does. */
export function parsePostgresValue(type: Type, text: string, timeZone?: string): SqlValue | undefined {
  const trimmed = text.trim()
  switch (type.kind) {
    case 'varchar':
      return text
    case 'char':
      return tryParseValue(type, text)
    case 'varbinary':
      return parseBytea(text)
    case 'boolean':
      return TRUE.test(trimmed) ? true : FALSE.test(trimmed) ? false : undefined
    case 'real':
    case 'double':
      return parseFloating(type, trimmed)
    case 'date':
      // Drivers add a time or a zone, which PostgreSQL ignores.
      return parseDate(isoTimestamp(trimmed).replace(/ [\d+-].*/, ''))
    case 'timestamp':
    case 'timestamp with time zone':
      return tryParseValue(type, isoTimestamp(trimmed), timeZone)
    case 'time':
      return readTime(trimmed, type.precision)?.local
    default: {
      const value = tryParseValue(type, trimmed, timeZone)
      if (value === undefined && isInteger(type) && /^[+-]?\d+$/.test(trimmed)) throw outOfRange(type, text)
      return value
    }
  }
}

const outOfRange = (type: Type, text: string) =>
  new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', `value "${text}" is out of range for type ${typeName(type)}`)

function parseFloating(type: Type, text: string): SqlValue | undefined {
  if (/^nan$/i.test(text)) return NaN
  if (/^[+-]?inf(?:inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity
  const value = /[\d.]$/.test(text) ? tryParseValue(type, text) : undefined
  const isLost = value === 0 ? /^[^e]*[1-9]/i.test(text) : value === Infinity || value === -Infinity
  if (isLost) throw outOfRange(type, text)
  return value
}

/** The engine counts 1 BC as the year 0. */
function isoTimestamp(text: string): string {
  if (text.toLowerCase() === 'epoch') return '1970-01-01'
  return text
    .replace(/^(\d{4})(\d\d)(\d\d)\b/, '$1-$2-$3')
    .replace(/(?<=\d)T(?=\d)/i, ' ')
    .replace(/^(\d+)(-.*) BC$/, (_, year, rest) => `-${String(year - 1).padStart(4, '0')}${rest}`)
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

/** Each unit's spellings, with its length in months and in milliseconds. */
const UNITS: readonly (readonly [name: string, spellings: RegExp, months: number, millis: number])[] = [
  ['millennium', /^(?:millenni(?:um|a)|mils?)$/, 12_000, 0],
  ['century', /^(?:century|centuries|c)$/, 1200, 0],
  ['decade', /^(?:decades?|decs?)$/, 120, 0],
  ['year', /^(?:years?|yrs?|y)$/, 12, 0],
  ['month', /^(?:months?|mons?)$/, 1, 0],
  ['week', /^(?:weeks?|w)$/, 0, 7 * MILLIS_PER_DAY],
  ['day', /^(?:days?|d)$/, 0, MILLIS_PER_DAY],
  ['hour', /^(?:hours?|hrs?|h)$/, 0, 3_600_000],
  ['minute', /^(?:minutes?|mins?|m)$/, 0, 60_000],
  ['second', /^(?:seconds?|secs?|s)$/, 0, 1000],
  ['millisecond', /^(?:milliseconds?|msecs?|ms)$/, 0, 1],
  ['microsecond', /^(?:microseconds?|usecs?|us)$/, 0, 0.001],
]

const unitSpelled = (spelling: string) => UNITS.find(([, spellings]) => spellings.test(spelling))

/** `hour` for `hours`, `hr` or `h`. */
export const postgresUnit = (spelling: string): string | undefined => unitSpelled(spelling)?.[0]

/** A signed `1:30:00`, or a signed amount and its unit. Only the last amount may leave out its unit, for seconds. */
const TERM = /\s*(?:([+-])\s*)?(?:(\d+):(\d+)(?::(\d+(?:\.\d+)?))?|(\d+(?:\.\d*)?|\.\d+)\s*([a-z]+|$))/gy

/** `1 year 2 mons` or `3 days -04:05:06.7`. Either part may have a fraction. */
export function parsePostgresInterval(text: string): { months: number; millis: number } | undefined {
  const [, terms, ago] = /^@?(.*?)(\sago)?$/s.exec(text.trim().toLowerCase())!
  const matches = [...terms.matchAll(TERM)]
  if (terms === '' || matches.map(([term]) => term).join('') !== terms) return undefined

  let [months, millis] = [0, 0]
  for (const [, sign, hours = 0, minutes = 0, seconds = 0, amount = 0, spelling] of matches) {
    const unit = unitSpelled(spelling || 'second')
    if (!unit) return undefined
    const [, , unitMonths, unitMillis] = unit
    const direction = (sign === '-') === Boolean(ago) ? 1 : -1
    const clock = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000
    months += direction * Number(amount) * unitMonths
    millis += direction * (Number(amount) * unitMillis + clock)
  }
  return { months, millis }
}
