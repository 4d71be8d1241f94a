import { expect } from 'chai'
import { faultIn } from './check.js'
import { parseFile } from './file.js'

describe('a record of an SQL file', () => {
  const passes = (text, outcome) => faultIn(outcome, parseFile(text, 'a.slt')[0].records[0], 'trino') === undefined
  const twoThenOne = { types: ['integer'], rows: [['2'], ['1']] }
  const failure = { error: 'NOT_FOUND', message: 'No such thing' }

  it('minds the order of rows only under ORDER BY', () => {
    expect(passes('query integer\nSELECT x FROM t\n----\n1\n2', twoThenOne)).to.equal(true)
    expect(passes('query integer\nSELECT x FROM t ORDER BY x\n----\n1\n2', twoThenOne)).to.equal(false)
  })

  it('fails on another type, or on rows that differ', () => {
    expect(passes('query bigint\nSELECT x FROM t\n----\n1\n2', twoThenOne)).to.equal(false)
    expect(passes('query integer\nSELECT x FROM t\n----\n1\n2\n2', twoThenOne)).to.equal(false)
    expect(passes('query varchar\nSELECT x FROM t\n----', { types: ['varchar'], rows: [[' ']] })).to.equal(false)
  })

  it('fails unless it gets the very error that it expects', () => {
    expect(passes('error NOT_FOUND\nSELECT 1\n----\nsuch', failure)).to.equal(true)
    expect(passes('error NOT_FOUND\nSELECT 1\n----\nother', failure)).to.equal(false)
    expect(passes('error SYNTAX_ERROR\nSELECT 1', failure)).to.equal(false)
    expect(passes('error NOT_FOUND\nSELECT 1', twoThenOne)).to.equal(false)
    expect(passes('statement\nSELECT 1', failure)).to.equal(false)
  })

  it('must start with a line that says what it is', () => {
    expect(() => parseFile('# Why.\nquery\nSELECT 1', 'a.slt')).to.throw('a.slt:2: expected query <types>')
  })
})
