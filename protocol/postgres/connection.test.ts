import { expect } from 'chai'
import { once } from 'node:events'
import { connect } from 'node:net'
import pg from 'pg'
import { serialize } from 'pg-protocol'
import { startTestServer } from '../../src/testing/index.js'
import { listen } from './index.js'
import { RawClient } from './testing/raw-client.js'

describe('Postgres connections', () => {
  let server
  before(async () => (server = await startTestServer()))
  after(() => server.close())

  const startup = (options = {}) => serialize.startup({ user: 'tester', database: 'lake', ...options })
  const answersTo = async (...sent) => (await RawClient.connect(server.pgPort)).exchange(...sent)

  it('reports the settings that drivers check, and takes those of start-up and of options', async () => {
    const answers = await answersTo(
      startup({ TimeZone: 'Asia/Tokyo', options: '-c application_name=a\\ b --search-path=s' }),
    )
    const settings = [
      'client_encoding=UTF8',
      'DateStyle=ISO, MDY',
      'integer_datetimes=on',
      'standard_conforming_strings=on',
    ]
    const given = ['TimeZone=Asia/Tokyo', 'application_name=a b', 'search_path=s']
    expect(answers).to.include.members([...settings, ...given].map((setting) => `parameterStatus ${setting}`))
    expect([answers[0], ...answers.slice(-2)]).to.deep.equal(['authenticationOk', 'backendKeyData', 'readyForQuery I'])
  })

  it('refuses a start-up that it cannot honour', async () => {
    const refusals = [
      [{ database: 'nope' }, '3D000'],
      [{ user: '' }, '28000'],
      [{ options: '-x' }, '08P01'],
      [{ TimeZone: 'Nowhere' }, '22023'],
    ]
    for (const [options, sqlState] of refusals) {
      expect((await answersTo(startup(options))).slice(-2)).to.deep.equal([`error FATAL ${sqlState}`, 'closed'])
    }
    expect(await answersTo(Buffer.from('0000000800020000', 'hex'))).to.deep.equal(['error FATAL 0A000', 'closed'])
  })

  it('declines encryption and a newer protocol, and goes on without', async () => {
    const socket = connect(server.pgPort, '127.0.0.1')
    const ask = async (bytes) => {
      socket.write(bytes)
      return (await once(socket, 'data'))[0].toString('latin1')
    }
    expect(await ask(Buffer.from('0000000804d21630', 'hex'))).to.equal('N')
    expect(await ask(serialize.requestSsl())).to.equal('N')
    const newer = startup()
    newer.writeInt16BE(2, 6)
    const answer = await ask(newer)
    expect(answer.slice(0, 14)).to.equal('v\0\0\0\x0c\0\x03\0\0\0\0\0\0R')
    socket.destroy()
  })

  it('drops an HTTP request without a word', async () => {
    expect(await answersTo(Buffer.from('POST / HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\nSELECT 1'))).to.deep.equal(['closed'])
  })

  it('takes messages that come a byte at a time, or thousands at once', async () => {
    const client = await RawClient.open(server.pgPort)
    client.socket.setNoDelay()
    for (const byte of serialize.query('SELECT 7'))
      await new Promise((sent) => client.socket.write(Buffer.of(byte), sent))
    expect(await client.exchange()).to.include('dataRow ["7"]')
    const closes = Array(50_000).fill(serialize.close({ type: 'S', name: 'none' }))
    client.socket.write(Buffer.concat(closes))
    expect(await client.exchange(serialize.sync())).to.have.length(closes.length + 1)
  })

  it('refuses a statement that is too long, and goes on', async () => {
    const answers = await (await RawClient.open(server.pgPort)).exchange(serialize.query('SELECT 1'.padEnd(1_000_001)))
    expect(answers).to.deep.equal(['error ERROR 54000', 'readyForQuery I'])
  })

  it('refuses to run a statement whose columns have changed since Parse', async () => {
    const client = await RawClient.open(server.pgPort)
    await server.query("CREATE TABLE changing (a integer) WITH (format = 'PARQUET')")
    await client.exchange(serialize.parse({ name: 's', text: 'SELECT * FROM changing' }), serialize.sync())
    await server.query('DROP TABLE changing')
    await server.query("CREATE TABLE changing (a bigint) WITH (format = 'PARQUET')")
    const answers = await client.exchange(serialize.bind({ statement: 's' }), serialize.execute(), serialize.sync())
    expect(answers).to.deep.equal(['bindComplete', 'error ERROR 0A000', 'readyForQuery I'])
  })

  it('serves node-postgres, whose parameters have no types', async () => {
    const client = new pg.Client({
      host: '127.0.0.1',
      port: server.pgPort,
      user: 'tester',
      database: 'lake',
      ssl: false,
    })
    await client.connect()
    const values = [7, 'é', true, new Date(2020, 1, 29, 1, 2, 3, 4), Buffer.of(0, 255), [1, null]]
    const text = 'SELECT $1 + 0, $2, $3 AND true, $4::timestamp, $5::bytea, $6::int[]'
    const { rows } = await client.query({ text, values, rowMode: 'array' }).finally(() => client.end())
    expect(rows).to.deep.equal([values])
  })

  it('says why it closes when the server stops, and rejects when its port is taken', async () => {
    const options = { host: '127.0.0.1', port: 0, log: () => {} }
    const listener = await listen(server.engine, options)
    const taken = await listen(server.engine, { ...options, port: listener.port }).catch((error) => error)
    expect(taken.code).to.equal('EADDRINUSE')
    const client = await RawClient.open(listener.port)
    await listener.close()
    expect(await client.exchange()).to.deep.equal(['error FATAL 57P01', 'closed'])
  })
})
