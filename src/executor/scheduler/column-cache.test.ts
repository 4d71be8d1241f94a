import { expect } from 'chai'
import { Arena, createArenaMemory } from '../../vector/index.js'
import { ColumnCache } from './column-cache.js'

const PAGE = 4096

describe('the column cache', () => {
  let arena, cache
  const offer = (key) => cache.offer(key, arena.allocate(PAGE, 1))
  const use = (key) => cache.pin(key).pins--

  beforeEach(() => {
    arena = new Arena(createArenaMemory(32 * PAGE), (bytes) => cache.relieve(bytes))
    cache = new ColumnCache(arena, 10 * PAGE)
  })

  it('is not flushed by one large scan', () => {
    offer('hot')
    use('hot')
    for (let i = 0; i < 100; i++) offer(`scan ${i}`)
    expect([cache.has('hot'), cache.has('scan 0'), cache.has('scan 99')]).to.deep.equal([true, false, true])
    expect(arena.used).to.equal(10 * PAGE)
  })

  it('gives a query all its memory but what is being read', () => {
    for (const key of ['read', 'proven', 'new']) offer(key)
    cache.pin('read')
    use('proven')
    arena.allocate(31 * PAGE, 1)
    expect(['read', 'proven', 'new'].map((key) => cache.has(key))).to.deep.equal([true, false, false])
    expect(arena.allocateIfPossible(PAGE, 1)).to.equal(undefined)
  })

  it('frees a block that it already has', () => {
    offer('twice')
    offer('twice')
    expect(arena.used).to.equal(PAGE)
  })
})
