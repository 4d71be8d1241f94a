import { asExact, choose, exact, js, narrowValue, ZERO, type Emitter, type Value } from '../../codegen/index.js'
import { BOOLEAN, decimal, DOUBLE, REAL } from '../../types/index.js'
import { addExact, exact as toExact, subtractExact, type Exact } from '../../values/index.js'
import { emitNegated } from './arithmetic.js'
import { scalar, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { ANY_DECIMAL, INTEGRAL } from '../overloads.js'

/** For a function whose result is a real whenever its argument is. */
export const onEitherFloat = (impl: (value: number) => number): ScalarOverload[] =>
  [REAL, DOUBLE].map((type) => ({ args: [type], returns: type, impl }))

const onDouble = (impl: (value: number) => number): ScalarOverload => ({ args: [DOUBLE], returns: DOUBLE, impl })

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

/** From 0 up to a positive bound. */
function randomBelow(bound: Exact): Exact {
  if (bound <= 2 ** 32) return Math.floor(Math.random() * Number(bound))
  // With twice the bits that a bound can have, the remainder's bias cannot be told.
  let bits = 0n
  for (let i = 0; i < 4; i++) bits = (bits << 32n) | BigInt(randomBelow(2 ** 32))
  return toExact(bits % BigInt(bound))
}

function randomBetween(start: Exact, stop: Exact): Exact {
  if (start >= stop)
    throw invalidArgument(start === 0 ? 'bound must be positive' : 'start value must be less than stop value')
  return addExact(start, randomBelow(subtractExact(stop, start)))
}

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
  scalar(['power', 'pow'], 'A number raised to a power.', { args: [DOUBLE, DOUBLE], returns: DOUBLE, impl: Math.pow }),
  scalar('sqrt', 'Square root.', onDouble(Math.sqrt)),
  scalar('exp', "Euler's number raised to a power.", onDouble(Math.exp)),
  scalar('ln', 'Natural logarithm.', onDouble(Math.log)),
  scalar('log10', 'Logarithm to base 10.', onDouble(Math.log10)),
  scalar('nan', 'Not a number.', { args: [], returns: DOUBLE, impl: () => NaN }),
  scalar('infinity', 'Positive infinity.', { args: [], returns: DOUBLE, impl: () => Infinity }),
  scalar('is_nan', 'Whether the value is not a number.', { args: [DOUBLE], returns: BOOLEAN, impl: Number.isNaN }),
  scalar(
    ['random', 'rand'],
    'A pseudo-random number from 0 or a start, up to but not including 1 or a bound.',
    { args: [], returns: DOUBLE, volatile: true, impl: Math.random },
    { args: [INTEGRAL], returns: INTEGRAL, volatile: true, impl: (bound: Exact) => randomBetween(0, bound) },
    { args: [INTEGRAL, INTEGRAL], returns: INTEGRAL, volatile: true, impl: randomBetween },
  ),
]
