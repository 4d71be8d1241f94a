import {
  asBoolean,
  asExact,
  asFloat,
  booleanValue,
  box,
  exact,
  js,
  narrowValue,
  not,
  unlessNull,
  ZERO,
  compare,
  floatValue,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { SqlError, type ErrorName } from '../../errors/index.js'
import {
  asDecimal,
  BIGINT,
  bitsOfType,
  DOUBLE,
  INTEGER,
  isInteger,
  physicalOf,
  REAL,
  SMALLINT,
  TINYINT,
  typeName,
  type DecimalType,
  type Type,
} from '../../types/index.js'
import {
  decimalToDouble,
  exactOfWhole,
  fitsDigits,
  formatReal,
  formatValue,
  parseDecimal,
  powerOfTen,
  type Exact,
  type SqlValue,
} from '../../values/index.js'
import type { Cast } from './index.js'
import { hidden, type ScalarOverload } from '../declare.js'
import { assumed, floatResult, scaleOf } from '../numeric.js'

/** Casts among booleans, integers, decimals and floats. */

function cannotCast(code: ErrorName, from: Type, value: SqlValue, to: Type): SqlError {
  return new SqlError(code, `Cannot cast ${typeName(from)} '${formatValue(from, value)}' to ${typeName(to)}`)
}

function throwCannotCast(g: Emitter, code: ErrorName, value: Value, from: Type, to: Type): void {
  g.throw(cannotCast, g.bind(code), g.bind(from), box(g, value), g.bind(to))
}

/** Whether every value of one exact type is held by the same number in the other. */
export function keepsNumber(from: Type, to: Type): boolean {
  if (isInteger(to)) return isInteger(from) && bitsOfType(from) <= bitsOfType(to)
  const source = asDecimal(from)
  return to.kind === 'decimal' && source?.scale === to.scale && source.precision <= to.precision
}

const exactToExact: Cast = (g, value, from, to) => {
  const fail = () =>
    throwCannotCast(
      g,
      isInteger(from) && isInteger(to) ? 'NUMERIC_VALUE_OUT_OF_RANGE' : 'INVALID_CAST_ARGUMENT',
      value,
      from,
      to,
    )
  const source = assumed(g, value, from)
  const digits = scaleOf(to) - scaleOf(from)
  if (to.kind !== 'decimal' || digits < 0) return exact.fit(g, exact.rescale(g, source, digits), to, fail)
  // Checking before scaling keeps the product within 128 bits.
  const room: DecimalType = { ...to, precision: to.precision - digits }
  const fits = asDecimal(from)!.precision <= room.precision
  return assumed(g, exact.rescale(g, fits ? source : exact.fit(g, source, room, fail), digits), to)
}

/** Presto divides a decimal of up to 18 digits in the target's own arithmetic, though that may round twice. */
const exactToFloat: Cast = (g, value, from, to) => {
  if (from.kind === 'decimal' && from.precision > 18) {
    return floatResult(g, to, g.call(decimalToDouble, box(g, value) as Code<Exact>, js`${from.scale}`))
  }
  const whole = floatResult(g, to, exact.toDouble(g, asExact(value)))
  if (scaleOf(from) === 0) return whole
  const divisor = Number(powerOfTen(scaleOf(from)))
  return floatResult(g, to, js`${asFloat(whole).code} / ${to.kind === 'real' ? Math.fround(divisor) : divisor}`)
}

export const roundHalfAway = (value: number): number => (value < 0 ? -Math.round(-value) : Math.round(value))

const MAX_BIGINT = 2n ** 63n - 1n

function wholeToInteger(whole: number, from: Type, to: Type, limit: number): Exact {
  if (whole >= -limit && whole < limit) return exactOfWhole(whole)
  const isNan = Number.isNaN(whole)
  // Presto and Trino both let a real saturate a bigint.
  if (!isNan && from.kind === 'real' && to.kind === 'bigint') return whole < 0 ? -MAX_BIGINT - 1n : MAX_BIGINT
  throw cannotCast(
    isNan || to.kind === 'bigint' ? 'INVALID_CAST_ARGUMENT' : 'NUMERIC_VALUE_OUT_OF_RANGE',
    from,
    whole,
    to,
  )
}

const floatToInteger: Cast = (g, value, from, to) => {
  const bits = bitsOfType(to)
  const whole = g.call(
    wholeToInteger,
    g.call(roundHalfAway, asFloat(value).code),
    g.bind(from),
    g.bind(to),
    js`${2 ** bits}`,
  )
  return exact.fromBoxedExact(g, to, whole, bits)
}

function nanAsZero(from: Type, to: Type): ScalarOverload {
  return {
    args: [from, to],
    returns: to,
    acceptsNulls: true,
    emit: (g, [value]) =>
      unlessNull(g, to, [value], ([float]) =>
        floatToInteger(g, floatValue(from, js`${asFloat(float).code} || 0`), from, to),
      ),
  }
}

/** Presto takes NaN as 0, except from a double to a bigint. The second argument is a NULL that names the target. */
export const PRESTO_NUMBER_CASTS = hidden(
  'presto cast',
  ...[TINYINT, SMALLINT, INTEGER].flatMap((to) => [nanAsZero(REAL, to), nanAsZero(DOUBLE, to)]),
  nanAsZero(REAL, BIGINT),
)

/** It is the float's text that is rounded, so 1.005e0 becomes 1.01 although the double lies below 1.005. */
function decimalOfFloat(value: number, from: Type, to: DecimalType): Exact {
  const shortest = from.kind === 'real' ? Number(formatReal(value)) : value
  const scaled = shortest * Number(powerOfTen(to.scale))
  const nearest = Math.round(scaled) + 0
  const isClearOfHalf = Math.abs(scaled) < 1e12 && Math.abs(scaled - nearest) < 0.499
  const result = isClearOfHalf ? nearest : parseDecimal(formatValue(from, value), to.precision, to.scale)
  if (result === undefined || !fitsDigits(result, to.precision))
    throw cannotCast('INVALID_CAST_ARGUMENT', from, value, to)
  return result
}

const floatToDecimal: Cast = (g, value, from, to) => {
  const result = g.call(decimalOfFloat, asFloat(value).code, g.bind(from), g.bind(to as DecimalType))
  return exact.fromBoxedExact(g, to, result, bitsOfType(to))
}

const floatToFloat: Cast = (g, value, _, to) => floatResult(g, to, asFloat(value).code)

export const numberToBoolean: Cast = (g, value, from) => {
  const zero = value.form === 'float' ? floatValue(from, ZERO) : narrowValue(from, ZERO, 0)
  return booleanValue(g.constant(not(compare(g, value, '===', zero))))
}

export const booleanToNumber: Cast = (g, value, _, to) => {
  const bit = narrowValue(TINYINT, g.constant(js`${asBoolean(value).code} ? 1 : 0`), 1)
  return numericCast(TINYINT, to)(g, bit, TINYINT, to)
}

export function numericCast(from: Type, to: Type): Cast {
  if (physicalOf(from) === 'exact') return physicalOf(to) === 'exact' ? exactToExact : exactToFloat
  if (physicalOf(to) === 'float') return floatToFloat
  return to.kind === 'decimal' ? floatToDecimal : floatToInteger
}
