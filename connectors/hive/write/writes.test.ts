import { expect } from 'chai'
import fs from 'node:fs'
import path from 'node:path'
import pg from 'pg'
import { SqlError } from '../../../src/errors/index.js'
import { UNCONSTRAINED } from '../../../src/spi/index.js'
import { startTestServer } from '../../../src/testing/index.js'
import { INTEGER } from '../../../src/types/index.js'
import { batchOf } from '../../../src/vector/index.js'
import { times } from '../../formats/parquet/testing.js'
import { NEVER_ABORTED } from '../../formats/testing.js'
import { expectFailure, temporaryFolder, writeFile } from '../../testing/helpers.js'
import { mountEmbeddedCatalog } from '../index.js'
import { createEncoder } from './encoder.js'

const namesIn = (folder) => fs.readdirSync(folder, { recursive: true }).sort()

describe('a write to the embedded catalog', () => {
  const at = temporaryFolder()
  const columns = ['x', 'p'].map((name) => ({ name, type: INTEGER }))
  const definition = { columns, properties: new Map([['partitioned_by', ['p']]]) }
  const mount = () => mountEmbeddedCatalog({ name: 'lake', directory: at(), allowedDirectories: [], log: expect.fail })
  const stored = () => namesIn(at('warehouse/default'))
  let lake

  /** Prepares one file in each of the partitions. */
  async function prepared(beginning, ...partitions) {
    const write = await beginning
    const encoder = createEncoder([], write.encoding.options)
    const rows = partitions.map((p) => [1, p])
    encoder.encode(batchOf([INTEGER, INTEGER], rows))
    await write.prepare([encoder.finish()])
    return write
  }
  const create = (name, ...partitions) => prepared(lake.beginCreate('default', name, definition), ...partitions)
  const insert = async (...partitions) =>
    prepared(lake.beginInsert('default', 't', await lake.getTable('default', 't')), ...partitions)

  async function filesOf(table) {
    let count = 0
    const request = { columns: [], constraint: UNCONSTRAINED, signal: NEVER_ABORTED }
    for await (const split of (await table).splits(request)) count += split.parts
    return count
  }

  beforeEach(async () => {
    lake = await mount()
    await (await create('t', 1, 2)).commit()
  })

  it('is hidden from a query that fetched the table earlier, however late that lists its files', async () => {
    const beforeBegin = await lake.getTable('default', 't')
    const write = await insert(1, 3)
    const beforeCommit = await lake.getTable('default', 't')
    await write.commit()
    const tables = [beforeBegin, beforeCommit, lake.getTable('default', 't')]
    expect(await Promise.all(tables.map(filesOf))).to.eql([2, 2, 4])
  })

  it('leaves nothing when it is aborted, or when the catalog is next mounted', async () => {
    const before = stored()
    await (await insert(1, 3)).abort()
    expect(stored()).to.eql(before)
    await insert(1, 3)
    await create('u', 1)
    lake = await mount()
    expect(stored()).to.eql(before)
    expect(await lake.listTables('default')).to.eql(['t'])
  })

  it('takes back the files that a failed commit had moved', async () => {
    writeFile(at('warehouse/default/t/p=3'), 'in the way')
    const before = stored()
    const write = await insert(1, 2, 3)
    await expectFailure(write.commit(), 'HIVE_FILESYSTEM_ERROR')
    expect(namesIn(at('warehouse/default/t/p=1'))).to.have.length(2)
    expect(await filesOf(lake.getTable('default', 't'))).to.equal(2)
    await write.abort()
    expect(stored()).to.eql(before)
  })

  it('keeps what is committed, even if it is then aborted', async () => {
    const write = await insert(1)
    await write.commit()
    await write.abort()
    expect(await filesOf((await mount()).getTable('default', 't'))).to.equal(3)
  })

  it('lets the first of two that create one table win', async () => {
    const [first, second] = [await create('u', 1), await create('u', 1, 2)]
    await first.commit()
    await expectFailure(second.commit(), 'TABLE_ALREADY_EXISTS')
    await second.abort()
    expect(await filesOf(lake.getTable('default', 'u'))).to.equal(1)
  })

  it('does not land in another table that has taken the name', async () => {
    const write = await insert(1)
    await lake.dropTable('default', 't')
    await lake.createTable('default', 't', { columns, properties: new Map() })
    await expectFailure(write.commit(), 'TRANSACTION_CONFLICT')
    await write.abort()
    expect(stored()).to.eql(['t'])
  })
})

