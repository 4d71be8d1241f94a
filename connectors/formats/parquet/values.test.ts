import { expect } from 'chai'
import fc from 'fast-check'
import * as T from '../../../src/types/index.js'
import { exact } from '../../../src/values/index.js'
import { expectFailure } from '../../testing/helpers.js'
import { fileOf, readBatches, scanOf } from '../testing.js'
import { parquet } from './index.js'
import { editFooter, readColumn, readFile, times, writeColumn, writeWithDuckDb } from './testing.js'

const INT32 = { type: 'INT32' }
const INT64 = { type: 'INT64' }
const TEXT = { type: 'BYTE_ARRAY', converted_type: 'UTF8' }
const decimalAs = (type, scale, type_length?) => ({
  type,
  type_length,
  converted_type: 'DECIMAL',
  precision: 38,
  scale,
})
const timestampIn = (unit) => ({ type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: false, unit } })

/** Numbers of a randomly chosen width, so that every lane and bit width comes up. */
const wholeNumbers = (bits) => fc.integer({ min: 1, max: bits }).map((n) => 1n << BigInt(n - 1))
const signed = (bits) => wholeNumbers(bits).map((limit) => fc.bigInt(-limit, limit - 1n))
const int32s = signed(32).map((values) => values.map(Number))
const always = (values) => fc.constant(values)
/** The writer's dictionaries merge the two zeros. */
const floats = (values) => always(values.filter((value) => !Object.is(value, -0)))
const asExact = (value) => (typeof value === 'bigint' ? exact(value) : value)

/** Runs of values and of NULLs, both short and long. */
const columnOf = (values) =>
  fc
    .array(fc.tuple(fc.option(values, { freq: 6 }), fc.constantFrom(1, 1, 1, 2, 9, 70)), {
      minLength: 1,
      maxLength: 80,
      size: 'max',
    })
    .map((runs) => runs.flatMap(([value, count]) => times(count, () => value)))

const vectorsOf = async (file, type) =>
  (await readBatches(parquet, scanOf(fileOf(file), { c: type }))).map((batch) => batch.columns[0])

