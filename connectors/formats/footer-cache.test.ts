import { expect } from 'chai'
import { FooterCache } from './footer-cache.js'
import { NEVER_ABORTED } from './testing.js'

describe('the footer cache', () => {
  const footer = { heapSize: 10 }
  let reads, cache
  const get = (url, signal = NEVER_ABORTED) =>
    cache.get({ catalog: 'lake', file: { url, size: 1, version: '1' }, signal })

  beforeEach(() => {
    reads = []
    cache = new FooterCache(
      20,
      (file, signal) => new Promise((resolve, reject) => reads.push({ file, signal, resolve, reject })),
    )
  })

  it('shares a read, which one query cannot cancel for another', async () => {
    const query = new AbortController()
    const [cancelled, patient] = [get('a', query.signal), get('a')]
    query.abort('cancelled')
    expect(await cancelled.catch((reason) => reason)).to.equal('cancelled')
    expect(reads.map((read) => read.signal.aborted)).to.eql([false])
    reads[0].resolve(footer)
    expect(await patient).to.equal(footer)
  })

  it('stops a read that nobody waits for, and starts afresh after that or a failure', async () => {
    const query = new AbortController()
    const cancelled = get('a', query.signal).catch(() => {})
    query.abort()
    await cancelled
    const failed = get('a').catch((reason) => reason)
    reads[1].reject('refused')
    expect(await failed).to.equal('refused')
    get('a')
    expect(reads.map((read) => read.signal.aborted)).to.eql([true, false, false])
  })

  it('drops the least recently used', async () => {
    for (const url of 'abacab') {
      const getting = get(url)
      reads.at(-1).resolve(footer)
      await getting
    }
    expect(reads.map((read) => read.file.url).join('')).to.equal('abcb')
  })
})
