import { expect } from 'chai'
import fc from 'fast-check'
import * as t from '../../src/types/index.js'
import { exact, formatValue, parseValue, timeOfTimestamp, zoned, zoneKeyOf } from '../../src/values/index.js'
import { batchOf, constantOf, slice, vectorOf } from '../../src/vector/index.js'
import { createEncoder } from './encoder.js'

function encodeBatch(types, batch, knowsPrecision = true, typeFlavor = 'trino') {
  const bytes = createEncoder(types, { knowsPrecision, typeFlavor }).encode(batch)
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
}

const encodeVector = (type, vector) => encodeBatch([type], { length: vector.length, columns: [vector] })

/** Of every size up to this many bits, so that each lane gets its turn. */
const wholeNumbers = (bits) =>
  fc.integer({ min: 0, max: bits }).chain((size) => {
    const limit = 2n ** BigInt(size)
    return fc.array(fc.bigInt({ min: -limit, max: limit - 1n }).map(exact))
  })

const timesOfDay = (precision) => wholeNumbers(60).map((all) => all.map((ticks) => timeOfTimestamp(ticks, precision)))

const inZones = (arrays, ...names) =>
  fc.tuple(arrays, fc.constantFrom(...names)).map(([all, name]) => all.map((ticks) => zoned(ticks, zoneKeyOf(name))))

const shortDecimals = fc.tuple(fc.integer(), fc.nat(10)).map(([digits, scale]) => digits / 10 ** scale)

describe('Presto encoder', () => {
  const bare = (text) => text
  const cases = [
    [t.BIGINT, wholeNumbers(63), bare],
    [t.decimal(38, 0), wholeNumbers(126), JSON.stringify],
    [t.decimal(38, 2), wholeNumbers(126), JSON.stringify],
    [t.decimal(38, 38), wholeNumbers(126), JSON.stringify],
    [t.DOUBLE, fc.array(fc.oneof(shortDecimals, fc.double({ noNaN: true, noDefaultInfinity: true }))), bare],
    [t.DATE, wholeNumbers(31), JSON.stringify],
    [t.timestamp(0), wholeNumbers(40), JSON.stringify],
    [t.timestamp(6), wholeNumbers(63), JSON.stringify],
    [t.timestamp(12), wholeNumbers(80), JSON.stringify],
    [t.zonedTimestamp(0), inZones(wholeNumbers(40), 'UTC', '-03:30', 'US/Pacific'), JSON.stringify],
    [t.zonedTimestamp(3), inZones(wholeNumbers(50), 'UTC', 'Asia/Kolkata'), JSON.stringify],
    [t.zonedTimestamp(12), inZones(wholeNumbers(80), '+14:00', 'Europe/Berlin'), JSON.stringify],
    [t.time(2), timesOfDay(2), JSON.stringify],
    [t.zonedTime(12), inZones(timesOfDay(12), 'UTC', '-08:00', '+05:45'), JSON.stringify],
    [t.VARCHAR, fc.array(fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: 'binary-ascii' }))), JSON.stringify],
    [t.char(5), fc.array(fc.string({ unit: fc.constantFrom('a', '"', '😀'), maxLength: 5 })), JSON.stringify],
  ]
  for (const [type, arrays, spell] of cases) {
    it(`writes ${t.typeName(type)} as formatValue does`, () => {
      const property = fc.property(arrays, (values) => {
        const expected = values.map((value) => `[${spell(formatValue(type, value))}],`).join('')
        expect(encodeVector(type, vectorOf(type, values))).to.equal(expected)
      })
      fc.assert(property, { numRuns: 300 })
    })
  }

  it('writes the other types as Trino does', () => {
    // prettier-ignore
    const cells = [
      [t.UNKNOWN, null, 'null'],
      [t.BOOLEAN, true, 'true'],
      [t.DOUBLE, -Infinity, '"-Infinity"'],
      [t.VARBINARY, Uint8Array.of(255), '"/w=="'],
      [t.arrayOf(t.JSON_TYPE), ['{"a":1}'], '["{\\"a\\":1}"]'],
      [t.HYPER_LOG_LOG, Uint8Array.of(2, 12), '"Agw="'],
      [t.IPADDRESS, parseValue(t.IPADDRESS, '0::1'), '"::1"'],
      [t.INTERVAL_YEAR_TO_MONTH, -14, '"-1-2"'],
      [t.INTERVAL_DAY_TO_SECOND, 259_200_000, '"3 00:00:00.000"'],
      [t.mapOf(t.DOUBLE, t.REAL), [[1.5, Math.fround(1.1)], [NaN, null]], '{"1.5":1.1,"NaN":null}'],
      [t.mapOf(t.arrayOf(t.INTEGER), t.INTEGER), [[[1], 1]], '{"[1]":1}'],
      [t.arrayOf(t.rowOf([{ type: t.INTEGER }, { type: t.VARCHAR }])), [[1, 'a'], null], '[[1,"a"],null]'],
    ]
    for (const [type, value, json] of cells) expect(encodeVector(type, vectorOf(type, [value]))).to.equal(`[${json}],`)
  })

  it('gives milliseconds to a client that knows no other precision', () => {
    const types = [t.timestamp(0), t.timestamp(4)]
    const json = encodeBatch(types, batchOf(types, [[1, 19_996]]), false)
    expect(json).to.equal('["1970-01-01 00:00:01.000","1970-01-01 00:00:02.000"],')
  })

  it("names the zone of a time for Presto's clients, and rounds it past midnight", () => {
    const type = t.zonedTime(4)
    const batch = batchOf([type], [[parseValue(type, '23:59:59.9995+00:00')]])
    expect(encodeBatch([type], batch, false, 'presto')).to.equal('["00:00:00.000 UTC"],')
  })

  it('reads constants, dictionaries and slices', () => {
    const list = t.arrayOf(t.VARCHAR)
    const dictionary = vectorOf(t.VARCHAR, ['a', 'b'])
    const coded = {
      kind: 'dictionary',
      length: 3,
      nulls: Uint8Array.of(0, 1, 0),
      codes: Uint8Array.of(1, 0, 0),
      dictionary,
    }
    const lists = { kind: 'list', length: 2, nulls: undefined, offsets: Int32Array.of(0, 1, 3), children: [coded] }
    expect(encodeVector(t.VARCHAR, coded)).to.equal('["b"],[null],["a"],')
    expect(encodeVector(list, slice(lists, 1, 2))).to.equal('[[null,"a"]],')
    expect(encodeVector(list, constantOf(list, ['x'], 2))).to.equal('[["x"]],[["x"]],')
    expect(encodeVector(list, constantOf(list, null, 2))).to.equal('[null],[null],')
  })

  it('replaces invalid UTF-8, also where two values would make a character together', () => {
    const vector = vectorOf(t.VARBINARY, [Uint8Array.of(0x22, 0xc3), Uint8Array.of(0xa9, 0x61)])
    expect(encodeVector(t.VARCHAR, vector)).to.equal('["\\"\ufffd"],["\ufffda"],')
  })
})
