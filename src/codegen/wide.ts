import { SqlError } from '../errors/index.js'
import {
  divideExact,
  divideRounded,
  fromLimbs,
  LIMB,
  remainderExact,
  shiftDigits,
  writeLimbs,
  type Exact,
} from '../values/index.js'

/** 128-bit arithmetic that generated loops call. Operands come as limbs, and results are left in `RESULT`. */

export const RESULT = new Int32Array(4)

export const overflow = (): SqlError => new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', 'Decimal overflow')
export const divisionByZero = (): SqlError => new SqlError('DIVISION_BY_ZERO', 'Division by zero')

type Binary<Result = void> = (
  ...limbs: [a0: number, a1: number, a2: number, a3: number, b0: number, b1: number, b2: number, b3: number]
) => Result

const MAX_EXACT = 2 ** 53
const carry = (sum: number): number => Math.floor(sum / LIMB)

export function setResult(value: Exact): void {
  if (typeof value === 'bigint' && BigInt.asIntN(128, value) !== value) throw overflow()
  writeLimbs(value, RESULT, 0, 4)
}

/** Takes limbs that may have outgrown 32 bits, the lower three counted as unsigned. */
function settle(s0: number, s1: number, s2: number, s3: number): void {
  s1 += carry(s0)
  s2 += carry(s1)
  s3 += carry(s2)
  if (s3 !== (s3 | 0)) throw overflow()
  RESULT[0] = s0
  RESULT[1] = s1
  RESULT[2] = s2
  RESULT[3] = s3
}

export const addWide: Binary = (a0, a1, a2, a3, b0, b1, b2, b3) =>
  settle((a0 >>> 0) + (b0 >>> 0), (a1 >>> 0) + (b1 >>> 0), (a2 >>> 0) + (b2 >>> 0), a3 + b3)

export const subtractWide: Binary = (a0, a1, a2, a3, b0, b1, b2, b3) =>
  settle((a0 >>> 0) - (b0 >>> 0), (a1 >>> 0) - (b1 >>> 0), (a2 >>> 0) - (b2 >>> 0), a3 - b3)

export const compareWide: Binary<number> = (a0, a1, a2, a3, b0, b1, b2, b3) => {
  if (a3 !== b3) return a3 < b3 ? -1 : 1
  if (a2 !== b2) return a2 >>> 0 < b2 >>> 0 ? -1 : 1
  if (a1 !== b1) return a1 >>> 0 < b1 >>> 0 ? -1 : 1
  return a0 === b0 ? 0 : a0 >>> 0 < b0 >>> 0 ? -1 : 1
}

/** The nearest double. */
export function wideToDouble(l0: number, l1: number, l2: number, l3: number): number {
  return l2 === l1 >> 31 && l3 === l2 ? l1 * LIMB + (l0 >>> 0) : Number(fromLimbs(l0, l1, l2, l3))
}

/** Magnitudes in 16-bit digits, whose products and column sums a double holds exactly. */
const leftDigits = new Int32Array(8)
const rightDigits = new Int32Array(8)
const columns = new Float64Array(8)

function toDigits(l0: number, l1: number, l2: number, l3: number, digits: Int32Array): number {
  if (l3 < 0) subtractWide(0, 0, 0, 0, l0, l1, l2, l3)
  else addWide(0, 0, 0, 0, l0, l1, l2, l3)
  let count = 0
  for (let i = 0; i < 8; i++) {
    digits[i] = (RESULT[i >> 1] >>> (16 * (i & 1))) & 0xffff
    if (digits[i] !== 0) count = i + 1
  }
  return count
}

export const multiplyWide: Binary = (a0, a1, a2, a3, b0, b1, b2, b3) => {
  const product = wideToDouble(a0, a1, a2, a3) * wideToDouble(b0, b1, b2, b3)
  if (Math.abs(product) < MAX_EXACT) return writeLimbs(product, RESULT, 0, 4)
  const leftCount = toDigits(a0, a1, a2, a3, leftDigits)
  const rightCount = toDigits(b0, b1, b2, b3, rightDigits)
  if (leftCount + rightCount > 9) throw overflow()
  for (let i = 0; i < 8; i++) columns[i] = 0
  for (let i = 0; i < leftCount; i++) {
    for (let j = 0; j < rightCount; j++) columns[i + j] += leftDigits[i] * rightDigits[j]
  }
  const limb = (i: number) => columns[2 * i] + columns[2 * i + 1] * 0x10000
  settle(limb(0), limb(1), limb(2), limb(3))
  if (product < 0) subtractWide(0, 0, 0, 0, RESULT[0], RESULT[1], RESULT[2], RESULT[3])
}

const DIVISIONS = { truncate: divideExact, halfUp: divideRounded, remainder: remainderExact }

export type Division = keyof typeof DIVISIONS

/** Divides `dividend * 10 ** digits`. Only operands that a double cannot hold take the slow way. */
export function divideScaled(dividend: Exact, digits: number, divisor: Exact, division: Division): Exact {
  if (divisor === 0) throw divisionByZero()
  return DIVISIONS[division](shiftDigits(dividend, digits), divisor)
}
