import { asExact, choose, exact, js, narrowValue, ZERO, type Emitter, type Value } from '../../codegen/index.js'
import { BOOLEAN, decimal, DOUBLE, REAL } from '../../types/index.js'
import { emitNegated } from './arithmetic.js'
import { scalar, type Emit, type ScalarOverload } from '../declare.js'
import { ANY_DECIMAL, INTEGRAL } from '../overloads.js'

/** For a function whose result is a real whenever its argument is. */
export const onEitherFloat = (impl: (value: number) => number): ScalarOverload[] =>
  [REAL, DOUBLE].map((type) => ({ args: [type], returns: type, impl }))

export const onDouble = (impl: (value: number) => number): ScalarOverload => ({ args: [DOUBLE], returns: DOUBLE, impl })

export const onDoubles = (impl: (x: number, y: number) => number): ScalarOverload => ({
  args: [DOUBLE, DOUBLE],
  returns: DOUBLE,
  impl,
})

const versusZero = (g: Emitter, value: Value, comparison: '<' | '>') =>
  exact.compareExact(g, asExact(value), comparison, narrowValue(value.type, ZERO, 0))

const emitAbs: Emit = (g, [value], { returns }) =>
  choose(g, returns, (give) =>
    g.when(
      versusZero(g, value, '<'),
      () => give(emitNegated(g, value, returns)),
      () => give(value),
    ),
  )

const emitSign: Emit = (g, [value], { returns }) =>
  narrowValue(returns, g.constant(js`${versusZero(g, value, '<')} ? -1 : +${versusZero(g, value, '>')}`), 1)

const logarithm = (base: number, x: number) => Math.log(x) / Math.log(base)

const constant = (value: number): ScalarOverload => ({ args: [], returns: DOUBLE, impl: () => value })

const testing = (impl: (value: number) => boolean): ScalarOverload => ({ args: [DOUBLE], returns: BOOLEAN, impl })

export const MATH = [
  scalar(
    'abs',
    'Absolute value.',
    ...[INTEGRAL, ANY_DECIMAL].map((type) => ({ args: [type], returns: type, emit: emitAbs })),
    ...onEitherFloat(Math.abs),
  ),
  scalar(
    'sign',
    '-1, 0 or 1, as the number is negative, zero or positive.',
    { args: [INTEGRAL], returns: INTEGRAL, emit: emitSign },
    { args: [ANY_DECIMAL], returns: decimal(1, 0), emit: emitSign },
    ...onEitherFloat(Math.sign),
  ),
  scalar(['power', 'pow'], 'A number raised to a power.', onDoubles(Math.pow)),
  scalar('sqrt', 'Square root.', onDouble(Math.sqrt)),
  scalar('cbrt', 'Cube root.', onDouble(Math.cbrt)),
  scalar('exp', "Euler's number raised to a power.", onDouble(Math.exp)),
  scalar('ln', 'Natural logarithm.', onDouble(Math.log)),
  scalar('log', 'Logarithm of the second number, to the base of the first.', onDoubles(logarithm)),
  scalar(
    'log2',
    'Logarithm to base 2.',
    onDouble((x) => logarithm(2, x)),
  ),
  scalar('log10', 'Logarithm to base 10.', onDouble(Math.log10)),
  scalar('sin', 'Sine.', onDouble(Math.sin)),
  scalar('cos', 'Cosine.', onDouble(Math.cos)),
  scalar('tan', 'Tangent.', onDouble(Math.tan)),
  scalar('asin', 'Arc sine.', onDouble(Math.asin)),
  scalar('acos', 'Arc cosine.', onDouble(Math.acos)),
  scalar('atan', 'Arc tangent.', onDouble(Math.atan)),
  scalar('atan2', 'The angle of a point, given y and then x.', onDoubles(Math.atan2)),
  scalar('sinh', 'Hyperbolic sine.', onDouble(Math.sinh)),
  scalar('cosh', 'Hyperbolic cosine.', onDouble(Math.cosh)),
  scalar('tanh', 'Hyperbolic tangent.', onDouble(Math.tanh)),
  scalar(
    'degrees',
    'Converts radians to degrees.',
    onDouble((x) => x * (180 / Math.PI)),
  ),
  scalar(
    'radians',
    'Converts degrees to radians.',
    onDouble((x) => x * (Math.PI / 180)),
  ),
  scalar('e', "Euler's number.", constant(Math.E)),
  scalar('pi', 'The constant π.', constant(Math.PI)),
  scalar('nan', 'Not a number.', constant(NaN)),
  scalar('infinity', 'Positive infinity.', constant(Infinity)),
  scalar('is_nan', 'Whether the value is not a number.', testing(Number.isNaN)),
  scalar('is_finite', 'Whether the value is neither infinite nor NaN.', testing(Number.isFinite)),
  scalar(
    'is_infinite',
    'Whether the value is infinite.',
    testing((x) => Math.abs(x) === Infinity),
  ),
]
