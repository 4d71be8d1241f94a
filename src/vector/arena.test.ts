import { expect } from 'chai'
import fc from 'fast-check'
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { Arena, createArenaMemory, Lease } from './index.js'

const MB = 2 ** 20
const arenaOf = (bytes, relieve = () => false) => new Arena(createArenaMemory(bytes), relieve)

describe('the arena', () => {
  it('never gives a page to two blocks, and counts every page', () => {
    const steps = fc.array(fc.record({ bytes: fc.integer({ min: 0, max: 300_000 }), frees: fc.option(fc.nat()) }), {
      minLength: 50,
    })
    const arena = arenaOf(2 * MB)
    const property = fc.property(steps, (list) => {
      const blocks = []
      for (const { bytes, frees } of list) {
        const address = arena.allocateIfPossible(bytes, 1)
        if (address !== undefined) {
          expect(arena.sizeOf(address)).to.be.at.least(bytes)
          const end = address + arena.sizeOf(address)
          expect(end).to.be.at.most(arena.capacity)
          expect(blocks.filter((other) => other < end && address < other + arena.sizeOf(other))).to.deep.equal([])
          blocks.push(address)
        }
        if (frees % 3 === 1 && blocks.length > 0) arena.free(blocks.splice(frees % blocks.length, 1)[0])
        expect(arena.used).to.equal(blocks.reduce((sum, block) => sum + arena.sizeOf(block), 0))
      }
      arena.freeAll(1)
      arena.free(arena.allocate(2 * MB, 1))
    })
    fc.assert(property, { seed: 7, numRuns: 50 })
  })

  it("frees one owner's blocks and leaves the others", () => {
    const arena = arenaOf(MB)
    const blocks = [1, 2, 1, 1].map((owner) => arena.allocate(8192, owner))
    arena.transfer(blocks[2], 2)
    arena.freeAll(1)
    expect([arena.heldBy(1), arena.heldBy(2), arena.used]).to.deep.equal([0, 16384, 16384])
  })

  it('asks for memory back before it refuses', () => {
    const arena = arenaOf(MB, () => (held.blocks.length > 0 ? (held.release(), true) : false))
    const held = new Lease(arena, 1)
    held.allocate(Uint8Array, MB)
    arena.allocate(MB / 2, 2)
    expect(arena.heldBy(1)).to.equal(0)
    expect(() => arena.allocate(MB, 2)).to.throw('memory limit of 1MB')
  })

  it('keeps each block within one segment', () => {
    const arena = arenaOf(3000 * MB)
    arena.allocate(2000 * MB, 1)
    const address = arena.allocate(100 * MB, 1)
    expect(address).to.equal(2048 * MB)
    expect(arena.view(Uint8Array, address, 100 * MB).length).to.equal(100 * MB)
  })

  it('serves several threads at once', async () => {
    const arena = arenaOf(4 * MB)
    const source = `
      const { workerData: { url, memory, owner } } = require('node:worker_threads')
      import(url).then(({ Arena }) => {
        const arena = new Arena(memory, () => false)
        for (let i = 0; i < 20000; i++) {
          const address = arena.allocate(4096 * (1 + (i % 5)), owner)
          const words = arena.view(Int32Array, address, 256).fill(owner)
          if (words.some((word) => word !== owner)) process.exit(1)
          arena.free(address)
        }
      })`
    const url = new URL('./index.js', import.meta.url).href
    const workers = [1, 2, 3].map(
      (owner) => new Worker(source, { eval: true, workerData: { url, memory: arena.memory, owner } }),
    )
    expect(await Promise.all(workers.map((worker) => once(worker, 'exit')))).to.deep.equal([[0], [0], [0]])
    expect(arena.used).to.equal(0)
  })
})
