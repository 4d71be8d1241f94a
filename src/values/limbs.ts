import { exact, type Exact } from './value.js'

/** Whole numbers of up to 128 bits as signed 32-bit limbs in two's complement, the lowest first. */

export const LIMB = 2 ** 32

export function fromLimbs(l0: number, l1: number, l2: number, l3: number): Exact {
  const sign = l1 >> 31
  if (l2 === sign && l3 === sign) {
    const narrow = l1 * LIMB + (l0 >>> 0)
    if (Number.isSafeInteger(narrow)) return narrow
  }
  return exact((BigInt(l3) << 96n) | (BigInt(l2 >>> 0) << 64n) | (BigInt(l1 >>> 0) << 32n) | BigInt(l0 >>> 0))
}

export function readLimbs(limbs: Int32Array, at: number, width: number): Exact {
  const sign = limbs[at + 1] >> 31
  return width === 2
    ? fromLimbs(limbs[at], limbs[at + 1], sign, sign)
    : fromLimbs(limbs[at], limbs[at + 1], limbs[at + 2], limbs[at + 3])
}

export function writeLimbs(value: Exact, limbs: Int32Array, at: number, width: number): void {
  if (typeof value === 'bigint') {
    for (let i = 0; i < width; i++) limbs[at + i] = Number(BigInt.asIntN(32, value >> BigInt(32 * i)))
    return
  }
  limbs[at] = value | 0
  limbs[at + 1] = Math.floor(value / LIMB)
  if (width === 4) limbs[at + 2] = limbs[at + 3] = value < 0 ? -1 : 0
}
