import { ENTRY_COUNT, FIRST_REGISTER, PREFIX_BITS, SPARSE, TAG } from './hyperloglog.js'
import { int16At } from './little-endian.js'

/** How many distinct hashes went into a sketch, as HyperLogLog++ estimates it. */

/** While more than this share of the registers is empty, that share tells the most. */
const ENOUGH_EMPTY = 0.4
/** Past this many hashes a register, the raw estimate has no bias to speak of. */
const UNBIASED_LOAD = 5
const LIMIT_OF_ALPHA = 1 / (2 * Math.LN2)
const ALPHAS: Partial<Record<number, number>> = { 16: 0.673, 32: 0.697, 64: 0.709 }
const INVERSE_POWERS = Float64Array.from({ length: 256 }, (_, rank) => 2 ** -rank)

const linearCount = (empty: number, all: number) => Math.round(all * Math.log(all / empty))

export function estimate(sketch: Uint8Array): number {
  if (sketch[TAG] === SPARSE) return linearCount(2 ** PREFIX_BITS - int16At(sketch, ENTRY_COUNT), 2 ** PREFIX_BITS)
  const registers = sketch.length - FIRST_REGISTER
  let empty = 0
  let sum = 0
  for (let at = FIRST_REGISTER; at < sketch.length; at++) {
    if (sketch[at] === 0) empty++
    sum += INVERSE_POWERS[sketch[at]]
  }
  if (empty > ENOUGH_EMPTY * registers) return linearCount(empty, registers)
  const alpha = ALPHAS[registers] ?? 0.7213 / (1 + 1.079 / registers)
  const load = (alpha * registers) / sum
  return Math.round(registers * (load > UNBIASED_LOAD ? load : withoutBias(load)))
}

/** The raw estimate that is to be expected where each register has had a Poisson number of hashes, with this mean. */
function expectedRaw(load: number): number {
  let mean = 0
  for (let rank = 0; rank < 32; rank++) mean += INVERSE_POWERS[rank + 1] * Math.exp(-load * INVERSE_POWERS[rank])
  return LIMIT_OF_ALPHA / mean
}

/** Airlift looks the bias up in tables that were simulated. This solves for it, and so differs by their noise. */
function withoutBias(raw: number): number {
  let load = raw
  for (let step = 0; step < 20; step++) load += raw - expectedRaw(load)
  return load
}
