import { expect } from 'chai'
import { BIGINT } from '../../src/types/index.js'
import { mergeStatistics, spreadSample } from './statistics.js'

describe('merged statistics', () => {
  function merge(columns, scale = 1) {
    const files = columns.map((column) => ({ rows: 1000, columns: new Map([['a', column]]) }))
    return mergeStatistics(files, [{ name: 'a', type: BIGINT }], scale).columns.get('a')
  }

  it('span all files and weigh their NULLs', () => {
    const merged = merge([{ min: 5, max: 9, nullFraction: 0.5 }, { min: -1, max: 7, nullFraction: 0 }, {}])
    expect(merged).to.eql({ min: -1, max: 9, nullFraction: 0.25, distinct: undefined })
  })

  it('count a few repeated values once, and unique ones in every file', () => {
    expect(merge([{ distinct: 3 }, { distinct: 4 }], 10).distinct).to.equal(4)
    expect(merge([{ distinct: 1000 }, { distinct: 1000 }], 10).distinct).to.equal(20_000)
  })

  it('add up the counts of files whose ranges lie apart', () => {
    const files = [0, 500].map((min) => ({ min, max: min + 400, distinct: 100 }))
    expect(merge(files).distinct).to.equal(200)
  })

  it('extend the count of a file with a narrow range to the files that have no count', () => {
    const counted = { min: 500, max: 900, distinct: 250 }
    expect(merge([{ min: 1, max: 200_000 }, counted], 400).distinct).to.equal(200_000)
    expect(
      merge([
        { min: 1, max: 200_000 },
        { min: 2, max: 190_000, distinct: 3 },
      ]).distinct,
    ).to.equal(3)
  })

  it('count no more values than the range holds', () => {
    expect(merge(Array(2).fill({ min: 1, max: 900, distinct: 900 })).distinct).to.equal(900)
  })

  it('come from a sample that includes both ends', () => {
    expect(spreadSample([...Array(101).keys()], 3)).to.eql([0, 50, 100])
  })
})
