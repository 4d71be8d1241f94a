import {
  and,
  asExact,
  asFloat,
  choose,
  exact,
  js,
  type Code,
  type Emitter,
  type ExactValue,
  type Value,
} from '../../codegen/index.js'
import { decimal, DOUBLE, MAX_DECIMAL_PRECISION, REAL, type DecimalType, type Type } from '../../types/index.js'
import { negateExact, powerOfTen, shiftDigits, fitsBits, type Exact } from '../../values/index.js'
import { hidden, scalar, type CallSite, type ScalarOverload } from '../declare.js'
import {
  DATETIME_DIFFERENCES,
  DATETIME_SUMS,
  INTERVAL_PRODUCTS,
  INTERVAL_QUOTIENTS,
  INTERVALS,
} from '../datetime/intervals.js'
import { assumed, emitChecked, floatResult, invalidArgument, scaleOf } from '../numeric.js'
import { ANY_DECIMAL, derived, INTEGRAL, type Derived, type Parameter } from '../overloads.js'

type ExactOperation = (g: Emitter, a: ExactValue, b: ExactValue) => ExactValue

/** For operands and a result of one type, which share a unit. */
function onExact(type: Parameter, operate: ExactOperation): ScalarOverload {
  return {
    args: [type, type],
    returns: type,
    emit: (g, [a, b], { returns }) => emitChecked(g, operate(g, asExact(a), asExact(b)), returns),
  }
}

function onFloats(operate: (a: Code<number>, b: Code<number>) => Code<number>): ScalarOverload[] {
  return [REAL, DOUBLE].map((type) => ({
    args: [type, type],
    returns: type,
    emit: (g, [a, b]) => floatResult(g, type, operate(asFloat(a).code, asFloat(b).code)),
  }))
}

/** A decimal whose digits before and after the point follow from those of two operands, up to 38 in all. */
function decimalResult(digits: (a: DecimalType, b: DecimalType) => { whole: number; scale: number }): Derived {
  return derived('decimal(rp,rs)', ([a, b]) => {
    const { whole, scale } = digits(a as DecimalType, b as DecimalType)
    if (scale > MAX_DECIMAL_PRECISION) throw invalidArgument(`DECIMAL scale must be in range [0, 38]: ${scale}`)
    return decimal(Math.min(MAX_DECIMAL_PRECISION, whole + scale), scale)
  })
}

export const wholeDigits = (type: DecimalType): number => type.precision - type.scale

/** Only a result whose precision was cut to 38 digits can overflow. */
function onDecimals(
  returns: Derived,
  operate: (g: Emitter, args: readonly Value[], site: CallSite) => ExactValue,
): ScalarOverload {
  return {
    args: [ANY_DECIMAL, ANY_DECIMAL],
    returns,
    emit(g, args, site) {
      const result = operate(
        g,
        args.map((arg, i) => assumed(g, arg, site.args[i])),
        site,
      )
      const mayOverflow = (site.returns as DecimalType).precision === MAX_DECIMAL_PRECISION
      return (mayOverflow ? emitChecked : assumed)(g, result, site.returns)
    },
  }
}

/** An operand at the result's scale. A literal is scaled now, so that the 1 of `1 - discount` stays as narrow as 100. */
function aligned(g: Emitter, args: readonly Value[], site: CallSite, index: number): ExactValue {
  const digits = scaleOf(site.returns) - scaleOf(site.args[index])
  const literal = site.literals[index] as Exact | undefined
  const scaled = literal === undefined ? undefined : shiftDigits(literal, digits)
  if (scaled !== undefined && fitsBits(scaled, 127)) return exact.exactLiteral(g, site.returns, scaled)
  return exact.rescale(g, asExact(args[index]), digits)
}

const SUM_TYPE = decimalResult((a, b) => ({
  whole: Math.max(wholeDigits(a), wholeDigits(b)) + 1,
  scale: Math.max(a.scale, b.scale),
}))

const additive = (operate: ExactOperation): ScalarOverload[] => [
  onExact(INTEGRAL, operate),
  onDecimals(SUM_TYPE, (g, args, site) => operate(g, aligned(g, args, site, 0), aligned(g, args, site, 1))),
  ...INTERVALS.map((type) => onExact(type, operate)),
]

