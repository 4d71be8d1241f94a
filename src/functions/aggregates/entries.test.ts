import { expect } from 'chai'
import { ByteBuffer } from '../../values/index.js'
import { appendEntries, closePart, open, settle } from './entries.js'
import { HeapState } from './heap-state.js'

function entryOf(...parts: string[]) {
  const out = new ByteBuffer()
  for (const text of parts) {
    const part = out.length
    out.appendByte(0)
    out.appendText(text)
    closePart(out, part)
  }
  return out.view()
}

describe('entries', () => {
  const cases = [
    { name: 'repeated keys', compaction: { distinct: true }, parts: (i: number) => ['', `${i % 10}`, 'value'] },
    { name: 'ordered keys', compaction: { distinct: true }, parts: (i: number) => [`\x01${-i}`, `${i % 10}`, ''] },
    {
      name: 'the first few',
      compaction: { trim: (entries: number[], limit: number) => entries.slice(0, limit) },
      parts: (i: number) => [`\x01${-i}`, '', 'value'],
    },
  ]
  for (const { name, compaction, parts } of cases) {
    it(`does not grow with the rows, for ${name}`, () => {
      const state = new HeapState()
      open(state, 10)
      for (let i = 0; i < 20_000; i++) {
        const entry = entryOf(...parts(i))
        appendEntries(state, entry, 0, entry.length, compaction)
      }
      expect(state.capacity).to.be.at.most(2048)
      expect(settle(state.view(), compaction).entries).to.have.length.at.least(10)
    })
  }

  it('refuses to collect more than it could hand back', () => {
    const state = new HeapState()
    const entry = entryOf('', '', 'x'.repeat(2 ** 20))
    const collect = () => {
      for (let i = 0; i < 200; i++) appendEntries(state, entry, 0, entry.length, undefined)
    }
    expect(collect).to.throw().with.property('code', 'EXCEEDED_FUNCTION_MEMORY_LIMIT')
  })
})
