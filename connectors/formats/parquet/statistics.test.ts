import { expect } from 'chai'
import { BIGINT, decimal, DOUBLE, INTEGER, VARCHAR, varchar } from '../../../src/types/index.js'
import { fileOf, scanOf } from '../testing.js'
import { parquet } from './index.js'
import { editFooter, times, write, writeColumn } from './testing.js'

const INT32 = { type: 'INT32' }
const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' }
const IS_NULL = { ranges: [], nullAllowed: true }
const NOT_NULL = { ranges: [{}], nullAllowed: false }
const within = (...ranges) => ({ ranges, nullAllowed: false })
const above = (value, inclusive = false) => within({ low: { value, inclusive } })
const below = (value, inclusive = false) => within({ high: { value, inclusive } })
const oneOf = (...values) =>
  within(...values.map((value) => ({ low: { value, inclusive: true }, high: { value, inclusive: true } })))

const groupsKept = async (file, type, domain) =>
  (await parquet.splits(scanOf(fileOf(file), { c: type }, { c: domain }))).length
const editStatistics = (file, edit) =>
  editFooter(file, (footer) => edit(footer.row_groups[0].columns[0].meta_data.statistics))
const withDeprecatedBounds = (file) =>
  editStatistics(file, (s) =>
    Object.assign(s, { min: s.min_value, max: s.max_value, min_value: undefined, max_value: undefined }),
  )

describe('Parquet statistics', () => {
  it('prune row groups by bounds and by NULLs', async () => {
    const file = writeColumn(INT32, [1, 5, 10, null, null, null], { rowGroupSize: 2 })
    const domains = [
      above(5),
      above(5, true),
      below(1),
      below(1, true),
      oneOf(0, 7, 11),
      oneOf(3, 10),
      IS_NULL,
      NOT_NULL,
    ]
    const kept = await Promise.all(domains.map((domain) => groupsKept(file, INTEGER, domain)))
    expect(kept).to.eql([1, 2, 0, 1, 0, 2, 2, 2])
  })

  it('take a column that the file lacks as all NULL', async () => {
    const file = write([{ name: 'other', data: [1], type: 'INT32' }])
    expect([await groupsKept(file, INTEGER, NOT_NULL), await groupsKept(file, INTEGER, IS_NULL)]).to.eql([0, 1])
  })

  it('compare exactly, and after conversion to the declared type', async () => {
    const big = 10n ** 17n
    const decimals = writeColumn({ type: 'INT64', converted_type: 'DECIMAL', precision: 18, scale: 1 }, [big + 5n])
    expect(await groupsKept(decimals, decimal(18, 1), oneOf(big + 5n))).to.equal(1)
    expect(await groupsKept(decimals, decimal(18, 1), oneOf(big + 4n))).to.equal(0)
    expect(await groupsKept(decimals, decimal(18, 0), oneOf(big / 10n + 1n))).to.equal(1)
    const text = writeColumn(TEXT, ['abc', 'abd'])
    expect([await groupsKept(text, varchar(2), oneOf('ab')), await groupsKept(text, VARCHAR, oneOf('ab'))]).to.eql([
      1, 0,
    ])
  })

  describe('that may lie are ignored:', () => {
    const text = (createdBy?) => writeColumn(TEXT, ['a', 'b'], { createdBy })

    it('a missing count of NULLs', async () => {
      const file = editStatistics(writeColumn(INT32, [null, 1]), (statistics) => delete statistics.null_count)
      expect(await groupsKept(file, INTEGER, IS_NULL)).to.equal(1)
    })

    it('deprecated bounds, unless the order is signed anyway', async () => {
      const unsigned = writeColumn({ ...INT32, converted_type: 'UINT_32' }, [1, 2])
      expect(await groupsKept(withDeprecatedBounds(text()), VARCHAR, above('x'))).to.equal(1)
      expect(await groupsKept(withDeprecatedBounds(unsigned), BIGINT, above(9))).to.equal(1)
      expect(await groupsKept(withDeprecatedBounds(writeColumn(INT32, [1, 2])), BIGINT, above(9))).to.equal(0)
    })

    it('bounds of strings from early or unnamed writers', async () => {
      const writers = [
        '',
        'parquet-mr',
        'parquet-mr version 1.7.0',
        'parquet-mr version 1.10.1',
        'parquet-mr-trino version 434',
      ]
      const named = (created_by) => editFooter(text(), (footer) => Object.assign(footer, { created_by }))
      expect(await Promise.all(writers.map((name) => groupsKept(named(name), VARCHAR, above('x'))))).to.eql([
        1, 1, 1, 0, 0,
      ])
    })

    it('bounds that are NaN or the wrong way round', async () => {
      for (const bounds of [{ max_value: NaN }, { min_value: 3 }]) {
        const file = editStatistics(writeColumn({ type: 'DOUBLE' }, [1, 2]), (s) => Object.assign(s, bounds))
        expect(await groupsKept(file, DOUBLE, below(0))).to.equal(1)
      }
    })
  })

  it('add up the distinct values of the row groups that lie apart, though others overlap', async () => {
    const distinctIn = async (make) => {
      const file = writeColumn(INT32, times(400, make), { encoding: 'RLE_DICTIONARY', rowGroupSize: 100 })
      return (await parquet.statistics(scanOf(fileOf(file), { c: INTEGER }))).columns.get('c').distinct
    }
    expect(await distinctIn((i) => Math.floor((i % 300) / 10))).to.equal(30)
    expect(await distinctIn(() => 7)).to.equal(1)
  })

  it('estimate rows, bounds, NULLs and distinct values of the row groups that remain', async () => {
    const column = (name, make, encoding) => ({ name, data: times(300, make), type: 'INT32', encoding })
    const columns = [
      column('cycle', (i) => (i % 4 === 0 ? null : i % 4), 'RLE_DICTIONARY'),
      column('sorted', (i) => Math.floor(i / 10), 'RLE_DICTIONARY'),
      column('plain', (i) => -i, 'PLAIN'),
    ]
    const file = fileOf(write(columns, { rowGroupSize: 100 }))
    const scan = scanOf(file, { cycle: INTEGER, sorted: INTEGER, plain: BIGINT }, { sorted: above(9) })
    const statistics = await parquet.statistics(scan)
    expect(statistics.rows).to.equal(200)
    expect(Object.fromEntries(statistics.columns)).to.eql({
      cycle: { min: 1, max: 3, nullFraction: 0.25, distinct: 3 },
      sorted: { min: 10, max: 29, nullFraction: 0, distinct: 20 },
      plain: { min: -299, max: -100, nullFraction: 0, distinct: undefined },
    })
    file.reads.length = 0
    expect(await parquet.statistics(scan)).to.eql(statistics)
    expect(file.reads).to.eql([])
  })
})
