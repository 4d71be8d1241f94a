import { expect } from 'chai'
import { setTimeout as sleep } from 'node:timers/promises'
import { serialize } from 'pg-protocol'
import { startTestServer } from '../src/testing/index.js'
import { RawClient } from './postgres/testing/raw-client.js'
import { clientOf } from './presto/client.js'
import { Queries } from './presto/queries.js'

const HUNDRED = `(VALUES ${Array.from({ length: 100 }, (_, i) => `(${i})`).join(', ')})`
const TRILLION_ROWS = [...'abcdef'].map((name) => `${HUNDRED} ${name}(${name})`).join(' CROSS JOIN ')
const ENDLESS = `SELECT * FROM ${TRILLION_ROWS}`
const SILENT = `SELECT sum(a + b + c + d + e + f) FROM ${TRILLION_ROWS}`
const MEGABYTE = 2 ** 20

async function until(holds) {
  for (let tries = 0; tries < 200; tries++) {
    if (await holds()) return
    await sleep(50)
  }
  throw new Error(`Never came true: ${holds}`)
}

describe('Streaming', () => {
  let server
  /** The latest query that the executor was given: how much a protocol took from it, and its signal. */
  let latest

  before(async () => {
    server = await startTestServer()
    const run = server.executor.run.bind(server.executor)
    server.executor.run = async function* (query, options) {
      const watched = (latest = { taken: 0, signal: options.signal })
      for await (const page of run(query, options)) {
        watched.taken += page.bytes.length
        yield page
      }
    }
  })
  beforeEach(() => (latest = undefined))
  after(() => server.close())

  const started = () => until(() => latest)
  const freed = (query = latest) => until(() => query.signal.aborted && server.executor.memoryInUse().queries === 0)

  /** Shows that the query stops short for a client that does not read, holds up no other, and goes on with it. */
  async function checkBackPressure(read) {
    await started()
    const query = latest
    await until(async () => {
      const { taken } = query
      await sleep(300)
      return taken > 0 && query.taken === taken
    })
    const { taken } = query
    const resident = process.memoryUsage.rss()
    expect(taken).to.be.below(32 * MEGABYTE)
    await sleep(1000)
    expect(process.memoryUsage.rss() - resident).to.be.below(16 * MEGABYTE)
    expect((await server.query(`SELECT count(*) FROM ${HUNDRED}`)).rows).to.deep.equal([[100]])
    await read()
    await until(() => query.taken > taken)
    return query
  }

  describe('over HTTP', () => {
    const headers = { 'x-trino-user': 'tester' }
    const get = async (uri) => (await fetch(uri)).json()
    const submit = async (body) =>
      (await fetch(`http://127.0.0.1:${server.httpPort}/v1/statement`, { method: 'POST', body, headers })).json()

    it('pauses for a client that does not poll, and cancels on DELETE of nextUri', async () => {
      let page = await submit(ENDLESS)
      const query = await checkBackPressure(async () => (page = await get(page.nextUri)))
      expect((await fetch(page.nextUri, { method: 'DELETE' })).status).to.equal(204)
      await freed(query)
      const last = await get(page.nextUri)
      expect(last.error.errorName).to.equal('USER_CANCELED')
      expect(last).not.to.have.any.keys('data', 'nextUri')
    })

    it('reports on a query that has no rows yet, and cancels on DELETE of infoUri', async () => {
      const page = await get((await submit(SILENT)).nextUri)
      expect(page).to.include.keys('nextUri').and.not.to.have.property('data')
      await started()
      const polling = get(page.nextUri)
      expect((await fetch(page.infoUri, { method: 'DELETE' })).status).to.equal(204)
      expect((await polling).error.errorName).to.equal('USER_CANCELED')
      await freed()
    })

    it('cancels a query whose client stays away, but not while it calls', async () => {
      const queries = new Queries(server.engine, () => {}, 600)
      const query = queries.start(ENDLESS, clientOf(headers))
      for (let i = 0; i < 20; i++) await sleep(50).then(() => queries.touch(query))
      expect(query.info().state).to.equal('RUNNING')
      await freed()
      expect(query.info().error.errorName).to.equal('ABANDONED_QUERY')
      queries.close()
    })
  })

  describe('over the Postgres protocol', () => {
    const cancel = async (processId, secret) =>
      (await RawClient.connect(server.pgPort)).exchange(serialize.cancel(processId, secret))

    it('pauses for a client that does not read, and cancels when it vanishes', async () => {
      const { socket } = await RawClient.open(server.pgPort)
      socket.pause().removeAllListeners('data').write(serialize.query(ENDLESS))
      const query = await checkBackPressure(() => socket.resume())
      socket.destroy()
      await freed(query)
    })

    it('notices a client that vanishes while there is nothing to send', async () => {
      const { socket } = await RawClient.open(server.pgPort)
      socket.write(serialize.query(SILENT))
      await started()
      socket.destroy()
      await freed()
    })

    it('cancels on a request with the right key, and then serves on', async () => {
      const client = await RawClient.open(server.pgPort)
      const { processID, secretKey } = client.key
      const answers = client.exchange(serialize.query(SILENT))
      await started()
      await cancel(processID, secretKey ^ 1)
      expect(latest.signal.aborted).to.equal(false)
      await cancel(processID, secretKey)
      expect((await answers).slice(-2)).to.deep.equal(['error ERROR 57014', 'readyForQuery I'])
      await freed()
      await cancel(processID, secretKey)
      expect(await client.exchange(serialize.query('SELECT 1'))).to.include('dataRow ["1"]')
    })

    it('frees a suspended portal when it is closed', async () => {
      const client = await RawClient.open(server.pgPort)
      await client.exchange(serialize.query('BEGIN'))
      const fetchTwo = [serialize.parse({ text: ENDLESS }), serialize.bind(), serialize.execute({ rows: 2 })]
      expect(await client.exchange(...fetchTwo, serialize.sync())).to.include('portalSuspended')
      expect(latest.signal.aborted).to.equal(false)
      await client.exchange(serialize.close({ type: 'P' }), serialize.sync())
      await freed()
    })
  })
})
