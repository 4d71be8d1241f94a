import { expect } from 'chai'
import * as types from '../../src/types/index.js'
import { formatHiveType, parseHiveType } from './hive-types.js'

describe('Hive types', () => {
  const nameOf = (text) => types.typeName(parseHiveType(text, 3))

  for (const [hive, sql] of [
    ['int', 'integer'],
    ['float', 'real'],
    ['binary', 'varbinary'],
    ['timestamp', 'timestamp(3)'],
    ['char(2)', 'char(2)'],
    ['map<string,array<decimal(12,2)>>', 'map(varchar, array(decimal(12,2)))'],
    ['struct<date:date,b c:struct<d:varchar(5)>>', 'row(date date, b c row(d varchar(5)))'],
  ]) {
    it(`${hive} is ${sql}, both ways`, () => {
      expect(nameOf(hive)).to.equal(sql)
      expect(formatHiveType(parseHiveType(hive, 3))).to.equal(hive)
    })
  }

  it('reads what people and crawlers write', () => {
    expect(nameOf('STRUCT < `a:b` : INTEGER , x-y:DECIMAL( 5 ) >')).to.equal('row(a:b integer, x-y decimal(5,0))')
    expect(nameOf('decimal')).to.equal('decimal(10,0)')
  })

  it('reads no type from what is malformed or foreign', () => {
    const texts = ['', 'uniontype<int>', 'timestamp with local time zone', 'array<int', 'array<int,int>', 'int>']
    for (const text of [...texts, 'struct<>', 'decimal(39,0)', 'decimal(', 'varchar', 'array<'.repeat(20_000)]) {
      expect(parseHiveType(text, 3), text).to.equal(undefined)
    }
  })

  it('has one timestamp for every precision', () => {
    expect(formatHiveType(types.timestamp(6))).to.equal('timestamp')
  })

  it('writes no type that Hive lacks', () => {
    const rows = [undefined, 'a:int,b'].map((name) => types.rowOf([{ name, type: types.INTEGER }]))
    for (const type of [...rows, types.varchar(65536), types.INTERVAL_DAY_TO_SECOND]) {
      expect(() => formatHiveType(type)).to.throw(`Unsupported Hive type: ${types.typeName(type)}`)
    }
  })
})
