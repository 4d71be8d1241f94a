import { bitsOfType, type Type } from '../types/index.js'
import { divideRounded, exact, fromLimbs, LIMB, writeLimbs, type Exact } from '../values/index.js'
import { bitsFor, NARROW_BITS } from '../vector/index.js'
import { and, js, not, relate, ZERO, type Code, type Comparison } from './code.js'
import type { Emitter } from './emitter.js'
import { narrowValue, type ExactValue, type Limbs, type NarrowValue } from './value.js'
import * as wide from './wide.js'

/**
 * Arithmetic on whole numbers that are not NULL. Each result is exact and carries its width: it is plain double
 * arithmetic where the operands' widths rule out loss, and 128-bit otherwise. A result has its first operand's type
 * and may lie outside it, until `fit` says what it is to be. Past 128 bits is an overflow error.
 */

export function exactLiteral(g: Emitter, type: Type, value: Exact): ExactValue {
  const bits = bitsFor(Number(value), Number(value))
  if (bits <= NARROW_BITS) {
    const bound = g.bind(Number(value) + 0)
    return narrowValue(type, g.hoist(bits <= 31 ? js`${bound} | 0` : js`+${bound}`), bits)
  }
  const limbs = new Int32Array(4)
  writeLimbs(value, limbs, 0, 4)
  const limb = (i: number) => g.hoist(js`${g.bind(limbs)}[${i}]`)
  return { form: 'wide', type, bits, limbs: [limb(0), limb(1), limb(2), limb(3)] }
}

/** Takes a number or bigint that is known to lie within `bits`. */
export function fromBoxedExact(g: Emitter, type: Type, boxed: Code<Exact>, bits: number): ExactValue {
  if (bits <= NARROW_BITS) return narrowValue(type, g.constant(js`${boxed} + 0`), bits)
  return wideResult(g, type, g.call(wide.setResult, boxed), bits)
}

export function limbsOf(value: ExactValue): Limbs {
  if (value.form === 'wide') return value.limbs
  const { code } = value
  const high = value.bits <= 31 ? js`${code} >> 31` : js`Math.floor(${code} / ${LIMB}) | 0`
  const sign = js`${high} >> 31`
  return [js`${code} | 0`, high, sign, sign]
}

/** Takes limbs that are known to lie within `bits`, and gives the narrowest form. */
export function fromKnownLimbs(g: Emitter, type: Type, limbs: Limbs, bits: number): ExactValue {
  if (bits > NARROW_BITS) return { form: 'wide', type, bits, limbs }
  return narrowValue(type, bits <= 31 ? limbs[0] : g.constant(js`${limbs[1]} * ${LIMB} + (${limbs[0]} >>> 0)`), bits)
}

function wideResult(g: Emitter, type: Type, call: Code<void>, bits: number): ExactValue {
  g.run(call)
  const limb = (i: number) => g.constant(js`${g.bind(wide.RESULT)}[${i}]`)
  return fromKnownLimbs(g, type, [limb(0), limb(1), limb(2), limb(3)], Math.min(bits, 127))
}

function narrowResult(g: Emitter, type: Type, code: Code<number>, bits: number): NarrowValue {
  return narrowValue(type, g.constant(bits <= 31 ? js`${code} | 0` : code), bits)
}

export function add(g: Emitter, a: ExactValue, b: ExactValue): ExactValue {
  const bits = Math.max(a.bits, b.bits) + 1
  return a.form === 'narrow' && b.form === 'narrow' && bits <= NARROW_BITS
    ? narrowResult(g, a.type, js`${a.code} + ${b.code}`, bits)
    : wideResult(g, a.type, g.call(wide.addWide, ...limbsOf(a), ...limbsOf(b)), bits)
}

export function subtract(g: Emitter, a: ExactValue, b: ExactValue): ExactValue {
  const bits = Math.max(a.bits, b.bits) + 1
  return a.form === 'narrow' && b.form === 'narrow' && bits <= NARROW_BITS
    ? narrowResult(g, a.type, js`${a.code} - ${b.code}`, bits)
    : wideResult(g, a.type, g.call(wide.subtractWide, ...limbsOf(a), ...limbsOf(b)), bits)
}

export const negate = (g: Emitter, a: ExactValue): ExactValue => subtract(g, narrowValue(a.type, ZERO, 0), a)

export function multiply(g: Emitter, a: ExactValue, b: ExactValue): ExactValue {
  const bits = a.bits + b.bits + 1
  if (a.form === 'wide' || b.form === 'wide' || bits > NARROW_BITS) {
    return wideResult(g, a.type, g.call(wide.multiplyWide, ...limbsOf(a), ...limbsOf(b)), bits)
  }
  // Adding zero turns -0 into 0.
  return narrowResult(g, a.type, bits <= 31 ? js`Math.imul(${a.code}, ${b.code})` : js`${a.code} * ${b.code} + 0`, bits)
}

