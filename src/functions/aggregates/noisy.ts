import { randomInt } from 'node:crypto'
import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, BOOLEAN, DOUBLE, type Type } from '../../types/index.js'
import type { Exact } from '../../values/index.js'
import { checkArgument } from '../numeric.js'
import { ANY, type Parameter } from '../overloads.js'
import { asDouble, COUNT, COUNT_TRUE, firstOf, sumOf } from './accumulators.js'
import { aggregate, type Accumulator, type AggregateOverload } from './declare.js'

/** Counts, sums and means with Gaussian noise added, so that a result does not give away any one row. */

/** Gives so many random bits, as a whole number. */
type Bits = (count: number) => number

const secureBits: Bits = (count) => randomInt(2 ** count)

/** The generator that Java's `Random` is specified to be, so that a seed gives the noise that it does in Presto. */
function seededBits(seed: Exact): Bits {
  const MULTIPLIER = 0x5deece66dn
  let state = BigInt(seed) ^ MULTIPLIER
  return (count) => {
    state = BigInt.asUintN(48, state * MULTIPLIER + 11n)
    return Number(state >> BigInt(48 - count))
  }
}

/** By Marsaglia's polar method. */
function noise(scale: number, seed: Exact | null): number {
  checkArgument(scale >= 0, 'Noise scale must be >= 0')
  const bits = seed === null ? secureBits : seededBits(seed)
  const coordinate = () => (bits(26) * 2 ** 27 + bits(27)) / 2 ** 52 - 1
  for (;;) {
    const [x, y] = [coordinate(), coordinate()]
    const square = x * x + y * y
    if (square > 0 && square < 1) return scale * (x * Math.sqrt((-2 * Math.log(square)) / square))
  }
}

interface Measure {
  readonly returns: Type
  readonly accumulators: readonly Accumulator[]
  of(g: Emitter, states: readonly Code<number>[], noise: Code<number>): Value
}

/** The second argument is the scale of the noise. A seed may follow the others. */
function noisy(args: readonly Parameter[], { returns, accumulators, of }: Measure): AggregateOverload[] {
  return [[], [BIGINT]].map((seed) => ({
    args: [...args, ...seed],
    returns,
    accumulators: [...accumulators, firstOf(1), ...seed.map(() => firstOf(args.length))],
    finish: (g, given) =>
      c.unlessNull(g, returns, given, (states) => {
        const [scale, seed] = states.slice(accumulators.length)
        const boxedSeed = seed ? (c.box(g, seed) as Code<Exact>) : js<null>`null`
        const measures = states.slice(0, accumulators.length).map((state) => asDouble(g, state))
        return of(g, measures, g.call(noise, asDouble(g, scale), boxedSeed))
      }),
  }))
}

const wholeCount = (count: number) => Math.min(Math.max(0, Math.round(count)), Number.MAX_SAFE_INTEGER)

const counted = (accumulator: Accumulator): Measure => ({
  returns: BIGINT,
  accumulators: [accumulator],
  of: (g, [count], noise) => c.unbox(g, BIGINT, g.call(wholeCount, js`${count} + ${noise}`)),
})

function clip(value: number, lower: number, upper: number): number {
  checkArgument(lower <= upper, 'Lower must be <= upper')
  return Math.min(Math.max(value, lower), upper)
}

const CLIPPED_SUM = sumOf('clipped sum', DOUBLE, (g, args) => {
  const [value, , lower, upper] = args.map((arg) => asDouble(g, arg))
  return c.floatValue(DOUBLE, upper ? g.constant(g.call(clip, value, lower, upper)) : value)
})

/** Each value may be clipped to a lower and an upper bound. */
function summed(of: (states: readonly Code<number>[]) => Code<number>): AggregateOverload[] {
  const measure: Measure = {
    returns: DOUBLE,
    accumulators: [CLIPPED_SUM, COUNT],
    of: (g, states, noise) => c.floatValue(DOUBLE, g.constant(js`${of(states)} + ${noise}`)),
  }
  return [[], [DOUBLE, DOUBLE]].flatMap((bounds) => noisy([DOUBLE, DOUBLE, ...bounds], measure))
}

export const NOISY_AGGREGATES = [
  aggregate('noisy_count_gaussian', 'Number of values, with noise.', ...noisy([ANY, DOUBLE], counted(COUNT))),
  aggregate(
    'noisy_count_if_gaussian',
    'Number of true values, with noise.',
    ...noisy([BOOLEAN, DOUBLE], counted(COUNT_TRUE)),
  ),
  aggregate('noisy_sum_gaussian', 'Sum of the values, with noise.', ...summed(([sum]) => sum)),
  aggregate(
    'noisy_avg_gaussian',
    'Mean of the values, with noise.',
    ...summed(([sum, count]) => js`${sum} / ${count}`),
  ),
]
