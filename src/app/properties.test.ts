import { expect } from 'chai'
import { parseProperties } from './properties.js'

describe('a properties file', () => {
  const parse = (text, environment = {}) => Object.fromEntries(parseProperties(text, environment))

  it("has Java's syntax", () => {
    const text = '\uFEFF# note\r\n! note\r\na = 1 \r\nb:2\nc 3\nd\\ e=one, \\\n   two\nf=\\u00e9\\:#=\ng\na=last'
    expect(parse(text)).to.eql({ a: 'last', b: '2', c: '3', 'd e': 'one, two', f: 'é:#=', g: '' })
  })

  it('takes values from the environment just as they are', () => {
    expect(parse('key=${ENV:A}/${ENV:B} ', { A: '$&\\n${ENV:B}', B: '' })).to.eql({ key: '$&\\n${ENV:B}/' })
  })

  it('names a missing variable, and nothing else of the value', () => {
    expect(() => parse('key=secret${ENV:A}')).to.throw(/^key needs the environment variable A, which is not set$/)
  })
})
