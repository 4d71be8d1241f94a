import { expect } from 'chai'
import fc from 'fast-check'
import * as arithmetic from './arithmetic.js'
import { exact } from './value.js'

const SEEDED = { seed: 1, numRuns: 5000 }

const nearPowerOfTwo = fc
  .tuple(fc.constantFrom(0n, 26n, 27n, 52n, 53n, 63n), fc.bigInt(-3n, 3n), fc.constantFrom(1n, -1n))
  .map(([bits, offset, sign]) => sign * (2n ** bits + offset))
const whole = fc.oneof(nearPowerOfTwo, fc.bigInt(-(2n ** 54n), 2n ** 54n), fc.bigInt(-20n, 20n))
const nonZero = whole.filter((value) => value !== 0n)
const abs = (value) => (value < 0n ? -value : value)
const positive = nonZero.map(abs)

describe('exact arithmetic', () => {
  const OPERATIONS = {
    addExact: [whole, (a, b) => a + b],
    subtractExact: [whole, (a, b) => a - b],
    multiplyExact: [whole, (a, b) => a * b],
    divideExact: [nonZero, (a, b) => a / b],
    remainderExact: [nonZero, (a, b) => a % b],
    divideFloor: [positive, (a, b) => (a - (((a % b) + b) % b)) / b],
    remainderFloor: [positive, (a, b) => ((a % b) + b) % b],
    divideRounded: [nonZero, (a, b) => (a * b < 0n ? -1n : 1n) * ((2n * abs(a) + abs(b)) / (2n * abs(b)))],
  } as const

  for (const [name, [right, expected]] of Object.entries(OPERATIONS)) {
    it(`${name} agrees with BigInt on both sides of 2^53, and never gives -0`, () => {
      const agrees = (a, b) => Object.is(arithmetic[name](exact(a), exact(b)), exact(expected(a, b)))
      fc.assert(fc.property(whole, right, agrees), SEEDED)
    })
  }

  it('knows the ends of a range to the last digit', () => {
    const ends = [-(2n ** 63n) - 1n, -(2n ** 63n), 2n ** 63n - 1n, 2n ** 63n]
    expect(ends.map((value) => arithmetic.fitsBits(value, 63))).to.eql([false, true, true, false])
    expect([1n - 10n ** 38n, -(10n ** 38n)].map((value) => arithmetic.fitsDigits(value, 38))).to.eql([true, false])
  })
})
