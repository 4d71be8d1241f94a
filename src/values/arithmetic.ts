import { exact, type Exact } from './value.js'

/** Arithmetic on whole numbers of any size. Each step stays in doubles while they are exact, and never gives -0. */

const POWERS_OF_TEN = Array.from({ length: 77 }, (_, digits) => exact(10n ** BigInt(digits)))

export const powerOfTen = (digits: number): Exact => POWERS_OF_TEN[digits] ?? 10n ** BigInt(digits)

export const negateExact = (a: Exact): Exact => (typeof a === 'number' ? 0 - a : -a)

export const absExact = (a: Exact): Exact => (a < 0 ? -a : a)

export function addExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a + b) <= Number.MAX_SAFE_INTEGER) return a + b
  return exact(BigInt(a) + BigInt(b))
}

export const subtractExact = (a: Exact, b: Exact): Exact => addExact(a, negateExact(b))

export function multiplyExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a * b) <= Number.MAX_SAFE_INTEGER) return a * b + 0
  return exact(BigInt(a) * BigInt(b))
}

/** Rounds toward zero. A quotient of safe integers is never so near a whole number that the double reaches it. */
export function divideExact(a: Exact, b: Exact): Exact {
  return typeof a === 'number' && typeof b === 'number' ? Math.trunc(a / b) + 0 : exact(BigInt(a) / BigInt(b))
}

/** Has the sign of `a`. */
export function remainderExact(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number') return a - Math.trunc(a / b) * b
  return exact(BigInt(a) % BigInt(b))
}

/** Rounds down, for a positive `b`. */
export function divideFloor(a: Exact, b: Exact): Exact {
  if (typeof a === 'number' && typeof b === 'number') return Math.floor(a / b)
  const quotient = divideExact(a, b)
  return remainderExact(a, b) < 0 ? addExact(quotient, -1) : quotient
}

/** What `divideFloor` leaves: from 0 up to `b`. */
export function remainderFloor(a: Exact, b: Exact): Exact {
  const remainder = remainderExact(a, b)
  return remainder < 0 ? addExact(remainder, b) : remainder
}

/** Rounds to the nearest, and a half away from zero. */
export function divideRounded(a: Exact, b: Exact): Exact {
  const quotient = divideExact(a, b)
  if (multiplyExact(absExact(remainderExact(a, b)), 2) < absExact(b)) return quotient
  return addExact(quotient, a < 0 === b < 0 ? 1 : -1)
}

/** Moves the point `digits` places to the right, or to the left with rounding as `divideRounded` does it. */
export function shiftDigits(a: Exact, digits: number): Exact {
  return digits >= 0 ? multiplyExact(a, powerOfTen(digits)) : divideRounded(a, powerOfTen(-digits))
}

const POWERS_OF_TWO = Float64Array.from({ length: 128 }, (_, bits) => 2 ** bits)

/** Whether `-(2 ** bits) <= a < 2 ** bits`. */
export const fitsBits = (a: Exact, bits: number): boolean => a >= -POWERS_OF_TWO[bits] && a < POWERS_OF_TWO[bits]

export const fitsDigits = (a: Exact, digits: number): boolean => absExact(a) < powerOfTen(digits)

/** The exact value of a double that has no fraction. */
export const exactOfWhole = (whole: number): Exact => (Number.isSafeInteger(whole) ? whole + 0 : BigInt(whole))
