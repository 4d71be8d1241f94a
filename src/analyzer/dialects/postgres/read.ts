/** Postgres's input syntax, for bare strings and for parameters that come as text. */
import { notSupported, SqlError } from '../../../errors/index.js'
import { literal, type Literal } from '../../../spi/index.js'
import { char, DATE, MAX_DECIMAL_PRECISION, typeName, VARCHAR, type Type } from '../../../types/index.js'
import { encodeText, parseValue, textLength, unparsable } from '../../../values/index.js'
import { decimalLiteral, integerLiteral } from '../literals.js'
import { readInterval } from './intervals.js'
import { TIMESTAMP } from './types.js'

const TRUE = /^(?:t|tr|tru|true|y|ye|yes|on|1)$/i
const FALSE = /^(?:f|fa|fal|fals|false|n|no|of|off|0)$/i
const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i

export function readNumber(text: string): Literal {
  const number = integerLiteral(text) ?? decimalLiteral(text)
  if (number) return number
  const message = `${text} needs more than ${MAX_DECIMAL_PRECISION} digits: write '${text}'::float8 if it may be inexact`
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', message)
}

export function read(text: string, wanted: Type): Literal {
  const trimmed = text.trim()
  const parsed = (type: Type, normalized: string) => literal(type, parseValue(type, normalized))
  switch (wanted.kind) {
    case 'varchar':
      return literal(VARCHAR, text)
    case 'char':
      return parsed(char(textLength(text)), text)
    case 'boolean':
      return parsed(wanted, TRUE.test(trimmed) ? 't' : FALSE.test(trimmed) ? 'f' : text)
    case 'decimal':
      if (!NUMBER.test(trimmed)) throw unparsable(wanted, text)
      return decimalLiteral(trimmed) ?? readNumber(trimmed)
    case 'real':
    case 'double':
      return parsed(wanted, trimmed.replace(/inf(?:inity)?$/i, 'Infinity').replace(/^nan$/i, 'NaN'))
    case 'date':
      return parsed(DATE, isoTimestamp(trimmed).replace(/ [\d+-].*/, ''))
    case 'timestamp':
      return parsed(TIMESTAMP, isoTimestamp(trimmed))
    case 'timestamp with time zone':
      // Text with no zone is on the session's clocks, which is how a timestamp is coerced.
      return /:\d\d(?:\.\d+)?\s*[a-z+-]/i.test(trimmed) ? parsed(wanted, isoTimestamp(trimmed)) : read(text, TIMESTAMP)
    case 'interval year to month':
    case 'interval day to second':
      return readInterval(text)
    case 'varbinary':
      return literal(wanted, readBytes(text))
    case 'array':
    case 'map':
    case 'row':
      throw notSupported(`Reading ${typeName(wanted)} from a string`)
    default:
      return parsed(wanted, trimmed)
  }
}

function isoTimestamp(text: string): string {
  if (text.toLowerCase() === 'epoch') return '1970-01-01'
  return text.replace(/^(\d{4})(\d\d)(\d\d)\b/, '$1-$2-$3').replace(/(?<=\d)T(?=\d)/i, ' ')
}

function readBytes(text: string): Uint8Array {
  if (!text.includes('\\')) return encodeText(text)
  if (!/^\\x(?:[\da-f]{2})*$/i.test(text)) throw notSupported('A bytea with escapes other than \\x and pairs of digits')
  return Uint8Array.from(Buffer.from(text.slice(2), 'hex'))
}
