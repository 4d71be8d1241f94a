import { expect } from 'chai'
import { varchar } from '../../../../src/types/index.js'
import { valueAt } from '../../../../src/vector/index.js'
import { Cursor } from '../../cursor.js'
import { DIRTY_MEMORY } from '../../testing.js'
import { Hybrid } from '../hybrid.js'
import { times } from '../testing.js'
import { StringDecoder } from './strings.js'

const plain = (...texts) =>
  new Cursor(
    Buffer.concat(texts.flatMap((text) => [Buffer.from(Int32Array.of(text.length).buffer), Buffer.from(text)])),
  )

describe('a batch of both coded and plain strings', () => {
  const type = varchar(50_000)
  const entries = ['a', 'x'.repeat(60_000)]

  /** A page is a plain string, or a code and fewer than 64 repetitions. The first row is NULL. */
  function decode(...pages) {
    const decoder = new StringDecoder({ physical: 'BYTE_ARRAY', size: 0, meaning: 'plain', scale: 0 }, type)
    decoder.readDictionary(plain(...entries), entries.length)
    decoder.begin()
    for (const page of pages) {
      if (typeof page === 'string') decoder.appendPlain(plain(page), 1)
      else decoder.appendCoded(new Hybrid(new Cursor(Uint8Array.of(page[1] << 1, page[0])), 1, 1), page[1])
    }
    const texts = pages.flatMap((page) => (typeof page === 'string' ? page : times(page[1], () => entries[page[0]])))
    const expected = [null, ...texts.map((text) => text.slice(0, 50_000))]
    const nulls = Uint8Array.from(expected, (text) => Number(text === null))
    const vector = decoder.finish(expected.length, nulls, DIRTY_MEMORY)
    expect(expected.findIndex((text, row) => valueAt(vector, type, row) !== text)).to.equal(-1)
    return vector
  }

  it('is flat while that is small', () => {
    expect(decode([0, 60], [1, 2], 'b', [0, 1]).kind).to.equal('bytes')
  })

  it('holds a long entry once, in whatever order the pages come', () => {
    expect(decode([1, 60], [0, 1], 'b', 'y'.repeat(60_000)).dictionary.bytes.length).to.equal(100_002)
    expect(decode('b', [1, 60]).dictionary.bytes.length).to.equal(50_002)
    expect(decode([0, 2], 'b', [1, 60], 'c', [0, 1], [1, 1], 'd').dictionary.bytes.length).to.equal(50_006)
  })
})
