import fc from 'fast-check'
import { Needle, NOT_FOUND } from './search.js'

describe('Needle', () => {
  it('finds the first occurrence within a range, whatever its length', () => {
    const text = (minLength, maxLength) =>
      fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'b'), minLength, maxLength })
    const agrees = (before, sought, after, start, cut) => {
      const bytes = Buffer.from(before + sought + after)
      const end = Math.max(0, bytes.length - cut)
      const at = bytes.subarray(0, end).indexOf(sought, start)
      return new Needle(Buffer.from(sought)).endIn(bytes, start, end) === (at < 0 ? NOT_FOUND : at + sought.length)
    }
    const sought = fc.oneof(text(1, 8), text(15, 20))
    fc.assert(fc.property(text(0, 30), sought, text(0, 4), fc.nat(3), fc.nat(3), agrees), { seed: 1, numRuns: 5000 })
  })
})
