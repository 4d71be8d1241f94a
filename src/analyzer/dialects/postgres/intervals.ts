import { notSupported, SqlError } from '../../../errors/index.js'
import { literal, type Literal } from '../../../spi/index.js'
import { bitsOfType, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH, type Type } from '../../../types/index.js'
import { fitsBits, parsePostgresInterval } from '../../../values/index.js'

/** `2 hours 30 minutes`. It becomes one of Presto's two intervals, so it cannot have both months and days. */
export function readInterval(text: string, negated = false): Literal {
  const parts = parsePostgresInterval(text)
  if (!parts) throw unreadable(text)
  const [months, millis] = [parts.months, parts.millis].map((amount) => (negated ? 0 - amount : amount))
  if (months !== 0 && millis !== 0) throw notSupported('An interval of both months and days or less')
  return months !== 0
    ? whole(INTERVAL_YEAR_TO_MONTH, months, 'month')
    : whole(INTERVAL_DAY_TO_SECOND, millis, 'millisecond')
}

function whole(type: Type, amount: number, unit: string): Literal {
  const rounded = Math.round(amount)
  if (!Number.isSafeInteger(rounded) || !fitsBits(rounded, bitsOfType(type))) {
    throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', 'Interval is out of range')
  }
  // The slack only forgives the error of binary fractions.
  if (Math.abs(amount - rounded) > 1e-4) throw notSupported(`An interval with a fraction of a ${unit}`)
  return literal(type, rounded)
}

const unreadable = (text: string) =>
  new SqlError('INVALID_CAST_ARGUMENT', `Cannot read '${text}' as an interval: write it like '2 hours 30 minutes'`)
