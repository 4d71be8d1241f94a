import { expect } from 'chai'
import { parquetMetadata } from 'hyparquet'
import fs from 'node:fs'
import { INTEGER } from '../../../src/types/index.js'
import { batchOf } from '../../../src/vector/index.js'
import { readColumn, times } from '../../formats/parquet/testing.js'
import { temporaryFolder } from '../../testing/helpers.js'
import { FileEncoder, filesIn } from './encoder.js'

describe("a worker's share of a write", () => {
  const at = temporaryFolder()
  const UNLIMITED = { bufferedBytes: Infinity, chunks: Infinity, fileBytes: Infinity }

  /** Writes the numbers below 3,000 by their last digit, checks them, and gives the row groups of each file. */
  async function rowGroups(limits) {
    const options = {
      folder: at(),
      prefix: 'w',
      columns: [{ name: 'c', type: INTEGER }],
      keys: [{ name: 'k', type: INTEGER }],
    }
    const encoder = new FileEncoder(options, { ...UNLIMITED, ...limits })
    for (let start = 0; start < 3000; start += 100) {
      const rows = times(100, (i) => [start + i, i % 10])
      encoder.encode(batchOf([INTEGER, INTEGER], rows))
    }
    const found = times(10, () => [])
    const groups = []
    for (const name of filesIn(encoder.finish())) {
      const file = new Uint8Array(fs.readFileSync(at(name)))
      found[/^k=(\d)\/w/.exec(name)[1]].push(...(await readColumn(file, INTEGER)))
      groups.push(parquetMetadata(file.buffer).row_groups.length)
    }
    expect(found).to.eql(times(10, (digit) => times(300, (i) => 10 * i + digit)))
    return groups
  }

  it('is one row group for each partition while all fits', async () => {
    expect(await rowGroups({})).to.eql(times(10, () => 1))
  })

  it('adds row groups when its buffers are full', async () => {
    const groups = await rowGroups({ bufferedBytes: 2000 })
    expect(groups).to.have.length(10)
    expect(Math.min(...groups)).to.be.above(3)
  })

  it('starts new files when it has too many open', async () => {
    expect(await rowGroups({ bufferedBytes: 2000, chunks: 4 })).to.have.length.above(100)
  })

  it('starts a new file when one is large', async () => {
    expect(await rowGroups({ bufferedBytes: 2000, fileBytes: 500 })).to.have.length.above(20)
  })
})
