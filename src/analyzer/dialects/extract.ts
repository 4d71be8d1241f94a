import { notSupported, SqlError } from '../../errors/index.js'
import { resolveScalar } from '../../functions/index.js'
import type { Expr } from '../../spi/index.js'
import { typeName } from '../../types/index.js'
import { call } from '../typing.js'

/** Each has a function of its name. */
const FIELDS = new Set(
  'year quarter month week day day_of_month day_of_week dow day_of_year doy year_of_week yow hour minute second'.split(
    ' ',
  ),
)

/** Presto's `EXTRACT(field FROM operand)`. */
export function extractField(field: string, operand: Expr): Expr {
  if (field === 'timezone_hour' || field === 'timezone_minute') throw notSupported(`EXTRACT(${field.toUpperCase()})`)
  if (!FIELDS.has(field)) throw new SqlError('SYNTAX_ERROR', `Invalid EXTRACT field: ${field}`)
  if (!resolveScalar(field, [operand.type])) {
    throw new SqlError('TYPE_MISMATCH', `Cannot extract ${field.toUpperCase()} from ${typeName(operand.type)}`)
  }
  return call(field, operand)
}
