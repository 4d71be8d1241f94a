import { literal, type Expr, type Literal } from '../../spi/index.js'
import { bitsOfType, sameType, type Type } from '../../types/index.js'
import { divideFloor, fitsBits, fitsDigits, remainderFloor, type Exact, type SqlValue } from '../../values/index.js'
import { and, MIRRORED, predicate } from '../exprs.js'
import { widening } from '../widening.js'

/** x IN (y) → x = y. */
export const singleInToEquality = (expr: Expr): Expr | undefined =>
  expr.kind === 'in' && expr.args.length === 2 ? predicate('=', ...expr.args) : undefined

/** 1 < x → x > 1, so that other rules need look for only one form. */
export function putLiteralOnRight(expr: Expr): Expr | undefined {
  if (expr.kind !== 'call' || !MIRRORED.has(expr.name)) return undefined
  const [left, right] = expr.args
  return left.kind === 'literal' && right.kind !== 'literal'
    ? predicate(MIRRORED.get(expr.name)!, right, left)
    : undefined
}

/** (a, b) = (c, d) → a = c AND b = d, which is how rows compare, NULLs included. */
export function compareRowsByField(expr: Expr): Expr | undefined {
  if (expr.kind !== 'call' || expr.name !== '=') return undefined
  const [left, right] = expr.args.map(fieldsOf)
  return left && right && and(left.map((field, i) => predicate('=', field, right[i])))
}

function fieldsOf(expr: Expr): readonly Expr[] | undefined {
  if (expr.kind === 'row') return expr.args
  if (expr.kind !== 'literal' || expr.type.kind !== 'row' || expr.value === null) return undefined
  return expr.type.fields.map(({ type }, i) => literal(type, (expr.value as readonly SqlValue[])[i]))
}

/**
 * CAST(x AS wider) < literal → x < literal, which can prune files. A literal that falls between two values of x is
 * rounded down: x < 2.5 is x <= 2.
 */
export function unwrapCast(expr: Expr): Expr | undefined {
  if (expr.kind !== 'in' && (expr.kind !== 'call' || !MIRRORED.has(expr.name))) return undefined
  const [cast, ...others] = expr.args
  if (cast.kind !== 'cast') return undefined
  const [operand] = cast.args
  const factor = widening(operand.type, cast.type)
  if (factor === undefined) return undefined
  const narrowed = others.map((other) =>
    other.kind === 'literal' && sameType(other.type, cast.type) ? narrow(other, operand.type, factor) : undefined,
  )
  if (!narrowed.every((item) => item !== undefined)) return undefined
  const args = [operand, ...narrowed.map(({ floor }) => floor)]
  if (narrowed.every(({ isExact }) => isExact)) return { ...expr, args }
  if (expr.kind !== 'call' || expr.name === '=' || expr.name === '<>') return undefined
  return predicate(expr.name.startsWith('<') ? '<=' : '>', ...args)
}

/** Undefined if the literal is beyond the type's range. */
function narrow({ value }: Literal, type: Type, factor: Exact): { floor: Literal; isExact: boolean } | undefined {
  if (value === null) return { floor: literal(type, null), isExact: true }
  if (type.kind === 'varchar' || type.kind === 'char') {
    return (value as string).length <= (type.length ?? Infinity)
      ? { floor: literal(type, value), isExact: true }
      : undefined
  }
  const floor = divideFloor(value as Exact, factor)
  const fits = type.kind === 'decimal' ? fitsDigits(floor, type.precision) : fitsBits(floor, bitsOfType(type))
  return fits ? { floor: literal(type, floor), isExact: remainderFloor(value as Exact, factor) === 0 } : undefined
}
