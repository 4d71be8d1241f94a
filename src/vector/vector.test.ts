import { expect } from 'chai'
import fc from 'fast-check'
import * as t from '../types/index.js'
import { appendKey, ByteBuffer, compareValues, exact, readValue } from '../values/index.js'
import { concat, constantOf, HEAP, Packer, slice, take, unpack, valueAt, vectorOf } from './index.js'

const RUNS = { seed: 7, numRuns: 300 }

const integer = (bits) =>
  fc.integer({ min: 1, max: bits }).chain((n) => fc.bigInt(-(2n ** BigInt(n)), 2n ** BigInt(n) - 1n).map(exact))

const SCALARS = [
  [t.BOOLEAN, fc.boolean()],
  [t.BIGINT, integer(63)],
  [t.decimal(38, 0), integer(126)],
  [t.DOUBLE, fc.double().map((value) => value + 0)],
  [t.VARCHAR, fc.string({ unit: fc.constantFrom('', '\0', 'a', 'b', 'é', 'ｚ', '😀') })],
]
const orNull = (values) => fc.option(values, { freq: 4 })
const TYPES = [
  ...SCALARS,
  ...SCALARS.map(([type, values]) => [t.arrayOf(type), fc.array(values, { maxLength: 4 })]),
  [t.rowOf(SCALARS.map(([type]) => ({ type }))), fc.tuple(...SCALARS.map(([, values]) => values))],
]
const WITH_INNER_NULLS = [
  ...TYPES,
  [t.arrayOf(t.arrayOf(t.VARCHAR)), fc.array(orNull(fc.array(orNull(fc.string()))))],
  [t.mapOf(t.BIGINT, t.VARCHAR), fc.array(orNull(fc.string())).map((values) => values.map((value, i) => [i, value]))],
]

const valuesIn = (vector, type) => Array.from({ length: vector.length }, (_, row) => valueAt(vector, type, row))

/** Some values, and a vector of them in any encoding. */
function column(type, values) {
  const flat = fc.array(orNull(values), { minLength: 1 }).map((list) => ({ list, vector: vectorOf(type, list) }))
  const constant = orNull(values).map((value) => ({ list: [value, value], vector: constantOf(type, value, 2) }))
  const sliced = flat.map(({ list, vector }) => ({ list: list.slice(1), vector: slice(vector, 1, list.length) }))
  const coded = fc.tuple(values, values).map((entries) => {
    const [codes, nulls] = [Uint8Array.of(1, 0, 0, 1), Uint8Array.of(0, 1, 0, 0)]
    const vector = { kind: 'dictionary', length: 4, codes, nulls, dictionary: vectorOf(type, entries) }
    return { list: [entries[1], null, entries[0], entries[1]], vector }
  })
  return fc.oneof(flat, constant, sliced, ...(type === t.VARCHAR ? [coded, coded, coded] : []))
}

describe('vectors', () => {
  for (const [type, values] of WITH_INNER_NULLS) {
    it(`of ${t.typeName(type)} keep their values when joined, gathered and packed`, () => {
      const columns = fc.array(column(type, values), { minLength: 1, maxLength: 3 })
      const property = fc.property(columns, fc.array(fc.nat()), (parts, picks) => {
        const list = parts.flatMap((part) => part.list)
        const joined = concat(
          parts.map((part) => part.vector),
          HEAP,
        )
        expect(valuesIn(joined, type)).to.deep.equal(list)

        const rows = list.length === 0 ? [] : picks.map((pick) => pick % list.length)
        expect(valuesIn(take(joined, Int32Array.from(rows), HEAP), type)).to.deep.equal(rows.map((row) => list[row]))

        const [{ vector, list: first }] = parts
        const packer = new Packer({ length: vector.length, columns: [vector, vector] }, HEAP)
        const block = new Uint8Array(packer.size)
        packer.writeTo(block)
        expect(valuesIn(unpack(block).columns[1], type)).to.deep.equal(first)
      })
      fc.assert(property, RUNS)
    })
  }
})

describe('sort keys', () => {
  const keyOf = (type, value, mask) => {
    const key = new ByteBuffer()
    appendKey(key, mask, type, value)
    return key.view()
  }

  for (const [type, values] of TYPES) {
    it(`of ${t.typeName(type)} compare as their values do, either way round`, () => {
      const property = fc.property(values, values, (a, b) => {
        const order = Math.sign(compareValues(type, a, b)) + 0
        expect(Buffer.compare(keyOf(type, a, 0), keyOf(type, b, 0))).to.equal(order)
        expect(Buffer.compare(keyOf(type, b, 0xff), keyOf(type, a, 0xff))).to.equal(order)
      })
      fc.assert(property, RUNS)
    })
  }

  for (const [type, values] of WITH_INNER_NULLS) {
    it(`of ${t.typeName(type)} read back`, () => {
      fc.assert(
        fc.property(values, (value) => void expect(readValue(type, keyOf(type, value, 0), 0)).to.deep.equal(value)),
        RUNS,
      )
    })
  }
})