describe('writing through a server', function () {
  this.timeout(30_000)
  const DIGITS = '(VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)'
  let server
  before(async () => (server = await startTestServer()))
  after(() => server?.close())

  it('lands all inserts that race, and shows a reader only whole ones', async () => {
    await server.query("CREATE TABLE raced (n integer, p integer) WITH (partitioned_by = ARRAY['p'])")
    const counts = async () => (await server.query('SELECT count(*) FROM raced GROUP BY n')).rows.flat()
    let isDone = false
    const inserts = times(12, (n) => server.query(`INSERT INTO raced SELECT ${n}, p FROM ${DIGITS} d(p)`))
    const done = Promise.all(inserts).finally(() => (isDone = true))
    for (let reads = 0; !isDone && reads < 10_000; reads++) expect((await counts()).filter((n) => n !== 10)).to.eql([])
    await done
    expect(await counts()).to.eql(times(12, () => 10))
  })

  it('leaves nothing when it is cancelled with files on the disk', async () => {
    await server.query('CREATE SCHEMA cancelled')
    const folder = path.join(server.dataDir, 'warehouse/cancelled')
    fs.mkdirSync(folder, { recursive: true })
    const controller = new AbortController()
    const cancel = () => controller.abort(new SqlError('USER_CANCELED', 'Cancelled'))
    const watch = setInterval(() => namesIn(folder).some((name) => name.endsWith('.parquet')) && cancel(), 10)
    const tables = [...'abcdefghi'].map((name) => `${DIGITS} ${name}(${name})`).join(', ')
    const writing = server.session().query(`CREATE TABLE cancelled.t AS SELECT * FROM ${tables}`, [], controller.signal)
    await expectFailure(writing, 'USER_CANCELED').finally(() => clearInterval(watch))
    expect(namesIn(folder)).to.eql([])
  })

  it('counts the rows in the tag for a Postgres client, whose parameters take the types of the columns', async () => {
    const client = new pg.Client({ host: '127.0.0.1', port: server.pgPort, database: 'lake', user: 'tester' })
    await client.connect()
    try {
      const created = await client.query("CREATE TABLE tagged AS SELECT 1 AS n, DATE '2020-01-01' AS day")
      expect(created).to.deep.include({ command: 'SELECT', rowCount: 1, fields: [] })
      const inserted = await client.query('INSERT INTO tagged VALUES ($1, $2), (3, NULL)', [2, '2021-02-03'])
      expect(inserted).to.deep.include({ command: 'INSERT', oid: 0, rowCount: 2, fields: [] })
    } finally {
      await client.end()
    }
    expect((await server.query("SELECT n FROM tagged WHERE day = DATE '2021-02-03'")).rows).to.eql([[2]])
  })

  it('counts the rows in a column and in updateCount for a Presto client', async () => {
    const body = `CREATE TABLE counted AS SELECT * FROM ${DIGITS} d(n)`
    const headers = { 'X-Presto-User': 'tester', 'X-Presto-Catalog': 'lake', 'X-Presto-Schema': 'default' }
    let page = await (
      await fetch(`http://127.0.0.1:${server.httpPort}/v1/statement`, { method: 'POST', body, headers })
    ).json()
    for (let polls = 0; page.nextUri && polls < 30; polls++) page = await (await fetch(page.nextUri)).json()
    expect(page).to.deep.include({ updateType: 'CREATE TABLE', updateCount: 10, data: [[10]] })
    expect(page.columns[0]).to.include({ name: 'rows', type: 'bigint' })
  })
})
