import { expect } from 'chai'
import { canCoerce, commonSuperType, isOrderable } from './coercion.js'
import {
  arrayOf,
  BIGINT,
  BOOLEAN,
  char,
  DATE,
  decimal,
  DOUBLE,
  INTEGER,
  mapOf,
  REAL,
  rowOf,
  timestamp,
  TINYINT,
  typeName,
  UNKNOWN,
  VARBINARY,
  varchar,
  VARCHAR,
} from './type.js'

const row = (name, type) => rowOf([{ name, type }])

describe('commonSuperType', () => {
  const CASES = [
    [UNKNOWN, DATE, 'date'],
    [TINYINT, BIGINT, 'bigint'],
    [TINYINT, decimal(2, 1), 'decimal(4,1)'],
    [BIGINT, decimal(2, 1), 'decimal(20,1)'],
    [decimal(38, 0), decimal(38, 10), 'decimal(38,10)'],
    [BIGINT, REAL, 'real'],
    [REAL, DOUBLE, 'double'],
    [varchar(1), varchar(3), 'varchar(3)'],
    [varchar(1), VARCHAR, 'varchar'],
    [char(3), varchar(5), 'char(5)'],
    [char(3), VARCHAR, 'char(65536)'],
    [DATE, timestamp(1), 'timestamp(1)'],
    [timestamp(6), timestamp(1), 'timestamp(6)'],
    [arrayOf(INTEGER), arrayOf(decimal(2, 1)), 'array(decimal(11,1))'],
    [mapOf(INTEGER, DOUBLE), mapOf(BIGINT, UNKNOWN), 'map(bigint, double)'],
    [row('a', INTEGER), row('a', BIGINT), 'row(a bigint)'],
    [row('a', INTEGER), row('b', BIGINT), 'row(bigint)'],
    [BOOLEAN, INTEGER, undefined],
    [VARCHAR, VARBINARY, undefined],
    [VARCHAR, DATE, undefined],
    [arrayOf(INTEGER), arrayOf(VARCHAR), undefined],
    [row('a', INTEGER), rowOf([{ type: INTEGER }, { type: INTEGER }]), undefined],
  ] as const

  for (const [a, b, expected] of CASES) {
    it(`of ${typeName(a)} and ${typeName(b)} is ${expected ?? 'none'}`, () => {
      for (const common of [commonSuperType(a, b), commonSuperType(b, a)]) {
        expect(common && typeName(common)).to.equal(expected)
        if (common) expect([canCoerce(a, common), canCoerce(b, common)]).to.eql([true, true])
      }
    })
  }
})

describe('canCoerce', () => {
  it('never narrows', () => {
    expect(canCoerce(BIGINT, INTEGER)).to.equal(false)
    expect(canCoerce(INTEGER, decimal(10, 1))).to.equal(false)
    expect(canCoerce(decimal(2, 0), BIGINT)).to.equal(false)
    expect(canCoerce(VARCHAR, varchar(3))).to.equal(false)
    expect(canCoerce(timestamp(0), DATE)).to.equal(false)
    expect(canCoerce(arrayOf(INTEGER), arrayOf(UNKNOWN))).to.equal(false)
  })

  it('ignores the names of fields', () => {
    expect(canCoerce(row('a', INTEGER), row('b', BIGINT))).to.equal(true)
  })
})

describe('isOrderable', () => {
  it('refuses a map at any depth', () => {
    expect(isOrderable(arrayOf(row('a', INTEGER)))).to.equal(true)
    expect(isOrderable(arrayOf(row('a', mapOf(INTEGER, INTEGER))))).to.equal(false)
  })
})
