import { isInteger, type Type } from '../types/index.js'
import { powerOfTen, ticksPerDay, type Exact } from '../values/index.js'

const INTEGER_DIGITS: Partial<Record<Type['kind'], number>> = { tinyint: 3, smallint: 5, integer: 10, bigint: 19 }

const scaleOf = (type: Type): number => (type.kind === 'decimal' ? type.scale : 0)

const wholeDigitsOf = (type: Type): number | undefined =>
  type.kind === 'decimal' ? type.precision - type.scale : INTEGER_DIGITS[type.kind]

/**
 * For a cast that loses nothing and keeps the order of values: how many units of the new type make one of the old,
 * which is 1 for text. Undefined for any other cast.
 */
export function widening(from: Type, to: Type): Exact | undefined {
  if ((from.kind === 'varchar' || from.kind === 'char') && to.kind === from.kind) {
    return (from.length ?? Infinity) <= (to.length ?? Infinity) ? 1 : undefined
  }
  if (to.kind === 'timestamp') {
    if (from.kind === 'date') return ticksPerDay(to.precision)
    if (from.kind !== 'timestamp' || from.precision > to.precision) return undefined
    return powerOfTen(to.precision - from.precision)
  }
  const fromDigits = wholeDigitsOf(from)
  const toDigits = wholeDigitsOf(to)
  if (fromDigits === undefined || toDigits === undefined || (isInteger(to) && !isInteger(from))) return undefined
  return fromDigits <= toDigits && scaleOf(from) <= scaleOf(to) ? powerOfTen(scaleOf(to) - scaleOf(from)) : undefined
}
