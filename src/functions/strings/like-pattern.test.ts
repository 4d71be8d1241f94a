import { expect } from 'chai'
import fc from 'fast-check'
import { encodeText } from '../../values/index.js'
import { LikePattern } from './like-pattern.js'

/** Between neighbours that would change the answer if they were read. */
function like(text, pattern) {
  const bytes = encodeText(`a${text}b`)
  return new LikePattern(pattern, '!').matches(bytes, 1, bytes.length - 1)
}

describe('LikePattern', () => {
  it('agrees with a regular expression', () => {
    const AS_REGEXP = { a: 'a', b: 'b', ab: 'ab', é: 'é', '😀': '😀', '%': '.*', _: '.', '!%': '%', '!!': '!' }
    const text = fc.string({ unit: fc.constantFrom('a', 'a', 'b', 'b', 'é', '😀', '%', '!', '\n'), maxLength: 7 })
    const tokens = fc.array(fc.constantFrom('%', '%', '%', '_', ...Object.keys(AS_REGEXP)), { maxLength: 6 })
    const agrees = (value, parts) =>
      like(value, parts.join('')) === new RegExp(`^${parts.map((part) => AS_REGEXP[part]).join('')}$`, 'su').test(value)
    fc.assert(fc.property(text, tokens, agrees), { seed: 1, numRuns: 20_000 })
  })

  it('finds a long literal wherever it starts', () => {
    const needle = `b${'a'.repeat(300)}c`
    for (let before = 0; before < 600; before++) expect(like('d'.repeat(before) + needle, `%${needle}%`)).to.equal(true)
  })

  it('does not backtrack', () => {
    expect(like('a'.repeat(100_000), `${'%a_'.repeat(50)}%b%`)).to.equal(false)
  })
})