const digitBits = (digits: number): number => Math.ceil(digits * Math.log2(10))

/** Divides `a * 10 ** digits` by `b`, raising `DIVISION_BY_ZERO`. `halfUp` rounds halves away from zero. */
export function divide(g: Emitter, a: ExactValue, b: ExactValue, division: wide.Division, digits = 0): ExactValue {
  const dividendBits = a.bits + digitBits(digits)
  const bits = division === 'remainder' ? Math.min(dividendBits, b.bits) : dividendBits + 1
  if (a.form === 'wide' || b.form === 'wide' || dividendBits >= NARROW_BITS) {
    const result = g.call(wide.divideScaled, boxExact(g, a), js`${digits}`, boxExact(g, b), g.bind(division))
    return fromBoxedExact(g, a.type, result, bits)
  }
  g.when(js`${b.code} === 0`, () => g.throw(wide.divisionByZero))
  const dividend = digits === 0 ? a.code : js`${a.code} * ${Number(10n ** BigInt(digits))}`
  if (division === 'halfUp') return narrowResult(g, a.type, js`${g.call(divideRounded, dividend, b.code)}`, bits)
  const result = division === 'truncate' ? js`Math.trunc(${dividend} / ${b.code})` : js`${dividend} % ${b.code}`
  return narrowResult(g, a.type, js`${result} + 0`, bits)
}

/** Multiplies by `10 ** digits`. For negative digits it divides, and rounds halves away from zero. */
export function rescale(g: Emitter, a: ExactValue, digits: number): ExactValue {
  if (digits === 0) return a
  const power = exactLiteral(g, a.type, exact(10n ** BigInt(Math.abs(digits))))
  const factor = { ...power, bits: digitBits(Math.abs(digits)) }
  return digits > 0 ? multiply(g, a, factor) : divide(g, a, factor, 'halfUp')
}

const boxExact = (g: Emitter, a: ExactValue): Code<Exact> =>
  a.form === 'narrow' ? a.code : g.call(fromLimbs, ...a.limbs)

/** The nearest double. */
export function toDouble(g: Emitter, a: ExactValue): Code<number> {
  return a.form === 'narrow' ? a.code : g.constant(g.call(wide.wideToDouble, ...a.limbs))
}

/** Exact up to 2^53 and never below it beyond, which is enough to order a wide value against a narrow one. */
export function roughly(a: ExactValue): Code<number> {
  if (a.form === 'narrow') return a.code
  const limbs = a.limbs.slice(0, a.bits <= 63 ? 2 : 4)
  return limbs.reduceRight((high, limb) => js`${high} * ${LIMB} + (${limb} >>> 0)`)
}

export function compareExact(g: Emitter, a: ExactValue, comparison: Comparison, b: ExactValue): Code<boolean> {
  if (a.form === 'narrow' && b.form === 'narrow') return relate(a.code, comparison, b.code)
  const [left, right] = [limbsOf(a), limbsOf(b)]
  if (comparison !== '===' && comparison !== '!==') {
    if (a.form === 'narrow' || b.form === 'narrow') return relate(roughly(a), comparison, roughly(b))
    return relate(g.call(wide.compareWide, ...left, ...right), comparison, ZERO)
  }
  const significant = Math.max(a.bits, b.bits) <= 63 ? left.slice(0, 2) : left
  const equal = and(...significant.map((limb, i) => relate(limb, '===', right[i])))
  return comparison === '===' ? equal : not(equal)
}

/** Gives a value a type. `fail` emits a throw; it is left out where the value's width proves that it fits. */
export function fit(g: Emitter, a: ExactValue, type: Type, fail: () => void): ExactValue {
  const bits = bitsOfType(type)
  if (type.kind === 'decimal' ? a.bits < bits : a.bits <= bits) return { ...a, type }
  const max = type.kind === 'decimal' ? 10n ** BigInt(type.precision) - 1n : 2n ** BigInt(bits) - 1n
  const min = type.kind === 'decimal' ? -max : -max - 1n
  const holds = (comparison: Comparison, limit: bigint) =>
    compareExact(g, a, comparison, exactLiteral(g, type, exact(limit)))
  g.when(not(and(holds('>=', min), holds('<=', max))), fail)
  return a.form === 'narrow' ? narrowValue(type, a.code, bits) : fromKnownLimbs(g, type, a.limbs, bits)
}
