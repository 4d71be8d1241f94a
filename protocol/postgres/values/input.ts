import {
  decimal,
  INTERVAL_DAY_TO_SECOND,
  INTERVAL_YEAR_TO_MONTH,
  MAX_DECIMAL_PRECISION,
  type DecimalType,
  type Type,
} from '../../../src/types/index.js'
import { fitsBits, parseDecimal, type SqlValue } from '../../../src/values/index.js'
import { PgError } from '../errors.js'

/** What text and binary input have in common. */

export interface TypedValue {
  readonly type: Type
  readonly value: SqlValue
}

/** The elements of an array, in as many levels as it has dimensions. */
export type Elements<Leaf> = readonly (Leaf | null | Elements<Leaf>)[]

/** As in PostgreSQL. */
export const MAX_DIMENSIONS = 6

/** A numeric has no declared scale, so it gets the narrowest decimal type that holds it as it is written. */
export function numericOf(text: string): TypedValue | undefined {
  const [, whole, fraction = '', exponent = 0] = /^[+-]?0*([1-9]\d*)?(?:\.(\d*))?(?:e([+-]?\d+))?$/i.exec(text) ?? []
  const scale = Math.max(0, fraction.length - Number(exponent))
  const type = decimalWith(Math.max(0, (whole?.length ?? 0) + Number(exponent)), scale)
  const value = parseDecimal(text, type.precision, type.scale)
  return value === undefined ? undefined : { type, value }
}

export function decimalWith(wholeDigits: number, scale: number): DecimalType {
  checkDigits(wholeDigits + scale)
  return decimal(Math.max(1, wholeDigits + scale), scale)
}

export function checkDigits(digits: number): void {
  if (digits <= MAX_DECIMAL_PRECISION) return
  throw new PgError('22003', `A numeric parameter may have at most ${MAX_DECIMAL_PRECISION} digits`)
}

/** Postgres has one kind of interval where the engine has two. */
export function intervalOf(months: number, millis: number): TypedValue {
  const value = Math.round(months || millis)
  if (months !== 0 && millis !== 0)
    throw new PgError('0A000', 'An interval may have months, or days and time, not both')
  if (!fitsBits(value, months === 0 ? 53 : 31)) throw new PgError('22008', 'interval out of range')
  return { type: months === 0 ? INTERVAL_DAY_TO_SECOND : INTERVAL_YEAR_TO_MONTH, value }
}
