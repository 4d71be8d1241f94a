import { ENTRY_COUNT, FIRST_REGISTER, PREFIX_BITS, SPARSE, TAG } from './hyperloglog.js'
import { int16At } from './little-endian.js'

/** How many distinct hashes went into a sketch, as HyperLogLog++ estimates it. */

/** While more than this share of the registers is empty, that share tells the most. */
const ENOUGH_EMPTY = 0.4
/** Past this many hashes a register, the raw estimate has no bias to speak of. */
const UNBIASED_LOAD = 5
const ALPHAS: Partial<Record<number, number>> = { 16: 0.673, 32: 0.697, 64: 0.709 }
const INVERSE_POWERS = Float64Array.from({ length: 256 }, (_, rank) => 2 ** -rank)

const alphaOf = (registers: number) => ALPHAS[registers] ?? 0.7213 / (1 + 1.079 / registers)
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
  const load = (alphaOf(registers) * registers) / sum
  return Math.round(registers * (load > UNBIASED_LOAD ? load : withoutBias(load, registers)))
}

/** The raw estimate a register that is to be expected of so many hashes a register, to the second order. */
function expectedRaw(load: number, registers: number): number {
  let halves = 0
  let quarters = 0
  for (let rank = 0; rank < 32; rank++) {
    const chanceOfNoMore = Math.exp(-load * INVERSE_POWERS[rank])
    halves += INVERSE_POWERS[rank] * chanceOfNoMore
    quarters += INVERSE_POWERS[2 * rank] * chanceOfNoMore
  }
  // Of one register's inverse power. The last term is there because the number of hashes is fixed.
  const mean = halves / 2
  const variance = 0.75 * quarters - mean * mean - (load * quarters * quarters) / 4
  return (alphaOf(registers) / mean) * (1 + variance / (mean * mean * registers))
}

/** Airlift looks the bias up in tables that were simulated. This solves for it, and so differs by their noise. */
function withoutBias(raw: number, registers: number): number {
  let load = raw
  for (let step = 0; step < 16; step++) load += raw - expectedRaw(load, registers)
  return load
}
