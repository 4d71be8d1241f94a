import { expect } from 'chai'
import fc from 'fast-check'
import { fromLimbs } from './limbs.js'
import {
  joinTicks,
  lowTicksOfZoned,
  millisOfRough,
  roughTicks,
  roughTicksOfZoned,
  ticksBeyond,
} from './moment-limbs.js'

describe('the limbs of a moment', () => {
  const allMillis = fc.oneof(fc.integer(), fc.integer({ min: -(2 ** 51), max: 2 ** 51 - 1 }))
  const keys = fc.oneof(fc.constant(-1), fc.nat(4095))

  for (const factor of [10, 1e3, 1e6, 1e9]) {
    it(`are joined and split as BigInts would be, at ${factor} ticks a millisecond`, () => {
      const property = fc.property(allMillis, fc.nat(factor - 1), keys, (millis, rest, key) => {
        const limbs = new Int32Array(4)
        joinTicks(limbs, millis, factor, rest, key)
        const ticks = BigInt(millis) * BigInt(factor) + BigInt(rest)
        expect(BigInt(fromLimbs(...limbs))).to.equal(key < 0 ? ticks : 4096n * ticks + BigInt(key))

        const low = key < 0 ? limbs[0] : lowTicksOfZoned(limbs[0], limbs[1])
        expect(millisOfRough((key < 0 ? roughTicks : roughTicksOfZoned)(...limbs), low, factor)).to.equal(millis)
        expect(ticksBeyond(millis, low, factor)).to.equal(rest)
      })
      fc.assert(property, { numRuns: 2000 })
    })
  }
})
