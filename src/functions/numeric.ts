import {
  asExact,
  exact,
  floatValue,
  js,
  narrowValue,
  type Code,
  type Emitter,
  type ExactValue,
  type Value,
} from '../codegen/index.js'
import { SqlError } from '../errors/index.js'
import { bitsOfType, typeName, type Type } from '../types/index.js'
import { fitsBits, fitsDigits, type Exact } from '../values/index.js'

/** What the families that compute with numbers share. */

export const outOfRange = (type: Type): SqlError =>
  new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', `The result is out of range for ${typeName(type)}`)

export const invalidArgument = (message: string): SqlError => new SqlError('INVALID_FUNCTION_ARGUMENT', message)

export function checkArgument(holds: boolean, message: string): void {
  if (!holds) throw invalidArgument(message)
}

export const scaleOf = (type: Type): number => (type.kind === 'decimal' ? type.scale : 0)

/** A plain function's result, which must lie within its type. */
export function checked(value: Exact, type: Type): Exact {
  if (type.kind === 'decimal' ? fitsDigits(value, type.precision) : fitsBits(value, bitsOfType(type))) return value
  throw outOfRange(type)
}

/** An emitter's result, which must lie within its type. */
export function emitChecked(g: Emitter, value: ExactValue, type: Type): ExactValue {
  return exact.fit(g, value, type, () => g.throw(outOfRange, g.bind(type)))
}

/** Gives a value a type that is known to hold it, and the type's width if that is less than its lane's. */
export function assumed(g: Emitter, value: Value, type: Type): ExactValue {
  const whole = asExact(value)
  const bits = Math.min(whole.bits, bitsOfType(type))
  return whole.form === 'narrow'
    ? narrowValue(type, whole.code, bits)
    : exact.fromKnownLimbs(g, type, whole.limbs, bits)
}

/** A double, or the real nearest to it. */
export function floatResult(g: Emitter, type: Type, code: Code<number>): Value {
  return floatValue(type, g.constant(type.kind === 'real' ? js`Math.fround(${code})` : code))
}

/** A count or a position, for which a bigint past 2^53 need not be exact. */
export const toNumber = (g: Emitter, value: Value): Code<number> => exact.toDouble(g, asExact(value))