const DECIMAL_PRODUCT = onDecimals(
  decimalResult((a, b) => ({ whole: wholeDigits(a) + wholeDigits(b), scale: a.scale + b.scale })),
  (g, [a, b]) => exact.multiply(g, asExact(a), asExact(b)),
)

const DECIMAL_QUOTIENT = onDecimals(
  decimalResult((a, b) => ({ whole: wholeDigits(a) + b.scale, scale: Math.max(a.scale, b.scale) })),
  (g, [a, b], site) => {
    const digits = scaleOf(site.returns) - scaleOf(site.args[0]) + scaleOf(site.args[1])
    return exact.divide(g, asExact(a), asExact(b), 'halfUp', digits)
  },
)

function decimalRemainder(g: Emitter, args: readonly Value[], site: CallSite): ExactValue {
  const [a, b] = args.map(asExact)
  const [dividendType, divisorType] = site.args as DecimalType[]
  const scale = scaleOf(site.returns)
  const remainder = () => exact.divide(g, a, aligned(g, args, site, 1), 'remainder', scale - dividendType.scale)
  if (wholeDigits(divisorType) + scale <= MAX_DECIMAL_PRECISION) return remainder()
  // A divisor too large to be scaled is larger than any dividend.
  const limit = powerOfTen(MAX_DECIMAL_PRECISION - scale + divisorType.scale)
  const scalable = and(
    exact.compareExact(g, b, '<', exact.exactLiteral(g, divisorType, limit)),
    exact.compareExact(g, b, '>', exact.exactLiteral(g, divisorType, negateExact(limit))),
  )
  return asExact(
    choose(g, site.returns, (give) =>
      g.when(
        scalable,
        () => give(remainder()),
        () => give(a),
      ),
    ),
  )
}

const REMAINDERS = [
  onExact(INTEGRAL, (g, a, b) => exact.divide(g, a, b, 'remainder')),
  onDecimals(
    decimalResult((a, b) => ({ whole: Math.min(wholeDigits(a), wholeDigits(b)), scale: Math.max(a.scale, b.scale) })),
    decimalRemainder,
  ),
  ...onFloats((a, b) => js`${a} % ${b}`),
]

/** A decimal's range is symmetric; the least of any other exact type has no opposite. */
export function emitNegated(g: Emitter, value: Value, type: Type): ExactValue {
  return (type.kind === 'decimal' ? assumed : emitChecked)(g, exact.negate(g, asExact(value)), type)
}

export const ARITHMETIC = [
  hidden('+', ...additive(exact.add), ...onFloats((a, b) => js`${a} + ${b}`), ...DATETIME_SUMS),
  hidden('-', ...additive(exact.subtract), ...onFloats((a, b) => js`${a} - ${b}`), ...DATETIME_DIFFERENCES),
  hidden(
    '*',
    onExact(INTEGRAL, exact.multiply),
    DECIMAL_PRODUCT,
    ...onFloats((a, b) => js`${a} * ${b}`),
    ...INTERVAL_PRODUCTS,
  ),
  hidden(
    '/',
    onExact(INTEGRAL, (g, a, b) => exact.divide(g, a, b, 'truncate')),
    DECIMAL_QUOTIENT,
    ...onFloats((a, b) => js`${a} / ${b}`),
    ...INTERVAL_QUOTIENTS,
  ),
  hidden('%', ...REMAINDERS),
  scalar('mod', 'Remainder of a division, with the sign of the dividend.', ...REMAINDERS),
  hidden(
    'negate',
    ...[INTEGRAL, ANY_DECIMAL, ...INTERVALS].map((type): ScalarOverload => ({
      args: [type],
      returns: type,
      emit: (g, [a], { returns }) => emitNegated(g, a, returns),
    })),
    ...[REAL, DOUBLE].map((type): ScalarOverload => ({
      args: [type],
      returns: type,
      emit: (g, [a]) => floatResult(g, type, js`-${asFloat(a).code}`),
    })),
  ),
]
