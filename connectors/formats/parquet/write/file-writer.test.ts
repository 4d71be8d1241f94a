import { DuckDBInstance } from '@duckdb/node-api'
import { expect } from 'chai'
import fc from 'fast-check'
import { parquetMetadata } from 'hyparquet'
import * as t from '../../../../src/types/index.js'
import { exact } from '../../../../src/values/index.js'
import { constantOf, slice, vectorOf } from '../../../../src/vector/index.js'
import { temporaryFolder, writeFile } from '../../../testing/helpers.js'
import { fileOf, readRows, scanOf } from '../../testing.js'
import { parquet } from '../index.js'
import { readColumn, times } from '../testing.js'
import { ParquetWriter } from './file-writer.js'
import { schemaOf } from './schema.js'

/** A row group for each list of vectors. */
function fileFrom(columns, ...groups) {
  const parts = []
  const schema = schemaOf(Object.entries(columns).map(([name, type]) => ({ name, type })))
  const writer = new ParquetWriter(schema, (bytes) => parts.push(bytes))
  for (const vectors of groups) {
    writer.append(vectors, Int32Array.from(times(vectors[0].length, (row) => row)))
    writer.flush()
  }
  writer.finish()
  return new Uint8Array(Buffer.concat(parts))
}

const columnFile = (type, values) => fileFrom({ c: type }, [vectorOf(type, values)])
const whole = (limit) => fc.oneof(fc.integer({ min: -3, max: 3 }), fc.bigInt(-limit, limit).map(exact))
const floats = (any) => fc.oneof(any, fc.constantFrom(0, -0, NaN, Infinity, -Infinity))

const PRIMITIVES = [
  [t.BOOLEAN, fc.boolean()],
  [t.TINYINT, whole(127n)],
  [t.SMALLINT, whole(32767n)],
  [t.INTEGER, whole(2n ** 31n - 1n)],
  [t.BIGINT, whole(2n ** 63n - 1n)],
  [t.BIGINT, whole(2n ** 50n)],
  [t.REAL, floats(fc.float())],
  [t.DOUBLE, floats(fc.double())],
  [t.decimal(9, 2), whole(10n ** 9n - 1n)],
  [t.decimal(18, 0), whole(10n ** 18n - 1n)],
  [t.decimal(38, 10), whole(10n ** 38n - 1n)],
  [t.decimal(20, 1), whole(2n ** 60n)],
  [t.DATE, whole(10n ** 6n)],
  [t.timestamp(3), whole(10n ** 14n)],
  [t.timestamp(1), whole(10n ** 12n)],
  [t.timestamp(6), whole(10n ** 17n)],
  [t.timestamp(9), whole(2n ** 63n - 1n)],
  [t.VARCHAR, fc.string({ unit: 'binary', maxLength: 40, size: 'max' })],
  [t.VARBINARY, fc.uint8Array({ maxLength: 80, size: 'max' })],
].map(([type, value]) => ({ type, value }))

const nullable = ({ value }) => fc.option(value, { freq: 4 })
const few = (value) => fc.array(value, { maxLength: 4 })

const { kind } = fc.letrec((tie) => ({
  kind: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...PRIMITIVES),
    tie('kind').map((element) => ({ type: t.arrayOf(element.type), value: few(nullable(element)) })),
    tie('kind').map((entry) => ({
      type: t.mapOf(t.INTEGER, entry.type),
      value: few(nullable(entry)).map((values) => values.map((value, key) => [key, value])),
    })),
    fc.tuple(tie('kind'), tie('kind')).map((fields) => ({
      type: t.rowOf(fields.map(({ type }, i) => ({ name: `f${i}`, type }))),
      value: fc.tuple(...fields.map(nullable)),
    })),
  ),
}))

const columnOf = (kinds) =>
  kinds.chain((each) => fc.tuple(fc.constant(each.type), fc.array(nullable(each), { minLength: 2, maxLength: 40 })))

