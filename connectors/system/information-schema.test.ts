import { expect } from 'chai'
import { SqlError } from '../../src/errors/index.js'
import { createEngine } from '../../src/session/engine.js'
import { startTestServer, TestSession } from '../../src/testing/index.js'
import { INTEGER } from '../../src/types/index.js'
import { withInformationSchema } from './index.js'

describe('information_schema', () => {
  const names = [...Array.from({ length: 5000 }, (_, i) => `t${i}`), 'broken']
  let server, session, calls, logs

  before(async () => {
    server = await startTestServer()
    const inner = {
      listSchemas: async () => ['a', 'b'],
      listTables: async (schema) => (calls.push(`list ${schema}`), names),
      async getTable(schema, name) {
        calls.push(`get ${schema}.${name}`)
        if (name === 'broken') throw new SqlError('HIVE_METASTORE_ERROR', 'No columns')
        return { columns: [{ name: 'x', type: INTEGER }] }
      },
    }
    const catalogs = new Map([['lake', withInformationSchema('lake', inner, (line) => logs.push(line))]])
    session = new TestSession(createEngine({ version: '1', catalogs, executor: server.executor }))
  })
  after(() => server?.close())
  beforeEach(() => ([calls, logs] = [[], []]))

  const count = async (table, where) => {
    return (await session.query(`SELECT count(*) FROM information_schema.${table} WHERE ${where}`)).rows[0][0]
  }

  it('fetches only the table that a query names, and lists none', async () => {
    expect(await count('columns', "table_schema = 'b' AND table_name = 't7'")).to.equal(1)
    expect(calls).to.eql(['get b.t7'])
  })

  it('matches patterns against names before it fetches tables', async () => {
    expect(await count('columns', "table_schema LIKE '%b' AND table_name LIKE 't_999'")).to.equal(4)
    expect(calls).to.eql(['list b', 'get b.t1999', 'get b.t2999', 'get b.t3999', 'get b.t4999'])
  })

  it('lists tables without fetching any', async () => {
    expect(await count('tables', "table_schema = 'a'")).to.equal(5001)
    expect(calls).to.eql(['list a'])
  })

  it('leaves out a broken table, says so in the log, and shows its neighbours', async () => {
    expect(await count('columns', "table_schema = 'a'")).to.equal(5000)
    expect(logs).to.eql(['information_schema leaves out lake.a.broken: No columns'])
  })

  it('offers no change that the catalog lacks', async () => {
    const error = await session.query('CREATE SCHEMA c').catch((error) => error)
    expect(error.message).to.equal("Creating schemas in catalog 'lake' is not supported")
  })
})
