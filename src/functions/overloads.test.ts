import { expect } from 'chai'
import { resolveType } from '../analyzer/index.js'
import { parseType } from '../sql/index.js'
import { BIGINT, INTEGER, typeName, UNKNOWN } from '../types/index.js'
import { lambdaParameters, listFunctions, resolveScalar } from './index.js'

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
    ['concat', ['array(integer)', 'bigint'], 'concat(array(bigint), bigint): array(bigint)'],
    [
      'map_from_entries',
      ['array(row(k date, v real))'],
      'map_from_entries(array(row(k date, v real))): map(date, real)',
    ],
    ['map_from_entries', ['array(row(k date))'], undefined],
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

  it("widen a lambda's variables to hold what it returns", () => {
    const array = typeOf('array(bigint)')
    expect(lambdaParameters('reduce', [array, INTEGER, 2, 1], 2)).to.eql([INTEGER, BIGINT])
    const step = { kind: 'function', parameters: [INTEGER, BIGINT], returns: BIGINT } as const
    expect(lambdaParameters('reduce', [array, INTEGER, step, 1], 2)).to.eql([BIGINT, BIGINT])
    expect(() => lambdaParameters('reduce', [array, INTEGER, 2, 3], 2)).to.throw('takes 1 argument(s) but got 3')
  })
})
