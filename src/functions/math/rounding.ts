import {
  decimal,
  DOUBLE,
  INTEGER,
  MAX_DECIMAL_PRECISION,
  REAL,
  type DecimalType,
  type Type,
} from '../../types/index.js'
import {
  divideExact,
  divideFloor,
  divideRounded,
  multiplyExact,
  negateExact,
  powerOfTen,
  shortestReal,
  type Exact,
} from '../../values/index.js'
import { wholeDigits } from './arithmetic.js'
import { roundHalfAway } from '../casts/numbers.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { onEitherFloat } from './basics.js'
import { checked, scaleOf } from '../numeric.js'
import { ANY_DECIMAL, derived, family, INTEGRAL, type Derived, type Pattern } from '../overloads.js'

/** A division that says which way a value is rounded. */
type Division = (dividend: Exact, divisor: Exact) => Exact

const divideCeiling: Division = (dividend, divisor) => negateExact(divideFloor(negateExact(dividend), divisor))

const fromDecimal = (resultOf: (type: DecimalType) => DecimalType): Derived =>
  derived('decimal(rp,rs)', ([type]) => resultOf(type as DecimalType))

/** Rounding away from zero may carry into one more digit. */
const ROUNDED_WHOLE = fromDecimal((type) => decimal(wholeDigits(type) + Math.min(type.scale, 1), 0))
const TRUNCATED_WHOLE = fromDecimal((type) => decimal(Math.max(1, wholeDigits(type)), 0))
const ONE_DIGIT_MORE = fromDecimal((type) => decimal(Math.min(MAX_DECIMAL_PRECISION, type.precision + 1), type.scale))

export const ALREADY_WHOLE: ScalarOverload = { args: [INTEGRAL], returns: INTEGRAL, emit: (_, [value]) => value }

function toWhole(divide: Division, returns = ROUNDED_WHOLE): ScalarOverload {
  return {
    args: [ANY_DECIMAL],
    returns,
    prepare({ args: [type] }) {
      const one = powerOfTen(scaleOf(type))
      return (value: Exact) => divide(value, one)
    },
  }
}

/** Keeps the scale, and makes zeros of the digits after the given place. */
function rounder(divide: Division, type: Type) {
  const scale = scaleOf(type)
  return (value: Exact, places: number) => {
    const dropped = Math.min(scale - places, MAX_DECIMAL_PRECISION + 1)
    if (dropped <= 0) return value
    const unit = powerOfTen(dropped)
    return checked(multiplyExact(divide(value, unit), unit), type)
  }
}

function toPlaces(type: Pattern, divide: Division, returns: Derived = type): ScalarOverload {
  return { args: [type, INTEGER], returns, prepare: (site) => rounder(divide, site.returns) }
}

/** Scales in floating point as Presto does, so 1.005e0 rounds to 1 and 2.675e0 to 2.68. */
function roundDouble(value: number, places: number): number {
  const factor = places >= 0 && places <= 22 ? Number(powerOfTen(places)) : Number(`1e${places}`)
  const scaled = value * factor
  return Number.isFinite(scaled) ? roundHalfAway(scaled) / factor : value
}

/** Cuts the shortest text of the value, so that 0.29e0 stays 0.29 although the double lies below it. */
function truncateDouble(value: number, places: number): number {
  if (!Number.isFinite(value)) return value
  const [mantissa, exponent] = Math.abs(value).toExponential().split('e')
  const kept = mantissa.replace('.', '').slice(0, Math.max(0, Number(exponent) + 1 + places))
  return Math.sign(value) * Number(`0.${kept}e${Number(exponent) + 1}`) + 0
}

export const ROUND = scalar(
  'round',
  'Rounds to a whole number or to decimal places, with a half going away from zero.',
  ALREADY_WHOLE,
  toWhole(divideRounded),
  ...onEitherFloat(roundHalfAway),
  toPlaces(INTEGRAL, divideRounded),
  toPlaces(ANY_DECIMAL, divideRounded, ONE_DIGIT_MORE),
  {
    args: [REAL, INTEGER],
    returns: REAL,
    impl: (value: number, places: number) => Math.fround(roundDouble(value, places)),
  },
  { args: [DOUBLE, INTEGER], returns: DOUBLE, impl: roundDouble },
)

const MOST_SHORT_DIGITS = 18

/** Presto does not carry into a digit that a short decimal's type lacks: 0.7 and 9.9 round to 0 at their first place. */
const PRESTO_ROUND_DECIMAL: ScalarOverload = {
  args: [family('decimal(p,s)', (arg) => (arg.kind === 'decimal' ? arg : undefined)), INTEGER],
  returns: ONE_DIGIT_MORE,
  prepare(site) {
    const type = site.args[0] as DecimalType
    const round = rounder(divideRounded, site.returns)
    const lastLost = type.precision < MOST_SHORT_DIGITS ? -wholeDigits(type) : -Infinity
    return (value: Exact, places: number) => (places <= lastLost ? 0 : round(value, places))
  },
}

export const ROUNDING = [
  ROUND,
  hidden('presto round', PRESTO_ROUND_DECIMAL),
  scalar('floor', 'Rounds down to a whole number.', ALREADY_WHOLE, toWhole(divideFloor), ...onEitherFloat(Math.floor)),
  scalar(
    ['ceiling', 'ceil'],
    'Rounds up to a whole number.',
    ALREADY_WHOLE,
    toWhole(divideCeiling),
    ...onEitherFloat(Math.ceil),
  ),
  scalar(
    'truncate',
    'Rounds toward zero, to a whole number or to decimal places.',
    toWhole(divideExact, TRUNCATED_WHOLE),
    ...onEitherFloat(Math.trunc),
    toPlaces(ANY_DECIMAL, divideExact),
    {
      args: [REAL, INTEGER],
      returns: REAL,
      impl: (value: number, places: number) => Math.fround(truncateDouble(shortestReal(value), places)),
    },
    { args: [DOUBLE, INTEGER], returns: DOUBLE, impl: truncateDouble },
  ),
]
