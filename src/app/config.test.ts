import { expect } from 'chai'
import { configOf } from './config.js'

describe('the configuration', () => {
  it('takes only a loopback address', () => {
    for (const host of ['127.0.0.1', '127.1.2.3', '::1', 'localhost']) expect(configOf({ host }).host).to.equal(host)
    for (const host of ['0.0.0.0', '::', '192.0.2.1', '127.0.0.1.example.com', '']) {
      expect(() => configOf({ host }), host).to.throw('not a loopback address')
    }
  })

  it('gives the cache a share of the memory, unless it is turned off', () => {
    expect(configOf({ memory: 100 * 2 ** 20 }).cacheSize).to.equal(60 * 2 ** 20)
    expect(configOf({ cacheSize: 0 }).cacheSize).to.equal(0)
  })

  it('refuses what could not work', () => {
    expect(() => configOf({ memory: 2 ** 20 })).to.throw('at least 64MB')
    expect(() => configOf({ httpPort: 5433 })).to.throw('both 5433')
  })
})
