import { expect } from 'chai'
import { formatSize, parseSize } from './arguments.js'

describe('a size', () => {
  it('counts in units of 1024', () => {
    expect(['0', '10B', '2kB', '256MB', '256m', '1.5GiB'].map(parseSize)).to.eql([
      0,
      10,
      2048,
      2 ** 28,
      2 ** 28,
      1.5 * 2 ** 30,
    ])
    expect([0, 2 ** 28, 1.5 * 2 ** 30].map(formatSize)).to.eql(['0B', '256MB', '1.5GB'])
  })

  it('needs a number and a unit', () => {
    for (const text of ['', '256', 'MB', '-1GB', '1XB']) expect(() => parseSize(text), text).to.throw('such as 256MB')
  })
})
