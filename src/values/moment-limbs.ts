import { ZONE_BITS } from '../types/index.js'
import { LIMB } from './limbs.js'

/**
 * Between the ticks of a time or timestamp, which may need 128 bits, and its parts, which all fit in doubles:
 * milliseconds, the ticks left over, and the key of its zone. A double gives the high bits of a result and 32-bit
 * arithmetic the low ones, so none of this needs a BigInt.
 */

export const ZONE_KEYS = 2 ** ZONE_BITS

/** The double nearest to four limbs, give or take its last bit. */
export const roughTicks = (l0: number, l1: number, l2: number, l3: number): number =>
  ((l3 * LIMB + (l2 >>> 0)) * LIMB + (l1 >>> 0)) * LIMB + (l0 >>> 0)

export const roughTicksOfZoned = (l0: number, l1: number, l2: number, l3: number): number =>
  roughTicks(l0 & -ZONE_KEYS, l1, l2, l3) / ZONE_KEYS

export const lowTicksOfZoned = (l0: number, l1: number): number => (l0 >>> ZONE_BITS) | (l1 << (32 - ZONE_BITS))

/** The ticks beyond these milliseconds, from the low 32 bits of them all. */
export const ticksBeyond = (millis: number, low: number, ticksPerMilli: number): number =>
  (low - Math.imul(millis, ticksPerMilli)) | 0

/** Rounds down. What is left over of a first guess shows how far off that is. */
export function millisOfRough(rough: number, low: number, ticksPerMilli: number): number {
  const guess = Math.round(rough / ticksPerMilli)
  return guess + Math.floor(ticksBeyond(guess, low, ticksPerMilli) / ticksPerMilli)
}

/** Writes the four limbs of `count * factor + rest`, with a zone's key below them unless `key` is negative. */
export function joinTicks(limbs: Int32Array, count: number, factor: number, rest: number, key: number): void {
  const low = (Math.imul(count, factor) + rest) | 0
  const upper = Math.round((count * factor + rest - (low >>> 0)) / LIMB)
  const middle = upper | 0
  const high = Math.floor(upper / LIMB)
  const isZoned = key >= 0
  limbs[0] = isZoned ? (low << ZONE_BITS) | key : low
  limbs[1] = isZoned ? (middle << ZONE_BITS) | (low >>> (32 - ZONE_BITS)) : middle
  limbs[2] = isZoned ? (high << ZONE_BITS) | (middle >>> (32 - ZONE_BITS)) : high
  limbs[3] = high >> (isZoned ? 32 - ZONE_BITS : 31)
}
