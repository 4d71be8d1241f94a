import { expect } from 'chai'
import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SqlError } from '../errors/index.js'
import { startTestServer } from '../testing/index.js'
import { decodeRows, VALUE_ENCODING } from '../testing/value-encoder.js'

const digits = `(VALUES ${Array.from({ length: 100 }, (_, i) => `BIGINT '${i}'`).join(', ')})`

/** The numbers below 3,000,000 as `n`, each with 30 or so bytes of text as `t`. */
const NUMBERS = `WITH numbers AS (
  SELECT n, 'a string that takes some room ' || CAST(n AS varchar) AS t
  FROM (SELECT (a * 100 + b) * 300 + c * 3 + d AS n
        FROM ${digits} a(a), ${digits} b(b), ${digits} c(c), (VALUES 0, 1, 2) d(d)) all_numbers)`
const COUNT = 3_000_000
const ENDLESS = `SELECT a + b + c + d + e + f AS x FROM ${[...'abcdef'].map((name) => `${digits} ${name}(${name})`).join(', ')}`

const failureOf = (promise) =>
  promise.then(
    () => expect.fail('It should have failed'),
    (error) => error,
  )

describe('the executor, with 64MB', function () {
  this.timeout(120_000)
  let server

  async function execute(sql, { encoding = VALUE_ENCODING, signal = new AbortController().signal } = {}) {
    const { session } = server.session()
    return session.execute(session.parse(sql)[0], { encoding, signal })
  }

  async function spilled(sql) {
    const { pages, progress } = await execute(sql)
    const rows = []
    for await (const page of pages) rows.push(...decodeRows(page))
    expect(progress.spilledBytes).to.be.above(64 * 2 ** 20)
    expect(fs.readdirSync(path.join(server.dataDir, 'spill'))).to.deep.equal([])
    return rows
  }

  before(async () => (server = await startTestServer({ memory: 64 * 2 ** 20 })))
  after(() => server.close())
  afterEach(() => expect(server.executor.memoryInUse().queries).to.equal(0))

  it('spills groups', async () => {
    const sql = `${NUMBERS} SELECT count(*), sum(m), max(c) FROM (SELECT t, max(n) m, count(*) c FROM numbers GROUP BY t) g`
    expect(await spilled(sql)).to.deep.equal([[COUNT, (COUNT * (COUNT - 1)) / 2, 1]])
  })

  it('spills a join', async () => {
    const sql = `${NUMBERS} SELECT count(*), count_if(x.n = y.n) FROM numbers x JOIN numbers y ON x.t = y.t`
    expect(await spilled(sql)).to.deep.equal([[COUNT, COUNT]])
  })

  it('spills a sort', async () => {
    const sql = `${NUMBERS} SELECT n, t FROM numbers ORDER BY n % 1000, n DESC OFFSET ${COUNT - 1}`
    expect(await spilled(sql)).to.deep.equal([[999, 'a string that takes some room 999']])
  })

  describe('with long rows', () => {
    const LONG = `${NUMBERS}, long AS (SELECT n, CAST(n AS varchar) || '${'x'.repeat(10_000)}' AS t FROM numbers WHERE n < 10000)`

    it('spills groups', async () => {
      expect(await spilled(`${LONG} SELECT count(*) FROM (SELECT t FROM long GROUP BY t) g`)).to.deep.equal([[10_000]])
    })

    it('spills a sort', async () => {
      const sql = `${LONG} SELECT n, length(t) FROM (SELECT * FROM long ORDER BY t DESC OFFSET 9999) s`
      expect(await spilled(sql)).to.deep.equal([[0, 10_001]])
    })
  })

  it('spills a join whose keys are mostly NULL', async () => {
    const sparse = 'SELECT CASE WHEN n % 100 = 0 THEN n END AS k, t FROM numbers'
    const sql = `${NUMBERS} SELECT count(*), count(y.t), count(x.t) FROM numbers x FULL JOIN (${sparse}) y ON x.n = y.k`
    expect(await spilled(sql)).to.deep.equal([[2 * COUNT - COUNT / 100, COUNT, COUNT]])
  })

  it('spills a window', async () => {
    const ranked = 'SELECT t, n, row_number() OVER (PARTITION BY n % 1000 ORDER BY n) AS r FROM numbers'
    const sql = `${NUMBERS} SELECT count_if(r = n / 1000 + 1), max(length(t)) FROM (${ranked}) w`
    expect(await spilled(sql)).to.deep.equal([[COUNT, 37]])
  })

  it('stops a query that is cancelled, and serves others meanwhile', async () => {
    const controller = new AbortController()
    const { pages } = await execute(`SELECT max(x) FROM (${ENDLESS}) t`, controller)
    const failure = failureOf(pages.next())
    await sleep(100)
    expect((await server.query('SELECT 1 + x FROM (VALUES 1) t(x)')).rows).to.deep.equal([[2]])
    controller.abort(new SqlError('USER_CANCELED', 'Cancelled'))
    expect((await failure).code).to.equal('USER_CANCELED')
  })

  it('stops a query whose reader leaves', async () => {
    const { pages } = await execute(ENDLESS)
    expect((await pages.next()).value.rows).to.be.above(0)
    expect(server.executor.memoryInUse().queries).to.be.above(0)
    await pages.return()
  })

  it('stops at a limit', async () => {
    expect((await server.query(`${ENDLESS} LIMIT 3`)).rows).to.have.length(3)
  })

  it('frees what a failed query held', async () => {
    const error = await failureOf(server.query(`${NUMBERS} SELECT t FROM numbers ORDER BY 1 / (n - 2999999)`))
    expect(error.code).to.equal('DIVISION_BY_ZERO')
  })

  it('replaces a worker that dies', async () => {
    const module = 'data:text/javascript,export const createEncoder = () => process.exit(1)'
    const { pages } = await execute('SELECT 1', { encoding: { module, options: undefined } })
    expect((await failureOf(pages.next())).message).to.contain('worker thread died')
    expect((await server.query('SELECT 1')).rows).to.deep.equal([[1]])
  })
})
