import { expect } from 'chai'
import fc from 'fast-check'
import * as t from '../../src/types/index.js'
import { exact, formatValue } from '../../src/values/index.js'
import { batchOf, constantOf, slice, vectorOf } from '../../src/vector/index.js'
import { createEncoder } from './encoder.js'

function encodeBatch(types, batch, knowsPrecision = true) {
  const bytes = createEncoder(types, { knowsPrecision }).encode(batch)
  return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
}

const encodeVector = (type, vector) => encodeBatch([type], { length: vector.length, columns: [vector] })

/** Of every size up to this many bits, so that each lane gets its turn. */
const wholeNumbers = (bits) =>
  fc.integer({ min: 0, max: bits }).chain((size) => {
    const limit = 2n ** BigInt(size)
    return fc.array(fc.bigInt({ min: -limit, max: limit - 1n }).map(exact))
  })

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
