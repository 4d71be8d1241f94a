import { randomFillSync } from 'node:crypto'
import { DOUBLE } from '../../types/index.js'
import { addExact, exact, LIMB, subtractExact, type Exact } from '../../values/index.js'
import { scalar, type ScalarOverload } from '../declare.js'
import { checkArgument } from '../numeric.js'
import { INTEGRAL } from '../overloads.js'

/** Gives a number from 0 up to but not including 1. */
type Source = () => number

const pool = new Uint32Array(1024)
let unused = 0

const secureRandom: Source = () => {
  if (unused === 0) unused = randomFillSync(pool).length
  return ((pool[--unused] >>> 11) * LIMB + pool[--unused]) / 2 ** 53
}

/** From 0 up to a positive bound. */
function below(source: Source, bound: Exact): Exact {
  if (bound <= LIMB) return Math.floor(source() * Number(bound))
  if (typeof bound === 'number') {
    const highs = Math.ceil(bound / LIMB)
    for (;;) {
      const candidate = Math.floor(source() * highs) * LIMB + Math.floor(source() * LIMB)
      if (candidate < bound) return candidate
    }
  }
  // With twice the bits that a bound can have, the remainder's bias cannot be told.
  let bits = 0n
  for (let i = 0; i < 4; i++) bits = (bits << 32n) | BigInt(below(source, LIMB))
  return exact(bits % bound)
}

const checkBounds = (start: Exact, stop: Exact) =>
  checkArgument(start < stop, 'start value must be less than stop value')

const overloadsOf = (source: Source): ScalarOverload[] => [
  { args: [], returns: DOUBLE, volatile: true, impl: source },
  {
    args: [INTEGRAL, INTEGRAL],
    returns: INTEGRAL,
    volatile: true,
    impl(start: Exact, stop: Exact) {
      checkBounds(start, stop)
      return addExact(start, below(source, subtractExact(stop, start)))
    },
  },
]

function randomBelow(bound: Exact): Exact {
  checkArgument(bound > 0, 'bound must be positive')
  return below(Math.random, bound)
}

function secureBetween(start: number, stop: number): number {
  checkBounds(start, stop)
  const fraction = secureRandom()
  const value = start * (1 - fraction) + stop * fraction
  return value >= start && value < stop ? value : start
}

export const RANDOM = [
  scalar(
    ['random', 'rand'],
    'A pseudo-random number from 0 or a start, up to but not including 1 or a bound.',
    ...overloadsOf(Math.random),
    { args: [INTEGRAL], returns: INTEGRAL, volatile: true, impl: randomBelow },
  ),
  scalar(
    ['secure_random', 'secure_rand'],
    'A cryptographically secure random number from 0 or a start, up to but not including 1 or a bound.',
    ...overloadsOf(secureRandom),
    { args: [DOUBLE, DOUBLE], returns: DOUBLE, volatile: true, impl: secureBetween },
  ),
]
