import { expect } from 'chai'
import fs from 'node:fs'
import { pathToFileURL } from 'node:url'
import { arrayOf, DATE, INTEGER, varchar, VARCHAR } from '../../src/types/index.js'
import { expectFailure, temporaryFolder, writeFile } from '../testing/helpers.js'
import { idFile, readRows, scanOf, where } from '../testing/tables.js'
import { mountEmbeddedCatalog } from './index.js'

describe('embedded catalog', () => {
  const at = temporaryFolder()
  const url = (...names) => `file://${at(...names)}`
  let lake

  function create(name, properties = {}, more = {}, schema = 'default') {
    const columns = Object.entries({ id: INTEGER, ...more }).map(([name, type]) => ({ name, type }))
    return lake.createTable(schema, name, { columns, properties: new Map(Object.entries(properties)) })
  }

  const createExternal = (keys = {}) =>
    create('t', { external_location: url('files'), partitioned_by: Object.keys(keys) }, keys)
  const put = (name, ...ids) => writeFile(at('files', name), idFile(...ids))
  const getTable = () => lake.getTable('default', 't')
  const rows = async (constraint) => readRows(await getTable(), constraint)

  beforeEach(async () => {
    fs.mkdirSync(at('files'))
    const allowedDirectories = [at('files')]
    lake = await mountEmbeddedCatalog({ name: 'lake', directory: at('data'), allowedDirectories, log() {} })
  })

  afterEach(() => lake.close())

  describe('reading', () => {
    it('takes files at any depth, except hidden and empty ones below the location', async () => {
      put('_top/a', 1)
      put('_top/sub/b.parquet', 2)
      for (const name of ['_SUCCESS', '.a.crc', '_temporary/c', 'sub/.d/e', 'sub_$folder$']) put(`_top/${name}`, 0)
      writeFile(at('files/_top/empty'), '')
      await create('t', { external_location: url('files/_top') })
      expect(await rows()).to.eql([[1], [2]])
    })

    it('lists once for a query, and afresh for the next', async () => {
      put('k=1/a', 1)
      await createExternal({ k: INTEGER })
      const table = await getTable()
      await table.statistics(scanOf(table))
      put('k=1/b', 2)
      put('k=2/a', 3)
      expect(await readRows(table)).to.eql([[1, 1]])
      expect((await rows()).map(([id]) => id)).to.eql([1, 2, 3])
    })

    it('unescapes partition values once, and knows NULL by its marker alone', async () => {
      const values = {
        'a%2Fb': 'a/b',
        '%252F': '%2F',
        'x y+100%': 'x y+100%',
        'k=v': 'k=v',
        '%C3%BC': 'ü',
        NULL: 'NULL',
        __HIVE_DEFAULT_PARTITION__: null,
      }
      Object.keys(values).forEach((text, i) => put(`Tag=${text}/a`, i))
      for (const stray of ['a', 'other=1/a', 'tag/a', 'tag=file']) put(stray, -1)
      await createExternal({ tag: VARCHAR })
      expect(await rows()).to.have.deep.members(Object.values(values).map((value, i) => [i, value]))
    })

    it('does not look into a partition that is ruled out', async () => {
      put('day=1970-01-02/n=07/a', 1)
      put('day=1970-01-02/n=8/a', 2)
      put('day=1970-01-03/n=oops/a', 3)
      await createExternal({ day: DATE, n: INTEGER })
      expect(await rows(where('day', (day) => day === 1))).to.eql([
        [1, 1, 7],
        [2, 1, 8],
      ])
      await expectFailure(rows(), 'HIVE_INVALID_PARTITION_VALUE', 'lake.default.t', 'day=1970-01-03/n=oops')
    })

    it('does not cut a partition value to length', async () => {
      put('k=abc/a', 1)
      await createExternal({ k: varchar(2) })
      await expectFailure(rows(), 'HIVE_INVALID_PARTITION_VALUE', 'varchar(2)')
    })

    it('judges links anew in each query', async () => {
      await createExternal({ k: INTEGER })
      writeFile(at('outside/a'), idFile(1))
      fs.symlinkSync(at('outside'), at('files/k=1'))
      await expectFailure(rows(), 'PERMISSION_DENIED', 'k=1')
    })

    it('names a damaged file', async () => {
      writeFile(at('files/broken'), 'this is not Parquet')
      await createExternal()
      await expectFailure(rows(), 'HIVE_BAD_DATA', url('files/broken'))
    })

    it('scales statistics up from a sample', async () => {
      for (let k = 100; k < 200; k++) for (const name of ['a', 'b']) put(`k=${k}/${name}`, k, k + 1, k + 2)
      writeFile(at('files/k=101/a'), 'in no sample, and so never opened')
      await createExternal({ k: INTEGER })
      const table = await getTable()
      const { rows, columns } = await table.statistics(scanOf(table))
      expect(rows).to.equal(600)
      expect(columns.get('id')).to.include({ min: 100, max: 201 })
      expect(columns.get('k')).to.eql({ min: 100, max: 199, nullFraction: 0, distinct: 100 })
      const statisticsWhere = (test) => table.statistics(scanOf(table, where('k', test)))
      expect((await statisticsWhere((k) => k >= 190)).rows).to.equal(60)
      expect((await statisticsWhere(() => false)).rows).to.equal(0)
    })
  })

  describe('CREATE TABLE', () => {
    const more = { k: INTEGER, list: arrayOf(INTEGER) }
    for (const [properties, code, mention] of [
      [{ formt: 'PARQUET' }, 'INVALID_TABLE_PROPERTY', "Did you mean 'format'"],
      [{ format: 'XML' }, 'INVALID_TABLE_PROPERTY', 'Valid values: [PARQUET]'],
      [{ format: 1 }, 'INVALID_TABLE_PROPERTY', 'must be a string'],
      [{ format: 'orc' }, 'NOT_SUPPORTED', 'ORC'],
      [{ bucket_count: 4 }, 'NOT_SUPPORTED', 'bucket_count'],
      [{ partitioned_by: 'k' }, 'INVALID_TABLE_PROPERTY', 'array of strings'],
      [{ partitioned_by: ['x'] }, 'INVALID_TABLE_PROPERTY', '[x] not present'],
      [{ partitioned_by: ['id', 'k', 'list'] }, 'INVALID_TABLE_PROPERTY', 'only partition columns'],
      [{ partitioned_by: ['k'] }, 'HIVE_COLUMN_ORDER_MISMATCH', 'must be the last columns'],
      [{ partitioned_by: ['LIST'] }, 'NOT_SUPPORTED', 'for partition: list'],
      [{ external_location: 'hdfs:///x' }, 'NOT_SUPPORTED', 'hdfs:///x'],
    ]) {
      it(`refuses ${JSON.stringify(properties)}`, async () => {
        await expectFailure(create('t', properties, more), code, mention)
        expect(await lake.listTables('default')).to.eql([])
      })
    }

    it('wants an allowed folder for an external location', async () => {
      put('a', 1)
      for (const name of ['a', 'none']) {
        await expectFailure(create('t', { external_location: url('files', name) }), 'INVALID_TABLE_PROPERTY', name)
      }
      await expectFailure(create('t', { external_location: url('data/metastore') }), 'PERMISSION_DENIED')
      await expectFailure(lake.createSchema('s', new Map([['location', url()]])), 'PERMISSION_DENIED')
    })

    it('refuses partition keys that fit nothing in the folder, and names what is there', async () => {
      const refused = (keys, ...found) => expectFailure(createExternal(keys), 'INVALID_TABLE_PROPERTY', ...found)
      put('a.parquet', 1)
      await refused({ y: INTEGER }, 'y=VALUE, but holds a.parquet')
      put('Year=2020/month=1/a', 1)
      await refused({ y: INTEGER }, 'y=VALUE, but holds Year=2020/')
      await refused({ year: INTEGER, m: INTEGER }, 'Year=2020 has no folder named m=VALUE, but holds month=1/')
      put('Year=2021/m=1/a', 2)
      await createExternal({ year: INTEGER, m: INTEGER })
      expect(await rows()).to.eql([[2, 2021, 1]])
    })

    it('takes any partition keys for a folder with nothing to read', async () => {
      put('_temporary/a', 1)
      writeFile(at('files/empty'), '')
      await createExternal({ y: INTEGER })
      expect(await rows()).to.eql([])
    })

    it('takes a path that was escaped as a URL', async () => {
      put('my files/a', 1)
      await create('t', { external_location: pathToFileURL(at('files/my files')).href })
      expect(await rows()).to.eql([[1]])
    })

    it('gives every name a folder of its own within the warehouse', async () => {
      const names = ['..', '.', '%2e', 'a/b', 'ü'.repeat(100), 'ü'.repeat(101)]
      await lake.createSchema('..', new Map())
      for (const name of names) await create(name, {}, {}, '..')
      expect(fs.readdirSync(at('data/warehouse/%2E%2E'))).to.have.length(names.length)
      await expectFailure(create(''), 'NOT_SUPPORTED', 'name')
    })

    it('does not adopt files that are in the way', async () => {
      put('t/a', 1)
      await lake.createSchema('s', new Map([['location', url('files')]]))
      await expectFailure(create('t', {}, {}, 's'), 'HIVE_PATH_ALREADY_EXISTS', url('files/t'))
    })

    it('reports what exists and what does not', async () => {
      await create('t')
      writeFile(at('data/warehouse/default/t/a'), idFile(1))
      await expectFailure(create('t'), 'TABLE_ALREADY_EXISTS', 'default.t')
      await expectFailure(create('t', {}, {}, 'none'), 'SCHEMA_NOT_FOUND', 'none')
      await expectFailure(lake.createSchema('default', new Map()), 'SCHEMA_ALREADY_EXISTS')
    })
  })

  describe('DROP', () => {
    it("deletes a managed table's folder and nothing else", async () => {
      await lake.createSchema('s', new Map([['location', url('files')]]))
      await create('t', {}, {}, 's')
      await create('all', { external_location: url('files') }, {}, 's')
      for (const name of ['t/a', 't2/a']) put(name, 1)
      await expectFailure(lake.dropSchema('s'), 'SCHEMA_NOT_EMPTY', 's')
      for (const name of ['all', 't']) await lake.dropTable('s', name)
      await lake.dropSchema('s')
      expect(fs.readdirSync(at('files'), { recursive: true })).to.eql(['t2', 't2/a'])
      expect(await lake.listSchemas()).to.eql(['default'])
    })

    for (const [how, target] of [
      ['a link to it', 'files/link'],
      ['a link into it', 'files/link/sub'],
      ['its parent', 'data/warehouse/default'],
      ['a link to its parent', 'files/top'],
    ]) {
      it(`keeps a folder that another table reads through ${how}`, async () => {
        await create('owner')
        writeFile(at('data/warehouse/default/owner/sub/a'), idFile(1))
        fs.symlinkSync(at('data/warehouse/default/owner'), at('files/link'))
        fs.symlinkSync(at('data/warehouse'), at('files/top'))
        await create('t', { external_location: `file:${at(target)}` })
        await lake.dropTable('default', 'owner')
        expect(await rows()).to.eql([[1]])
      })
    }

    it('ends before a table of the same name is made', async () => {
      await create('t')
      writeFile(at('data/warehouse/default/t/a'), idFile(1))
      await Promise.all([lake.dropTable('default', 't'), create('t')])
      expect(await rows()).to.eql([])
    })

    it('refuses the default schema and what does not exist', async () => {
      await expectFailure(lake.dropSchema('default'), 'NOT_SUPPORTED')
      await expectFailure(lake.dropSchema('none'), 'SCHEMA_NOT_FOUND')
      await expectFailure(lake.dropTable('default', 'none'), 'TABLE_NOT_FOUND')
    })
  })
})
