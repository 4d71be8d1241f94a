/** Literals that all dialects read alike. A reader gives undefined for text that it refuses. */
import { SqlError } from '../../errors/index.js'
import { literal, type Literal } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import {
  BIGINT,
  bitsOfType,
  decimal,
  INTEGER,
  INTERVAL_DAY_TO_SECOND,
  INTERVAL_YEAR_TO_MONTH,
  MAX_DECIMAL_PRECISION,
  type Type,
} from '../../types/index.js'
import { exact, fitsBits, parseDecimal, parseInteger, type SqlValue } from '../../values/index.js'

const DECIMAL_TEXT = /^[+-]?(\d*)(?:\.(\d*))?(?:e([+-]?\d+))?$/i

/** From the largest, each with the text that comes before it and its size in months or milliseconds. */
const YEAR_MONTH = { year: ['', 12n], month: ['-', 1n] } as const
const DAY_SECOND = {
  day: ['', 86_400_000n],
  hour: [' ', 3_600_000n],
  minute: [':', 60_000n],
  second: [':', 1000n],
} as const

export const literalIfAny = (type: Type, value: SqlValue | undefined): Literal | undefined =>
  value === undefined ? undefined : literal(type, value)

export function invalidLiteral(text: string, type: string): never {
  throw new SqlError('INVALID_LITERAL', `'${text}' is not a valid ${type.toUpperCase()} literal`)
}

/** An integer if it fits one, and else a bigint. */
export function integerLiteral(text: string): Literal | undefined {
  const as = (type: Type) => literalIfAny(type, parseInteger(text, bitsOfType(type)))
  return as(INTEGER) ?? as(BIGINT)
}

/** With the scale that was written, and no more precision than it takes. */
export function decimalLiteral(text: string): Literal | undefined {
  const match = DECIMAL_TEXT.exec(text)
  if (!match) return undefined
  const [, whole, fraction = '', exponent = '0'] = match
  const scale = Math.max(0, fraction.length - Number(exponent))
  const precision = Math.max(1, scale + Math.max(0, whole.replace(/^0+/, '').length + Number(exponent)))
  if (precision > MAX_DECIMAL_PRECISION) return undefined
  return literalIfAny(decimal(precision, scale), parseDecimal(text, precision, scale))
}

/** `INTERVAL '1 02:30' DAY TO MINUTE`. The text may stop short of the last field, unless it must be `complete`. */
export function fieldInterval({ value, negated, from, to = from }: ast.IntervalLiteral, complete = false): Literal {
  const isMonths = from === 'year' || from === 'month'
  const all = Object.entries(isMonths ? YEAR_MONTH : DAY_SECOND)
  const indexOf = (field?: string) => all.findIndex(([name]) => name === field)
  const fields = all.slice(indexOf(from), indexOf(to) + 1).map(([, field]) => field)

  const tail = fields
    .slice(1)
    .reduceRight(
      (rest, [separator]) => `(?:${separator}(\\d+)${rest})${complete ? '' : '?'}`,
      to === 'second' ? '(?:\\.(?<fraction>\\d*))?' : '',
    )
  const match = fields.length > 0 ? new RegExp(`^([+-]?)(\\d+)${tail}$`).exec(value) : null
  if (!match) return invalidLiteral(value, 'interval')

  const millis = BigInt((match.groups?.fraction ?? '').padEnd(3, '0').slice(0, 3))
  const magnitude = fields.reduce((sum, [, size], index) => sum + BigInt(match[index + 2] ?? 0) * size, millis)
  const type = isMonths ? INTERVAL_YEAR_TO_MONTH : INTERVAL_DAY_TO_SECOND
  const amount = exact(negated === (match[1] === '-') ? magnitude : -magnitude)
  return fitsBits(amount, bitsOfType(type)) ? literal(type, amount) : invalidLiteral(value, 'interval')
}
