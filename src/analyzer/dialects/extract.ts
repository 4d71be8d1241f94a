import { SqlError } from '../../errors/index.js'
import { resolveScalar } from '../../functions/index.js'
import type { Expr } from '../../spi/index.js'
import { isZoned, typeName } from '../../types/index.js'
import { call, variantOf } from '../typing.js'

const TIME_FIELDS = ['hour', 'minute', 'second']
const ZONE_FIELDS = ['timezone_hour', 'timezone_minute']

/** Each has a function of its name. */
const FIELDS = new Set([
  ...'year quarter month week day day_of_month day_of_week dow day_of_year doy year_of_week yow'.split(' '),
  ...TIME_FIELDS,
  ...ZONE_FIELDS,
])

/** Presto's `EXTRACT(field FROM operand)`. */
export function extractField(field: string, operand: Expr, variants?: string): Expr {
  if (!FIELDS.has(field)) throw new SqlError('SYNTAX_ERROR', `Invalid EXTRACT field: ${field}`)
  const name = variantOf(variants, field, [operand.type])
  const lacksZone = ZONE_FIELDS.includes(field) && !isZoned(operand.type)
  if (lacksZone || !resolveScalar(name, [operand.type])) throw cannotExtract(field, operand)
  return call(name, operand)
}

/** Trino does not take a date for its midnight here, though the function of the same name does. */
export function requireField(field: string, operand: Expr): Expr {
  if (operand.type.kind === 'date' && TIME_FIELDS.includes(field)) throw cannotExtract(field, operand)
  return operand
}

const cannotExtract = (field: string, { type }: Expr) =>
  new SqlError('TYPE_MISMATCH', `Cannot extract ${field.toUpperCase()} from ${typeName(type)}`)
