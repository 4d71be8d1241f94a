import { expect } from 'chai'
import { withInformationSchema } from '../../connectors/system/index.js'
import { SqlError } from '../errors/index.js'
import { startTestServer, TestSession, type TestServer } from '../testing/index.js'
import { BIGINT, DATE, typeName } from '../types/index.js'
import { createEngine } from './engine.js'

describe('a session', () => {
  let server: TestServer
  before(async () => (server = await startTestServer()))
  after(() => server?.close())

  const describeSql = (sql, types = []) => {
    const { session } = server.session({ dialect: 'postgres' })
    return session.describe(session.parse(sql)[0], types)
  }

  it('fetches a table once for each query, however often it is named', async () => {
    const { getTable } = withInformationSchema('lake', { listSchemas: async () => [] }, () => {})
    const fetched = []
    const catalog = { getTable: (schema, name) => (fetched.push(name), getTable(schema, name)) }
    const engine = createEngine({ version: '1', catalogs: new Map([['lake', catalog]]), executor: server.executor })
    const session = new TestSession(engine, { schema: 'information_schema' })
    const sql =
      'SELECT count(*) FROM schemata a, lake.information_schema.SCHEMATA b WHERE EXISTS (SELECT 1 FROM schemata)'
    expect((await session.query(sql)).rows).to.eql([[1]])
    await session.query(sql)
    expect(fetched).to.eql(['schemata', 'schemata'])
  })

  it('describes parameters as declared, or else as they are used', async () => {
    const { parameterTypes, columns } = await describeSql("SELECT $1 AS n WHERE $2 < DATE '2024-01-01'", [BIGINT])
    expect(parameterTypes).to.eql([BIGINT, DATE])
    expect(columns).to.eql([{ name: 'n', type: BIGINT }])
  })

  it('describes without running', async () => {
    expect((await describeSql('CREATE SCHEMA described')).columns).to.equal(undefined)
    expect((await describeSql('SELECT 1 / 0 AS n')).columns).to.have.length(1)
    expect((await server.query("SHOW SCHEMAS LIKE 'described'")).rows).to.eql([])
  })

  it('changes nothing once it is cancelled', async () => {
    const signal = AbortSignal.abort(new SqlError('USER_CANCELED', 'Cancelled'))
    const error = await server
      .session()
      .query('CREATE SCHEMA cancelled', [], signal)
      .catch((error) => error)
    expect(error.code).to.equal('USER_CANCELED')
    expect((await server.query("SHOW SCHEMAS LIKE 'cancelled'")).rows).to.eql([])
  })

  it('names the columns of its listings as clients expect', async () => {
    const namesOf = async (sql, dialect = 'trino') => (await server.session({ dialect }).query(sql)).names.join()
    expect(await namesOf('SHOW CATALOGS')).to.equal('Catalog')
    expect(await namesOf('SHOW SCHEMAS')).to.equal('Schema')
    expect(await namesOf('SHOW TABLES')).to.equal('Table')
    expect(await namesOf('DESCRIBE information_schema.tables')).to.equal('Column,Type,Extra,Comment')
    expect(await namesOf('SHOW SESSION')).to.equal('Name,Value,Default,Type,Description')
    expect(await namesOf('SHOW datestyle', 'postgres')).to.equal('DateStyle')
  })

  it("lists functions in each server's own columns", async () => {
    const sql = "SHOW FUNCTIONS LIKE 'count'"
    const [trino, presto] = [await server.query(sql), await server.session({ dialect: 'presto' }).query(sql)]
    expect(trino.rows[0].slice(0, 5)).to.eql(['count', 'bigint', '', 'aggregate', true])
    expect(presto.types.slice(6).map(typeName)).to.eql(['boolean', 'boolean', 'boolean', 'varchar'])
  })

  it('explains in one row for Presto, and in a row a line for Postgres', async () => {
    const sql = "EXPLAIN SELECT table_name FROM information_schema.tables WHERE table_schema = 'x'"
    const [trino, postgres] = [await server.query(sql), await server.session({ dialect: 'postgres' }).query(sql)]
    expect([...trino.names, ...postgres.names]).to.eql(['Query Plan', 'QUERY PLAN'])
    expect(trino.rows).to.have.length(1)
    expect(trino.rows[0][0]).to.include('lake.information_schema.tables')
    expect(postgres.rows).to.have.length(trino.rows[0][0].trimEnd().split('\n').length)
  })

  it('shows the rows of each operator when it analyzes', async () => {
    await server.query('CREATE TABLE measured AS SELECT * FROM (VALUES 1, 1, 2, 3, 3) t(x)')
    const [[text]] = (await server.query('EXPLAIN ANALYZE SELECT x, count(*) FROM measured GROUP BY x')).rows
    expect(text).to.match(/Aggregate.*\[3 rows.*\n.*lake\.default\.measured.*\[5 rows.*\nTotal: 3 rows in \d/)
  })

  it('stops a statement at its time limit, which can still be lifted', async () => {
    const client = server.session()
    const tables = [...'abcdefghijkl'].map((name) => `(VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9) ${name}(${name})`)
    await client.query("SET SESSION query_max_run_time = '50ms'")
    const endless = client.query(`SELECT max(${[...'abcdefghijkl'].join(' * ')}) FROM ${tables.join(', ')}`)
    expect((await endless.catch((error) => error)).code).to.equal('EXCEEDED_TIME_LIMIT')
    await client.query("SET SESSION query_max_run_time = '0s'")
    await client.query('RESET SESSION query_max_run_time')
    expect((await client.query('SELECT 1')).rows).to.eql([[1]])
  })

  it('tells a Postgres client that the commit of a failed transaction was a rollback', async () => {
    const client = server.session({ dialect: 'postgres' })
    await client.query('BEGIN; SELECT nothing').catch(() => {})
    expect(client.session.transaction).to.equal('failed')
    expect((await client.query('COMMIT')).command).to.equal('ROLLBACK')
    expect(client.session.transaction).to.equal('idle')
  })

  it('starts a Postgres client in the schema default, unless its search path names another', () => {
    const open = (settings) =>
      server.engine.openSession({ dialect: 'postgres', user: 'u', settings: new Map(settings) })
    expect(open([]).schema).to.equal('default')
    expect(open([['search_path', '"$user", "A, ""b""", c']]).schema).to.equal('a, "b"')
    expect(() => open([['search_path', '"open']])).to.throw('a list of schemas')
    expect(() => open([['DateStyle', 'SQL']])).to.throw('it must be ISO')
  })

  it('refuses a prepared statement from a header that would run itself', async () => {
    const client = server.session({ prepared: new Map([['q', 'EXECUTE q']]) })
    expect((await client.query('EXECUTE q').catch((error) => error)).code).to.equal('NOT_SUPPORTED')
  })
})
