import { expect } from 'chai'
import * as t from '../../src/types/index.js'
import { describeColumn } from './columns.js'

const describeType = (type, typeFlavor, knowsPrecision = false) =>
  JSON.parse(JSON.stringify(describeColumn({ name: 'c', type }, { typeFlavor, knowsPrecision })))

/** The expectations are the answers of Trino 434 and Presto 0.284. */
describe('Presto columns', () => {
  const row = t.rowOf([{ name: 'y z', type: t.VARCHAR }, { type: t.arrayOf(t.INTEGER) }])

  it("writes Trino's signatures", () => {
    const varchar = { rawType: 'varchar', arguments: [{ kind: 'LONG', value: 2147483647 }] }
    const array = { rawType: 'array', arguments: [{ kind: 'TYPE', value: { rawType: 'integer', arguments: [] } }] }
    expect(describeType(row, 'trino').typeSignature).to.deep.equal({
      rawType: 'row',
      arguments: [
        { kind: 'NAMED_TYPE', value: { fieldName: { name: 'y z' }, typeSignature: varchar } },
        { kind: 'NAMED_TYPE', value: { typeSignature: array } },
      ],
    })
  })

  it('puts a precision before the time zone, for clients that know of precisions', () => {
    expect(describeType(t.zonedTime(1), 'trino', true).type).to.equal('time(1) with time zone')
    expect(describeType(t.zonedTime(1), 'trino').type).to.equal('time with time zone')
  })

  it("writes Presto's signatures", () => {
    const bare = { typeArguments: [], literalArguments: [], arguments: [] }
    const integer = { ...bare, rawType: 'integer' }
    expect(describeType(row, 'presto').typeSignature).to.deep.equal({
      rawType: 'row',
      typeArguments: [
        { ...bare, rawType: 'varchar', arguments: [{ kind: 'LONG_LITERAL', value: 2147483647 }] },
        {
          ...bare,
          rawType: 'array',
          typeArguments: [integer],
          arguments: [{ kind: 'TYPE_SIGNATURE', value: integer }],
        },
      ],
      literalArguments: ['y z', null],
      arguments: [
        {
          kind: 'NAMED_TYPE_SIGNATURE',
          value: { fieldName: { name: 'y z', delimited: true }, typeSignature: 'varchar' },
        },
        { kind: 'NAMED_TYPE_SIGNATURE', value: { typeSignature: 'array(integer)' } },
      ],
    })
  })

  it('spells types as each does', () => {
    const types = [row, t.mapOf(t.char(3), t.decimal(2, 1)), t.INTERVAL_DAY_TO_SECOND, t.timestamp(6)]
    expect(types.map((type) => describeType(type, 'trino', true).type)).to.deep.equal([
      'row("y z" varchar, array(integer))',
      'map(char(3), decimal(2, 1))',
      'INTERVAL DAY TO SECOND',
      'timestamp(6)',
    ])
    expect(types.map((type) => describeType(type, 'presto').type)).to.deep.equal([
      'row("y z" varchar,array(integer))',
      'map(char(3),decimal(2,1))',
      'interval day to second',
      'timestamp',
    ])
  })
})
