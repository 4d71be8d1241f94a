import { expect } from 'chai'
import fc from 'fast-check'
import {
  BIGINT,
  DATE,
  decimal,
  DOUBLE,
  INTERVAL_DAY_TO_SECOND,
  INTERVAL_YEAR_TO_MONTH,
  REAL,
  timestamp,
  TINYINT,
  typeName,
  VARCHAR,
} from '../types/index.js'
import { compareValues } from './compare.js'
import { formatValue, parseValue, tryParseValue } from './text.js'
import { exact } from './value.js'

const SEEDED = { seed: 1, numRuns: 1000 }

const within = (limit) => fc.bigInt(-limit, limit).map(exact)

describe('the text of a value', () => {
  const VALUES = [
    [BIGINT, within(2n ** 63n - 1n)],
    [decimal(38, 10), within(10n ** 38n - 1n)],
    [decimal(3, 3), within(999n)],
    [DOUBLE, fc.double()],
    [REAL, fc.float()],
    [DATE, fc.integer()],
    [timestamp(0), within(10n ** 13n)],
    [timestamp(6), within(2n ** 63n - 1n)],
    [timestamp(12), within(10n ** 23n)],
  ] as const

  for (const [type, values] of VALUES) {
    it(`reads back as the same ${typeName(type)}`, () => {
      const readsBack = (value) => Object.is(parseValue(type, formatValue(type, value)), value)
      fc.assert(fc.property(values, readsBack), SEEDED)
    })
  }

  it('is what Presto writes', () => {
    expect([100, 9_999_999, 1e7, 0.001, 0.00012, -0].map((value) => formatValue(DOUBLE, value))).to.eql([
      '100.0',
      '9999999.0',
      '1.0E7',
      '0.001',
      '1.2E-4',
      '-0.0',
    ])
    expect(formatValue(REAL, Math.fround(1 / 3))).to.equal('0.33333334')
    expect(formatValue(decimal(3, 2), -5)).to.equal('-0.05')
    expect(formatValue(timestamp(3), -1)).to.equal('1969-12-31 23:59:59.999')
    expect(formatValue(INTERVAL_DAY_TO_SECOND, -10_800_000)).to.equal('-0 03:00:00.000')
    expect(formatValue(INTERVAL_YEAR_TO_MONTH, -1)).to.equal('-0-1')
  })

  it('rounds a decimal however long its text or exponent is', () => {
    const texts = ['1.005', '-1.004999999999999999999999', '0.005', '0.0049', '1e-999999999', '0e999999999', '15e-3']
    expect(texts.map((text) => parseValue(decimal(4, 2), text))).to.eql([101, -100, 1, 0, 0, 0, 2])
  })

  const REFUSED = [
    [TINYINT, ['128', '-129', ' 1', '1.0', '', '0x1']],
    [decimal(4, 2), ['99.995', '1e999999999', '.', '1e', ' 1']],
    [DOUBLE, ['', 'nan', '0x10', '1e', '1,5']],
    [DATE, ['2023-02-29', '2024-13-01', '2024-01', '2024-01-01 00:00', '999999999-01-01']],
    [timestamp(3), ['2024-01-01 24:00', '2024-01-01 10', '2024-01-01T10:00', '2024-01-01 10:00:60']],
  ] as const

  for (const [type, texts] of REFUSED) {
    it(`is refused where it is no ${typeName(type)}`, () => {
      for (const text of texts) expect(tryParseValue(type, text), text).to.equal(undefined)
      expect(() => parseValue(type, texts[0]))
        .to.throw(texts[0])
        .with.property('code', 'INVALID_CAST_ARGUMENT')
    })
  }
})

describe('compareValues', () => {
  it('orders text as its UTF-8 is ordered', () => {
    const text = fc.string({ unit: fc.constantFrom('a', 'é', '\uffee', '😀', '😁', '\u{10000}'), maxLength: 3 })
    const agrees = (a, b) => Math.sign(compareValues(VARCHAR, a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b))
    fc.assert(fc.property(text, text, agrees), SEEDED)
  })

  it('puts NaN after every number, and NULL after that', () => {
    const sorted = [null, NaN, Infinity, 1, NaN].sort((a, b) => compareValues(DOUBLE, a, b))
    expect(sorted).to.eql([1, Infinity, NaN, NaN, null])
  })
})
