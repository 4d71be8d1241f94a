import { expect } from 'chai'
import { arrayOf, BIGINT, INTEGER, mapOf, rowOf, VARCHAR } from '../../../src/types/index.js'
import { expectFailure } from '../../testing/helpers.js'
import { editFooter, readColumn, times, write, writeWithDuckDb } from './testing.js'

const row = (fields) => rowOf(Object.entries(fields).map(([name, type]) => ({ name, type })))
const column = (...values) => writeWithDuckDb(`FROM (VALUES ${values.map((value) => `(${value})`)}) t(c)`)

describe('nested Parquet columns', () => {
  it('tell NULL from empty at every depth', async () => {
    const file = await column('[[1, NULL], [], NULL, [2]]', 'NULL', '[]', '[NULL]', '[[3]]')
    expect(await readColumn(file, arrayOf(arrayOf(INTEGER)))).to.eql([
      [[1, null], [], null, [2]],
      null,
      [],
      [null],
      [[3]],
    ])
  })

  it('assemble maps of rows of arrays', async () => {
    const file = await column("MAP {'a': {x: 1, y: ['p', 'q']}, 'b': NULL, 'c': {x: NULL, y: []}}", 'MAP {}', 'NULL')
    const entries = Object.entries({ a: [1, ['p', 'q']], b: null, c: [null, []] })
    expect(await readColumn(file, mapOf(VARCHAR, row({ x: BIGINT, y: arrayOf(VARCHAR) })))).to.eql([entries, [], null])
  })

  it('match fields by name, ignoring case and order, with NULL for those that the file lacks', async () => {
    const file = await column("{Aa: 1, b: 'x', unread: 2}", 'NULL', '{Aa: NULL, b: NULL, unread: 3}')
    const type = row({ b: VARCHAR, added: arrayOf(INTEGER), aa: INTEGER })
    expect(await readColumn(file, type)).to.eql([['x', null, 1], null, [null, null, null]])
  })

  it('name the field whose type differs', async () => {
    const reading = readColumn(await column("{a: {b: 'x'}}"), row({ a: row({ b: INTEGER }) }))
    await expectFailure(reading, 'HIVE_PARTITION_SCHEMA_MISMATCH', "'c.a.b' is declared as integer, but is BYTE_ARRAY")
  })

  it('keep rows whole across pages and blocks of levels', async () => {
    const data = times(300, (i) => (i % 7 === 0 ? null : times(i === 100 ? 9000 : i % 40, (j) => i + j)))
    const schema = [
      { name: 'root', num_children: 1 },
      { name: 'c', repetition_type: 'OPTIONAL', converted_type: 'LIST', num_children: 1 },
      { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
      { name: 'element', repetition_type: 'REQUIRED', type: 'INT32' },
    ]
    expect(await readColumn(write([{ name: 'c', data }], { schema, pageSize: 500 }), arrayOf(INTEGER))).to.eql(data)
  })

  describe('in legacy layouts', () => {
    const list = { name: 'c', repetition_type: 'REQUIRED', converted_type: 'LIST', num_children: 1 }
    const repeatedGroup = (name) => ({ name, repetition_type: 'REPEATED', num_children: 1 })
    const leaf = (name, repetition_type) => ({ name, repetition_type, type: 'INT32' })

    /** These layouts all have the same levels, so only the schema need change. */
    function laidOutAs(...fields) {
      const schema = [{ name: 'root', num_children: 1 }, list, repeatedGroup('list'), leaf('element', 'REQUIRED')]
      return editFooter(write([{ name: 'c', data: [[1, 2], []] }], { schema }), (footer) => {
        footer.schema = [schema[0], ...fields]
        footer.row_groups[0].columns[0].meta_data.path_in_schema = fields.map(({ name }) => name)
      })
    }

    it('take a repeated primitive as the element, with or without a list around it', async () => {
      for (const file of [laidOutAs(leaf('c', 'REPEATED')), laidOutAs(list, leaf('x', 'REPEATED'))]) {
        expect(await readColumn(file, arrayOf(INTEGER))).to.eql([[1, 2], []])
      }
    })

    it("take a repeated group as the element only if it has Avro's or Thrift's name", async () => {
      const named = (name) => laidOutAs(list, repeatedGroup(name), leaf('x', 'REQUIRED'))
      for (const name of ['array', 'c_tuple']) {
        expect(await readColumn(named(name), arrayOf(row({ x: INTEGER })))).to.eql([[[1], [2]], []])
      }
      expect(await readColumn(named('bag'), arrayOf(INTEGER))).to.eql([[1, 2], []])
    })

    it('take a map without values', async () => {
      const file = laidOutAs(
        { ...list, converted_type: 'MAP_KEY_VALUE' },
        repeatedGroup('map'),
        leaf('key', 'REQUIRED'),
      )
      expect(await readColumn(file, mapOf(INTEGER, VARCHAR))).to.eql([[1, 2].map((key) => [key, null]), []])
    })
  })
})
