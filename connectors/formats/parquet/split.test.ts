import { expect } from 'chai'
import { statSync, writeFileSync } from 'node:fs'
import { arrayOf, BIGINT, INTEGER, VARCHAR, varchar } from '../../../src/types/index.js'
import { rowsOf } from '../../../src/vector/index.js'
import { localVersion } from '../../storage/local-reader.js'
import { expectFailure, temporaryFolder } from '../../testing/helpers.js'
import { DIRTY_MEMORY, fileOf, openSplit, readBatches, readRows, scanOf } from '../testing.js'
import { parquet } from './index.js'
import { editFooter, readColumn, times, write, writeColumn, writeWithDuckDb } from './testing.js'

const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' }

describe('Parquet splits', () => {
  const at = temporaryFolder()
  const small = write([
    { name: 'Id', data: [1, 2, 3], type: 'INT32' },
    { name: 's', data: ['a', 'b', 'c'], type: 'STRING' },
  ])

  function localFile(bytes) {
    const path = at('data')
    writeFileSync(path, bytes)
    return { ...fileOf(bytes), url: `file://${path}`, path, version: localVersion(statSync(path, { bigint: true })) }
  }

  async function expectPartsInAnyOrder(file, types, rowAt) {
    const [split] = await parquet.splits(scanOf(file, types))
    const columns = Object.keys(types).map((_, i) => i)
    const reader = await openSplit(split, columns)
    expect(split.parts).to.equal(3)
    for (const part of [2, 0, 2, 1, 1, 2]) {
      const rows = rowsOf(reader.read(part, columns, DIRTY_MEMORY), Object.values(types))
      expect(
        JSON.stringify(rows) === JSON.stringify(times(90_000, (i) => rowAt(90_000 * part + i))),
        `part ${part}`,
      ).to.equal(true)
    }
    reader.close()
  }

  it('give parts in any order, skipping whole pages and parts of pages', async () => {
    const valueAt = (i) => (i % 11 === 0 ? null : i)
    const bytes = writeColumn({ type: 'INT32' }, times(270_000, valueAt), { pageSize: 50_000, codec: 'UNCOMPRESSED' })
    for (const file of [fileOf(bytes), localFile(bytes)]) {
      await expectPartsInAnyOrder(file, { c: INTEGER }, (i) => [valueAt(i)])
    }
  })

  it('give parts of lists and dictionaries in any order', async () => {
    const query = `SELECT range(i, i + i % 3) AS a, 'v' || i % 300 AS s FROM range(270000) t(i)`
    const file = localFile(await writeWithDuckDb(query, 'ROW_GROUP_SIZE 300000'))
    const rowAt = (i) => [times(i % 3, (j) => i + j), `v${i % 300}`]
    await expectPartsInAnyOrder(file, { a: arrayOf(BIGINT), s: VARCHAR }, rowAt)
  })

  it('cut parts shorter for long strings, whichever columns are asked for', async () => {
    const file = fileOf(await writeWithDuckDb(`SELECT i, i || repeat('x', 10000) AS s FROM range(2000) t(i)`))
    const lengths = async (types) => (await readBatches(parquet, scanOf(file, types))).map((batch) => batch.length)
    expect(await lengths({ s: VARCHAR })).to.eql([667, 667, 666])
    expect(await lengths({ i: BIGINT })).to.eql([667, 667, 666])
  })

  it('spell out a dictionary that the writer gave up on halfway', async () => {
    const data = ['a', null, 'bb', 'a', 'ccc', null, 'dddd']
    const coded = writeColumn(TEXT, data.slice(0, 4), { encoding: 'RLE_DICTIONARY' })
    const plain = writeColumn(TEXT, data.slice(4), { encoding: 'PLAIN' })
    const pagesEnd = (file) => file.length - 8 - Buffer.from(file).readInt32LE(file.length - 8)
    const pages = Buffer.concat([coded.subarray(0, pagesEnd(coded)), plain.subarray(4, pagesEnd(plain))])
    const file = editFooter(Buffer.concat([pages, coded.subarray(pagesEnd(coded))]), (footer) => {
      const chunk = footer.row_groups[0].columns[0].meta_data
      footer.num_rows = footer.row_groups[0].num_rows = chunk.num_values = 7n
      chunk.total_compressed_size = BigInt(pages.length - 4)
    })
    expect(await readColumn(file, VARCHAR)).to.eql(data)
  })

  it('read nothing but the footer for constants, missing columns and counts', async () => {
    const file = fileOf(small)
    const columns = [
      { name: 'id', type: VARCHAR, constant: { value: 'key' } },
      { name: 'absent', type: arrayOf(BIGINT) },
    ]
    const scan = { ...scanOf(file, {}), columns }
    expect(await readRows(parquet, scan)).to.eql(times(3, () => ['key', null]))
    expect(await readBatches(parquet, scanOf(file, {}))).to.eql([{ length: 3, columns: [] }])
    expect(file.reads).to.have.length(1)
    const [split] = await parquet.splits(scan)
    expect([split.cacheKey(0), split.cacheKey(1), split.loadSize([0, 1])]).to.eql([undefined, undefined, 0])
  })

  it('fetch only the columns that are loaded', async () => {
    const file = fileOf(small)
    const [split] = await parquet.splits(scanOf(file, { s: VARCHAR, id: INTEGER }))
    const reader = await openSplit(split, [1])
    expect(rowsOf(reader.read(0, [1], DIRTY_MEMORY), [INTEGER])).to.eql([[1], [2], [3]])
    expect(file.reads.slice(1)).to.eql([[4, split.loadSize([1])]])
    expect(split.loadSize([1])).to.be.below(split.loadSize([0, 1]))
  })

  it('have cache keys that differ with all that decides the values, and nothing else', async () => {
    const file = fileOf(write([{ name: 's', data: ['a', 'b'], type: 'STRING' }], { rowGroupSize: 1 }))
    const scan = scanOf(file, { s: VARCHAR })
    const variants = [
      scan,
      { ...scan, catalog: 'other' },
      { ...scan, file: { ...file, version: 'next' } },
      { ...scan, file: { ...file, url: 's3://bucket/other' } },
      scanOf(file, { s: varchar(1) }),
    ]
    const keys = (await Promise.all(variants.map(parquet.splits))).flat().map((split) => split.cacheKey(0))
    expect(new Set(keys).size).to.equal(10)
    const [reordered] = await parquet.splits(scanOf(file, { absent: BIGINT, s: VARCHAR }))
    expect(reordered.cacheKey(1)).to.equal(keys[0])
  })

  it('read a footer longer than the first request', async () => {
    const kvMetadata = [{ key: 'padding', value: 'x'.repeat(100_000) }]
    expect(await readColumn(writeColumn(TEXT, ['a'], { kvMetadata }), VARCHAR)).to.eql(['a'])
  })

  it('fail if a local file has changed since it was listed', async () => {
    const file = localFile(small)
    writeFileSync(file.path, Buffer.concat([small, small]))
    await expectFailure(
      readRows(parquet, scanOf(file, { id: INTEGER })),
      'HIVE_CANNOT_OPEN_SPLIT',
      `${file.url}: it changed`,
    )
  })
})
