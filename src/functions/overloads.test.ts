import { expect } from 'chai'
import { resolveType } from '../analyzer/index.js'
import { parseType } from '../sql/index.js'
import { DOUBLE, typeName, UNKNOWN } from '../types/index.js'
import { listFunctions, resolveScalar } from './index.js'
import { Registry } from './overloads.js'

const typeOf = (text) => (text === 'unknown' ? UNKNOWN : resolveType(parseType(text), 'trino'))

describe('overloads', () => {
  const CALLS = [
    ['+', ['tinyint', 'bigint'], '+(bigint, bigint): bigint'],
    ['+', ['integer', 'decimal(2,1)'], '+(decimal(10,0), decimal(2,1)): decimal(12,1)'],
    ['+', ['decimal(2,1)', 'real'], '+(real, real): real'],
    ['+', ['unknown', 'integer'], '+(integer, integer): integer'],
    ['+', ['varchar', 'integer'], undefined],
    ['-', ['date', 'timestamp(6)'], '-(timestamp(6), timestamp(6)): interval day to second'],
    ['=', ['varchar(1)', 'varchar(25)'], '=(varchar(1), varchar(25)): boolean'],
    ['=', ['varchar(5)', 'char(2)'], '=(char(5), char(5)): boolean'],
    ['=', ['integer', 'decimal(2,1)'], '=(decimal(11,1), decimal(11,1)): boolean'],
    ['<', ['map(integer, integer)', 'map(integer, integer)'], undefined],
    ['ceil', ['real'], 'ceiling(real): real'],
    ['truncate', ['integer'], 'truncate(decimal(10,0)): decimal(10,0)'],
    ['greatest', ['tinyint', 'double', 'integer'], 'greatest(double, double, double): double'],
    ['element_at', ['map(integer, date)', 'bigint'], 'element_at(map(bigint, date), bigint): date'],
    ['concat', ['varchar(1)'], undefined],
  ] as const

  for (const [name, args, expected] of CALLS) {
    it(`resolve ${name}(${args.join(', ')}) to ${expected ?? 'nothing'}`, () => {
      const found = resolveScalar(name, args.map(typeOf))
      expect(found && `${found.name}(${found.args.map(typeName).join(', ')}): ${typeName(found.returns)}`).to.equal(
        expected,
      )
      if (found) expect(resolveScalar(found.name, found.args)).to.eql(found)
    })
  }

  it('are listed under each alias, but not for operators and variants', () => {
    const names = listFunctions().map(({ name }) => name)
    expect(names).to.include.members(['ceil', 'ceiling', 'sum'])
    expect(names.filter((name) => !/^\w+$/.test(name))).to.eql([])
  })

  it('cannot be declared twice under one name', () => {
    const declaration = (...names) => ({ names, overloads: [{ args: [], returns: DOUBLE }] })
    expect(() => new Registry('scalar', [declaration('a', 'b'), declaration('b')])).to.throw('b is declared twice')
  })
})