describe('Parquet values', () => {
  const numeric = ['PLAIN', 'RLE_DICTIONARY', 'BYTE_STREAM_SPLIT']
  const binary = ['PLAIN', 'RLE_DICTIONARY', 'DELTA_LENGTH_BYTE_ARRAY', 'DELTA_BYTE_ARRAY']
  const fixed = { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 5 }
  const cases = [
    [{ type: 'BOOLEAN' }, T.BOOLEAN, always(fc.boolean()), ['PLAIN', 'RLE']],
    [INT32, T.INTEGER, int32s, [...numeric, 'DELTA_BINARY_PACKED']],
    [INT64, T.BIGINT, signed(64), [...numeric, 'DELTA_BINARY_PACKED']],
    [{ type: 'FLOAT' }, T.REAL, floats(fc.float()), numeric],
    [{ type: 'DOUBLE' }, T.DOUBLE, floats(fc.double()), numeric],
    [TEXT, T.VARCHAR, always(fc.oneof(fc.string({ unit: 'binary' }), fc.string({ minLength: 180 }))), binary],
    [fixed, T.VARBINARY, always(fc.uint8Array({ minLength: 5, maxLength: 5 })), numeric],
    [decimalAs('BYTE_ARRAY', 2), T.decimal(38, 2), signed(126), ['PLAIN', 'RLE_DICTIONARY']],
    ...[1, 3, 4, 6, 8, 9, 13, 16, 20].map((size) => [
      decimalAs('FIXED_LEN_BYTE_ARRAY', 2, size),
      T.decimal(38, 2),
      signed(Math.min(8 * size, 126)),
      ['PLAIN'],
    ]),
  ]
  for (const [element, type, values, encodings] of cases) {
    for (const encoding of encodings) {
      it(`reads ${element.type}${element.type_length ?? ''} in ${encoding} as ${T.typeName(type)}`, () =>
        fc.assert(
          fc.asyncProperty(values.chain(columnOf), fc.constantFrom(60, 900, 1e6), async (data, pageSize) => {
            const file = writeColumn(element, data, { encoding, pageSize })
            expect(await readColumn(file, type)).to.eql(data.map(asExact))
          }),
          { seed: 1, numRuns: 30 },
        ))
    }
  }

  for (const codec of ['uncompressed', 'snappy', 'gzip', 'zstd', 'brotli', 'lz4_raw']) {
    it(`reads what DuckDB compresses with ${codec}`, async () => {
      const query = `SELECT i * i AS n, 'row ' || i % 700 AS s, if(i % 3 = 0, i / 8, NULL) AS d FROM range(5000) t(i)`
      const rows = times(5000, (i) => [i * i, `row ${i % 700}`, i % 3 === 0 ? i / 8 : null])
      for (const version of ['v1', 'v2']) {
        const file = await writeWithDuckDb(query, `COMPRESSION ${codec}`, `PARQUET_VERSION ${version}`)
        expect(await readFile(file, { n: T.BIGINT, s: T.VARCHAR, d: T.DOUBLE })).to.eql(rows)
      }
    })
  }

  it('reads half-precision floats', async () => {
    const half = { type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2, logical_type: { type: 'FLOAT16' } }
    const data = [1.5, -65504, 2 ** -24, -0, Infinity, NaN]
    expect(await readColumn(writeColumn(half, data), T.REAL)).to.eql(data)
  })

  it('reads INT96 beyond the range of 64-bit nanoseconds, to any precision', async () => {
    const int96 = (days, nanos) => {
      const bytes = Buffer.alloc(12)
      bytes.writeInt32LE(days + 2_440_588, bytes.writeBigInt64LE(nanos))
      return bytes
    }
    const data = [int96(-1, 86_399_999_499_999n), int96(2_932_896, 1_234_500_001n)]
    const file = editFooter(writeColumn({ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 12 }, data), (footer) => {
      footer.schema[1].type = footer.row_groups[0].columns[0].meta_data.type = 'INT96'
      delete footer.row_groups[0].columns[0].meta_data.statistics
    })
    expect(await readColumn(file, T.timestamp(0))).to.eql([0, 253_402_214_401])
    expect(await readColumn(file, T.timestamp(3))).to.eql([-1, 253_402_214_401_235])
    expect(await readColumn(file, T.timestamp(9))).to.eql([-500_001, 253_402_214_401_234_500_001n])
    expect(await readColumn(file, T.timestamp(12))).to.eql([-500_001_000, 253_402_214_401_234_500_001_000n])
  })

  describe('lanes', () => {
    it('are the narrowest that the values allow', async () => {
      const lanes = [
        [[-128n, 127n], 'Int8Array', 7],
        [[128n], 'Int16Array', 15],
        [[-32769n], 'Int32Array', 24],
        [[-(2n ** 31n)], 'Int32Array', 31],
        [[1n, 2n ** 31n], 'Float64Array', 40],
        [[-(2n ** 52n)], 'Float64Array', 52],
        [[2n ** 52n], undefined, undefined],
      ]
      for (const encoding of ['PLAIN', 'RLE_DICTIONARY']) {
        for (const [data, lane, bits] of lanes) {
          const [vector] = await vectorsOf(writeColumn(INT64, data, { encoding }), T.BIGINT)
          expect([vector.values?.constructor.name, vector.bits, vector.nulls]).to.eql([lane, bits, undefined])
        }
      }
    })

    it('widen when a later page needs it, and hold zero for NULL', async () => {
      const data = [...times(50, (i) => BigInt(-i)), null, 2n ** 40n, 1n]
      const [vector] = await vectorsOf(writeColumn(INT64, data, { encoding: 'PLAIN', pageSize: 64 }), T.BIGINT)
      expect([...vector.values]).to.eql(data.map(Number))
    })

    it('keep the dictionary of strings', async () => {
      const [vector] = await vectorsOf(
        writeColumn(TEXT, ['a', null, 'b', 'a'], { encoding: 'RLE_DICTIONARY' }),
        T.VARCHAR,
      )
      expect([vector.kind, vector.codes, vector.dictionary.length]).to.eql(['dictionary', Uint8Array.of(0, 0, 1, 0), 2])
    })
  })

  describe('declared as another type', () => {
    const convert = (element, data, type) => readColumn(writeColumn(element, data), type)
    const UINT32 = { ...INT32, converted_type: 'UINT_32' }
    const UINT64 = { ...INT64, converted_type: 'UINT_64' }

    it('widen', async () => {
      expect(await convert(INT32, [-7], T.BIGINT)).to.eql([-7])
      expect(await convert(INT32, [-7], T.decimal(12, 9))).to.eql([-7e9])
      expect(await convert(INT64, [-(2n ** 60n)], T.DOUBLE)).to.eql([-(2 ** 60)])
      expect(await convert({ type: 'FLOAT' }, [0.1], T.DOUBLE)).to.eql([Math.fround(0.1)])
      expect(await convert(UINT32, [2 ** 32 - 1], T.BIGINT)).to.eql([2 ** 32 - 1])
      expect(await convert(UINT64, [2n ** 64n - 1n], T.decimal(20, 0))).to.eql([2n ** 64n - 1n])
    })

    it('rescale decimals, rounding halves away from zero', () =>
      fc.assert(
        fc.asyncProperty(
          signed(66).chain((values) => values),
          fc.nat(18),
          fc.nat(18),
          async (value, from, to) => {
            const unit = 10n ** BigInt(from)
            const data = [value, (value / unit) * unit + (value < 0n ? -unit : unit) / 2n]
            const rescale = (v) => (v < 0n ? -rescale(-v) : (v * 10n ** BigInt(to) + unit / 2n) / unit)
            const element = decimalAs('FIXED_LEN_BYTE_ARRAY', from, 9)
            expect(await convert(element, data, T.decimal(38, to))).to.eql(data.map(rescale).map(exact))
          },
        ),
        { seed: 1, numRuns: 200 },
      ))

    it('round halves of timestamps up', async () => {
      const nanos = [1_700_000_000_123_500_000n, -500_000n, -500_001n]
      expect(await convert(timestampIn('NANOS'), nanos, T.timestamp(3))).to.eql([1_700_000_000_124, 0, -1])
      const carrying = [2n ** 32n * 1000n - 1n, -1n]
      expect(await convert(timestampIn('MICROS'), carrying, T.timestamp(3))).to.eql([2 ** 32, 0])
      expect(await convert(timestampIn('MILLIS'), [-3n], T.timestamp(6))).to.eql([-3000])
    })

    it('cut strings by code point, and unpad a char', async () => {
      const data = ['né😀xy', 'a   b', null, 'ab ', '']
      for (const encoding of ['PLAIN', 'RLE_DICTIONARY']) {
        const file = writeColumn(TEXT, data, { encoding })
        expect(await readColumn(file, T.varchar(3))).to.eql(['né😀', 'a  ', null, 'ab ', ''])
        expect(await readColumn(file, T.char(3))).to.eql(['né😀', 'a', null, 'ab', ''])
      }
    })

    it('fail on the first value that does not fit', async () => {
      const limits = [
        [INT32, T.TINYINT, -128, -129],
        [INT64, T.INTEGER, 2n ** 31n - 1n, 2n ** 31n],
        [UINT64, T.BIGINT, 2n ** 63n - 1n, 2n ** 63n],
        [decimalAs('INT64', 1), T.decimal(2, 0), 994n, 995n],
        [decimalAs('INT64', 0), T.decimal(38, 30), -99_999_999n, -100_000_000n],
      ]
      for (const [element, type, last, beyond] of limits) {
        expect(await convert(element, [last], type)).to.have.length(1)
        await expectFailure(
          convert(element, [beyond], type),
          'HIVE_BAD_DATA',
          `fit the declared type ${T.typeName(type)}`,
        )
      }
    })

    it('fail, naming file and column, if no conversion is known', async () => {
      const mismatch = (element, data, type) =>
        expectFailure(convert(element, data, type), 'HIVE_PARTITION_SCHEMA_MISMATCH', "column 'c' of s3://bucket/data")
      await mismatch(TEXT, ['1'], T.INTEGER)
      await mismatch(INT64, [1n], T.timestamp())
      await mismatch({ type: 'DOUBLE' }, [1], T.REAL)
      await mismatch(decimalAs('INT32', 2), [1n], T.BIGINT)
      await mismatch(INT32, [1], T.arrayOf(T.INTEGER))
    })
  })
})
