import { expect } from 'chai'
import fc from 'fast-check'
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import { ByteWriter } from 'hyparquet-writer'
import { serializeTCompactProtocol } from 'hyparquet-writer/src/thrift.js'
import { crc32 } from 'node:zlib'
import * as T from '../../../src/types/index.js'
import { expectFailure } from '../../testing/helpers.js'
import { viewOf } from '../cursor.js'
import { fileOf, readRows, scanOf } from '../testing.js'
import { parquet } from './index.js'
import { editFooter, readColumn, writeColumn, writeWithDuckDb } from './testing.js'

const numbers = (options?) =>
  writeColumn({ type: 'INT32' }, [10, 20, 30], { codec: 'UNCOMPRESSED', encoding: 'PLAIN', ...options })
const editChunk = (file, fields) =>
  editFooter(file, (footer) => Object.assign(footer.row_groups[0].columns[0].meta_data, fields))
const expectDamage = (file, reason) => expectFailure(readColumn(file, T.INTEGER), 'HIVE_BAD_DATA', reason)

/** Edits the header of a file's first page, by Thrift field number. */
function editFirstPage(file, edit) {
  const reader = { view: viewOf(file), offset: 4 }
  const header = deserializeTCompactProtocol(reader)
  edit(header, file.subarray(reader.offset, reader.offset + header.field_3))
  const writer = new ByteWriter()
  writer.appendBytes(file.subarray(0, 4))
  serializeTCompactProtocol(writer, Object.fromEntries(Object.entries(header).sort()))
  const growth = BigInt(writer.offset - reader.offset)
  writer.appendBytes(file.subarray(reader.offset))
  return editFooter(
    writer.getBytes(),
    (footer) => (footer.row_groups[0].columns[0].meta_data.total_compressed_size += growth),
  )
}

describe('a damaged Parquet file', () => {
  it('is named wherever it is cut short', async () => {
    const file = numbers()
    for (let size = 0; size < file.length; size++) await expectDamage(file.subarray(0, size), 's3://bucket/data')
  })

  it('is caught when its counts disagree', async () => {
    const withRows = (rows) =>
      editFooter(
        editChunk(numbers(), { num_values: rows }),
        (footer) => (footer.num_rows = footer.row_groups[0].num_rows = rows),
      )
    await expectDamage(withRows(4n), 'ends before its last value')
    await expectDamage(withRows(2n), 'more values than its column')
    await expectDamage(editChunk(numbers(), { num_values: 2n }), 'wrong number of values')
    await expectDamage(
      editFooter(numbers(), (footer) => footer.row_groups.pop()),
      'do not add up',
    )
  })

  it('is caught when a code is not in the dictionary', async () => {
    const file = editFirstPage(numbers({ encoding: 'RLE_DICTIONARY' }), (header) => (header.field_7.field_1 = 2))
    await expectDamage(file, 'out of range')
  })

  it('is caught by the checksum of a page', async () => {
    const withChecksum = (error) => editFirstPage(numbers(), (header, body) => (header.field_4 = crc32(body) ^ error))
    expect(await readColumn(withChecksum(0), T.INTEGER)).to.eql([10, 20, 30])
    await expectDamage(withChecksum(1), 'checksum')
  })

  it('gets no memory on its say-so', async () => {
    const huge = 2 ** 28
    await expectDamage(editChunk(numbers(), { total_compressed_size: BigInt(huge) }), 'outside the file')
    await expectDamage(
      editFirstPage(numbers({ codec: 'SNAPPY' }), (header) => (header.field_2 = huge)),
      'stated size',
    )
    const dictionary = numbers({ encoding: 'RLE_DICTIONARY' })
    await expectDamage(
      editFirstPage(dictionary, (header) => (header.field_7.field_1 = huge)),
      'ends too soon',
    )
    const listOf32Million = [0x19, 0xf5, 0xff, 0xff, 0xff, 0x0f]
    const magic = Buffer.from('PAR1')
    await expectDamage(Uint8Array.of(...magic, ...listOf32Million, 6, 0, 0, 0, ...magic), 'footer ends too soon')
  })

  it('is told from one that we refuse', async () => {
    const expectRefusal = (file, name) => expectFailure(readColumn(file, T.INTEGER), 'NOT_SUPPORTED', name)
    await expectRefusal(editChunk(numbers(), { codec: 'LZO' }), 'the codec LZO')
    await expectRefusal(Buffer.concat([numbers().subarray(0, -4), Buffer.from('PARE')]), 'encryption')
  })

  const ROWS = 200
  const query = `SELECT i * 99991 AS n, (i % 5)::DECIMAL(20, 2) AS d, if(i % 3 = 0, NULL, 's' || i) AS s, 'k' || i % 3 AS k,
    i % 2 = 0 AS b, i / 3 AS f, [{x: i, y: range(i % 3)}, NULL] AS a FROM range(${ROWS}) t(i)`
  const element = T.rowOf([
    { name: 'x', type: T.BIGINT },
    { name: 'y', type: T.arrayOf(T.BIGINT) },
  ])
  const types = {
    n: T.BIGINT,
    d: T.decimal(20, 2),
    s: T.VARCHAR,
    k: T.varchar(2),
    b: T.BOOLEAN,
    f: T.DOUBLE,
    a: T.arrayOf(element),
  }

  // Without checksums, a changed value cannot be told from a true one; a missing row or a fault of ours can.
  for (const [codec, version] of [
    ['uncompressed', 'v1'],
    ['uncompressed', 'v2'],
    ...['snappy', 'zstd', 'lz4_raw', 'gzip'].map((codec) => [codec, 'v1']),
  ]) {
    it(`gives every row or an error that names it (${codec}, ${version})`, async () => {
      const intact = await writeWithDuckDb(query, `COMPRESSION ${codec}`, `PARQUET_VERSION ${version}`)
      const read = (file) => readRows(parquet, scanOf(fileOf(file), types))
      const expected = await read(intact)
      const change = fc.tuple(fc.nat(intact.length - 1), fc.nat(255), fc.constantFrom(1, 1, 1, 4, 40))
      let failures = 0
      for (const [at, byte, length] of fc.sample(fc.noBias(change), { seed: 1, numRuns: 250 })) {
        const outcome = await read(intact.slice().fill(byte, at, at + length)).catch((error) => error)
        const where = `${length} times ${byte} at ${at}: ${outcome.stack}`
        if (outcome instanceof Error) {
          expect(outcome.code, where).to.be.oneOf(['HIVE_BAD_DATA', 'HIVE_PARTITION_SCHEMA_MISMATCH', 'NOT_SUPPORTED'])
          expect(outcome.message, where).to.include('s3://bucket/data')
          failures++
        } else {
          expect(outcome, where).to.have.length(ROWS)
          expect(outcome.flat(Infinity), where).not.to.include(undefined)
        }
      }
      expect(failures).to.be.above(25)
      expect(await read(intact), 'nothing is left behind for the next file').to.eql(expected)
    })
  }
})
