/** Postgres's input syntax, for bare strings and for parameters that come as text. */
import { notSupported, SqlError } from '../../../errors/index.js'
import { literal, type Literal } from '../../../spi/index.js'
import { char, MAX_DECIMAL_PRECISION, typeName, VARCHAR, type Type } from '../../../types/index.js'
import { parsePostgresValue, textLength, unparsable } from '../../../values/index.js'
import { decimalLiteral, integerLiteral } from '../literals.js'
import { readInterval } from './intervals.js'
import { TIMESTAMP } from './types.js'

const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i

export function readNumber(text: string): Literal {
  const number = integerLiteral(text) ?? decimalLiteral(text)
  if (number) return number
  const message = `${text} needs more than ${MAX_DECIMAL_PRECISION} digits: write '${text}'::float8 if it may be inexact`
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', message)
}

export function read(text: string, wanted: Type): Literal {
  const trimmed = text.trim()
  const parsed = (type: Type) => {
    const value = parsePostgresValue(type, text)
    if (value === undefined) throw unparsable(type, text)
    return literal(type, value)
  }
  switch (wanted.kind) {
    case 'varchar':
      return literal(VARCHAR, text)
    case 'char':
      return parsed(char(textLength(text)))
    case 'decimal':
      if (!NUMBER.test(trimmed)) throw unparsable(wanted, text)
      return decimalLiteral(trimmed) ?? readNumber(trimmed)
    case 'timestamp':
      return parsed(TIMESTAMP)
    case 'timestamp with time zone':
      // Text with no zone is on the session's clocks, which is how a timestamp is coerced.
      return /:\d\d(?:\.\d+)?\s*(?!bc$)[a-z+-]/i.test(trimmed) ? parsed(wanted) : read(text, TIMESTAMP)
    case 'interval year to month':
    case 'interval day to second':
      return readInterval(text)
    case 'array':
    case 'map':
    case 'row':
      throw notSupported(`Reading ${typeName(wanted)} from a string`)
    default:
      return parsed(wanted)
  }
}