describe('writing Parquet', function () {
  this.timeout(30_000)
  const at = temporaryFolder()

  it('keeps any values of any type, from whole vectors, slices and constants', () =>
    fc.assert(
      fc.asyncProperty(columnOf(kind), async ([type, values]) => {
        const vector = vectorOf(type, values)
        const file = fileFrom(
          { c: type },
          [vector],
          [slice(vector, 1, values.length)],
          [constantOf(type, values[0], 9)],
        )
        expect(await readColumn(file, type)).to.eql([...values, ...values.slice(1), ...times(9, () => values[0])])
      }),
      { numRuns: 300, seed: 1 },
    ))

  it('gives statistics that rule out none of its values', () =>
    fc.assert(
      fc.asyncProperty(columnOf(fc.constantFrom(...PRIMITIVES)), async ([type, values]) => {
        const file = fileOf(columnFile(type, values))
        for (const value of values.filter((value) => !Number.isNaN(value))) {
          const bound = { value, inclusive: true }
          const domain = { ranges: value === null ? [] : [{ low: bound, high: bound }], nullAllowed: value === null }
          expect(await parquet.splits(scanOf(file, { c: type }, { c: domain }))).to.have.length(1)
        }
      }),
      { numRuns: 300, seed: 1 },
    ))

  it('gives statistics by which row groups are skipped', async () => {
    const file = fileFrom({ c: t.VARCHAR }, [vectorOf(t.VARCHAR, ['b', 'a'])], [vectorOf(t.VARCHAR, ['é', 'c'])])
    const above = { ranges: [{ low: { value: 'z', inclusive: true } }], nullAllowed: false }
    expect(await readRows(parquet, scanOf(fileOf(file), { c: t.VARCHAR }, { c: above }))).to.eql([['é'], ['c']])
  })

  it('cuts long chunks into pages, with a dictionary only where values repeat', async () => {
    const type = t.arrayOf(t.VARCHAR)
    for (const [distinct, encoding] of [
      [300, 'RLE_DICTIONARY'],
      [Infinity, 'PLAIN'],
    ]) {
      const values = times(30_000, (row) => (row % 7 ? times(row % 5, (i) => `${(5 * row + i) % distinct}`) : null))
      const file = columnFile(type, values)
      const pages = parquetMetadata(file.buffer).row_groups[0].columns[0].meta_data.encoding_stats.at(-1)
      expect(pages).to.include({ encoding, count: 2 })
      expect(JSON.stringify(await readColumn(file, type))).to.equal(JSON.stringify(values))
    }
  })

  it('is read by DuckDB', async () => {
    const row = t.rowOf([{ name: 'x', type: t.arrayOf(t.BOOLEAN) }])
    const cases = [
      [t.TINYINT, -128, 'TINYINT -128'],
      [t.BIGINT, -(2n ** 63n), 'BIGINT -9223372036854775808'],
      [t.REAL, 1.5, 'FLOAT 1.5'],
      [t.decimal(5, 2), -150, 'DECIMAL(5,2) -1.50'],
      [t.decimal(30, 1), -(10n ** 25n), 'DECIMAL(30,1) -1000000000000000000000000.0'],
      [t.DATE, -1, 'DATE 1969-12-31'],
      [t.timestamp(3), -1, 'TIMESTAMP 1969-12-31 23:59:59.999'],
      [t.timestamp(5), -1, 'TIMESTAMP 1969-12-31 23:59:59.99999'],
      [t.timestamp(9), 1, 'TIMESTAMP_NS 1970-01-01 00:00:00.000000001'],
      [t.VARCHAR, 'é', 'VARCHAR é'],
      [t.mapOf(t.INTEGER, row), [[1, [[true, null]]]], "MAP(INTEGER, STRUCT(x BOOLEAN[])) {1={'x': [true, NULL]}}"],
    ]
    const instance = await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' })
    const connection = await instance.connect()
    try {
      for (const [i, [type, value, expected]] of cases.entries()) {
        writeFile(at(`${i}`), columnFile(type, [value, null, value, value]))
        const sql = `SELECT typeof(c) || ' ' || c::text FROM read_parquet('${at(`${i}`)}')`
        expect((await connection.runAndReadAll(sql)).getRows().flat()).to.eql([expected, null, expected, expected])
      }
    } finally {
      connection.closeSync()
      instance.closeSync()
    }
  })
})
