import { expect } from 'chai'
import { glueExpression } from './glue-expression.js'

const closed = (value) => ({ value, inclusive: true })
const point = (value) => ({ low: closed(value), high: closed(value) })
const domain = (...ranges) => ({ ranges, nullAllowed: false })

function expression(domains, type = 'string') {
  const keys = Object.keys(domains).map((name) => ({ name, type }))
  return glueExpression(keys, new Map(Object.entries(domains)))
}

describe('Glue expressions', () => {
  it('say lists and ranges', () => {
    const b = domain({ high: { value: 'c', inclusive: false } }, { low: closed('m'), high: closed('p') })
    expect(expression({ a: domain(point('x'), point('y')), b })).to.equal(
      "(a IN ('x', 'y')) AND ((b < 'c') OR (b >= 'm' AND b <= 'p'))",
    )
  })

  it('leave out whatever Glue might get wrong', () => {
    expect(expression({ a: domain(point(1)) }, 'int')).to.equal(undefined)
    expect(expression({ a: { ranges: [point('x')], nullAllowed: true } })).to.equal(undefined)
    expect(expression({ a: domain({}), b: domain() })).to.equal(undefined)
    for (const value of ["O'Hara", 'a\\b', 'ü', '']) expect(expression({ a: domain(point(value)) })).to.equal(undefined)
    for (const key of ['a-b', 'null']) expect(expression({ [key]: domain(point('x')) })).to.equal(undefined)
  })

  it('widen a long list to its span, and drop what still does not fit', () => {
    const a = domain(...Array.from({ length: 500 }, (_, i) => point(String(1000 + i))))
    expect(expression({ a, b: domain(point('x'.repeat(2048))), c: domain(point('y')) })).to.equal(
      "(a >= '1000' AND a <= '1499') AND (c IN ('y'))",
    )
  })
})
