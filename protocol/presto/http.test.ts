import { expect } from 'chai'
import { request } from 'node:http'
import { startTestServer } from '../../src/testing/index.js'

const TRINO = { 'X-Trino-User': 'tester' }
const PRESTO = { 'X-Presto-User': 'tester' }

const DIGITS = '(VALUES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)'
/** The numbers below 100,000, in rows wide enough to fill several pages. */
const MANY_ROWS = `SELECT a + 10 * b + 100 * c + 1000 * d + 10000 * e, '${'x'.repeat(50)}'
  FROM ${[...'abcde'].map((name) => `${DIGITS} ${name}(${name})`).join(', ')}`

describe('Presto HTTP', () => {
  let server, base
  before(async () => {
    server = await startTestServer()
    base = `http://127.0.0.1:${server.httpPort}`
  })
  after(() => server.close())

  const post = (sql, headers = TRINO) => fetch(`${base}/v1/statement`, { method: 'POST', body: sql, headers })
  const submit = async (sql, headers = TRINO) => (await post(sql, headers)).json()
  const get = async (uri) => (await fetch(uri)).json()
  const statusOf = async (uri, method = 'GET') => (await fetch(uri, { method })).status

  /** The last page, with the rows of all of them and the protocol's headers. */
  async function run(sql, headers = TRINO) {
    let { nextUri } = await submit(sql, headers)
    let rows = []
    for (let pages = 1; pages < 100; pages++) {
      const response = await fetch(nextUri)
      const page = await response.json()
      rows = rows.concat(page.data ?? [])
      nextUri = page.nextUri
      const sent = [...response.headers].filter(([name]) => /^x-(presto|trino)-/.test(name))
      if (!nextUri) return { ...page, rows, pages, headers: Object.fromEntries(sent) }
    }
    throw new Error('The query did not end')
  }

  it('keeps the outcome out of the POST, and gives a small result in one GET', async () => {
    await run('SELECT 0')
    const receipt = await submit('SELECT 1 AS a')
    expect(receipt).to.have.keys('id', 'infoUri', 'nextUri', 'stats', 'warnings')
    const page = await get(receipt.nextUri)
    expect(page).to.have.keys('id', 'infoUri', 'columns', 'data', 'stats', 'warnings')
    expect([page.columns[0].name, page.data, page.stats.state]).to.deep.equal(['a', [[1]], 'FINISHED'])
    expect(await get(receipt.infoUri)).to.include({ queryId: receipt.id, state: 'FINISHED', query: 'SELECT 1 AS a' })
  })

  it('pages a large result, and repeats the columns to the end', async () => {
    const { rows, pages, columns } = await run(MANY_ROWS)
    expect(pages).to.be.above(2)
    expect(columns).to.have.length(2)
    expect([rows.length, new Set(rows.map(([n]) => n)).size]).to.deep.equal([100_000, 100_000])
  })

  it('replays the latest page only', async () => {
    const { nextUri: first } = await submit(MANY_ROWS)
    const [page, racing] = await Promise.all([get(first), get(first)])
    expect(racing).to.deep.equal(page)
    expect(await get(first)).to.deep.equal(page)
    expect(await statusOf(page.nextUri, 'HEAD')).to.equal(200)
    expect(await statusOf(first)).to.equal(200)
    expect(await statusOf(first.replace(/1$/, '3'))).to.equal(404)
    expect(await statusOf(page.nextUri)).to.equal(200)
    expect(await statusOf(first)).to.equal(410)
  })

  it('gives no page to someone who knows only the id', async () => {
    const { nextUri } = await submit('SELECT 1')
    expect(await statusOf(nextUri.replace(/\w+\/1$/, `${'0'.repeat(32)}/1`))).to.equal(404)
  })

  it('forgets old queries that are over, but not one whose client has yet to ask', async () => {
    const [waiting, failed] = [await submit('SELECT 1'), await submit('SELEC 1')]
    const { infoUri } = await run('SELECT 2')
    for (let i = 0; i < 202; i++) await run('USE lake.default')
    expect(await statusOf(infoUri)).to.equal(404)
    expect((await get(waiting.nextUri)).data).to.deep.equal([[1]])
    expect((await get(failed.nextUri)).error.errorName).to.equal('SYNTAX_ERROR')
  })

  it('reports an error with its name, code and place', async () => {
    const { error, stats } = await run('SELECT\n  nope')
    const errorLocation = { lineNumber: 2, columnNumber: 3 }
    expect(stats.state).to.equal('FAILED')
    expect(error).to.deep.include({
      errorName: 'COLUMN_NOT_FOUND',
      errorCode: 47,
      errorType: 'USER_ERROR',
      errorLocation,
    })
    expect(error.message).to.match(/^line 2:3: .*nope/)
    expect(error.failureInfo).to.deep.include({ message: error.message, errorLocation, suppressed: [], stack: [] })
  })

  it('answers a statement with no result as each flavor does', async () => {
    const trino = await run('USE lake.default')
    expect(trino).to.deep.include({ updateType: 'USE', columns: [], rows: [] })
    expect(trino.headers).to.deep.equal({ 'x-trino-set-catalog': 'lake', 'x-trino-set-schema': 'default' })
    const presto = await run('USE lake.default', PRESTO)
    expect(presto).to.deep.include({ updateType: 'USE', rows: [[true]] })
    expect(presto.headers).to.deep.equal({ 'x-presto-set-catalog': 'lake', 'x-presto-set-schema': 'default' })
  })

  it('refuses to use a schema whose name no header can carry', async () => {
    await run('CREATE SCHEMA lake."日本"')
    expect((await run('USE lake."日本"')).error.errorName).to.equal('NOT_SUPPORTED')
  })

  it('carries session properties in headers', async () => {
    const inBerlin = { ...TRINO, 'X-Trino-Time-Zone': 'Europe/Berlin' }
    const { headers } = await run("SET TIME ZONE 'Asia/Tokyo'", inBerlin)
    expect(headers).to.deep.equal({ 'x-trino-set-session': 'timezone=Asia%2FTokyo' })
    const inTokyo = { ...inBerlin, 'X-Trino-Session': headers['x-trino-set-session'] }
    expect((await run('SELECT current_timezone()', inBerlin)).rows).to.deep.equal([['Europe/Berlin']])
    expect((await run('SELECT current_timezone()', inTokyo)).rows).to.deep.equal([['Asia/Tokyo']])
    expect((await run('RESET SESSION timezone', inTokyo)).headers).to.deep.equal({
      'x-trino-clear-session': 'timezone',
    })
  })

  it('carries prepared statements in headers, also long ones', async () => {
    const { headers } = await run("PREPARE p FROM SELECT ? + 1, 'é, =+'")
    const long = `long=SELECT+${'1%2B'.repeat(50_000)}1`
    const prepared = { ...TRINO, 'X-Trino-Prepared-Statement': `${long}, ${headers['x-trino-added-prepare']}` }
    expect((await run('EXECUTE p USING 2', prepared)).rows).to.deep.equal([[3, 'é, =+']])
    expect((await run('DEALLOCATE PREPARE p', prepared)).headers).to.deep.equal({ 'x-trino-deallocated-prepare': 'p' })
  })

  it('carries a transaction in headers, for clients that can', async () => {
    const within = (id) => ({ ...PRESTO, 'X-Presto-Transaction-Id': id })
    const id = (await run('START TRANSACTION', within('NONE'))).headers['x-presto-started-transaction-id']
    expect((await run('SELECT 1', within(id))).headers).to.deep.equal({})
    expect((await run('COMMIT', within(id))).headers).to.deep.equal({ 'x-presto-clear-transaction-id': 'true' })
    expect((await run('START TRANSACTION', PRESTO)).error.errorName).to.equal('INCOMPATIBLE_CLIENT')
  })

  it('refuses a statement that is too long', async () => {
    for (const length of [1_000_001, 20_000_000]) {
      expect((await run('SELECT 1'.padEnd(length))).error.errorName).to.equal('QUERY_TEXT_TOO_LARGE')
    }
  })

  it('answers bad requests with a status', async () => {
    expect((await post('SELECT 1', {})).status).to.equal(400)
    expect((await post('')).status).to.equal(400)
    expect((await post('SELECT 1', { ...TRINO, 'X-Trino-Session': 'bare' })).status).to.equal(400)
    expect(await statusOf(`${base}/v1/statement`)).to.equal(405)
    expect(await statusOf(`${base}/v1/query/none`)).to.equal(404)
    expect(await statusOf(`${base}/elsewhere`)).to.equal(404)
  })

  it('tells its version', async () => {
    expect(await get(`${base}/v1/info`)).to.deep.include({ nodeVersion: { version: server.engine.version } })
  })

  it('refuses a foreign Host or Origin', async () => {
    const status = (headers) =>
      new Promise((resolve, reject) => {
        const options = { host: '127.0.0.1', port: server.httpPort, path: '/v1/info', headers }
        request(options, (response) => resolve(response.resume().statusCode))
          .on('error', reject)
          .end()
      })
    for (const host of ['localhost:9', '127.0.0.1', '[::1]:8080']) expect(await status({ host }), host).to.equal(200)
    for (const host of ['site.test', 'localhost.site.test', '127.0.0.1.site.test', 'site.test/localhost']) {
      expect(await status({ host }), host).to.equal(403)
    }
    expect(await status({ origin: base })).to.equal(200)
    for (const origin of ['http://site.test', 'null', 'http://127.0.0.1:9', '']) {
      expect(await status({ origin }), origin).to.equal(403)
    }
  })
})
