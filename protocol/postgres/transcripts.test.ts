import { expect } from 'chai'
import { readFileSync } from 'node:fs'
import { serialize } from 'pg-protocol'
import { startTestServer } from '../../src/testing/index.js'
import { RawClient } from './testing/raw-client.js'

/**
 * In a transcript, `>` names a function of pg-protocol's serializer and its argument, and `<` is the next answer.
 * To replay them against a PostgreSQL on 127.0.0.1 that lets `tester` into `lake`, set REFERENCE_PG_PORT.
 */
const referencePort = Number(process.env.REFERENCE_PG_PORT)
const text = readFileSync(new URL('../../../protocol/postgres/queries.transcript', import.meta.url), 'utf8')
const senders = { ...serialize, bytes: (hex) => Buffer.from(hex.replaceAll(' ', ''), 'hex') }

describe('Postgres transcripts', () => {
  let server
  before(async () => (server = referencePort ? undefined : await startTestServer()))
  after(() => server?.close())

  for (const [title, ...lines] of text
    .trim()
    .split('\n\n')
    .map((transcript) => transcript.split('\n'))) {
    if (referencePort && title.includes('Differs:')) continue
    it(title.slice(2), async () => {
      const client = await RawClient.open(referencePort || server.pgPort)
      try {
        for (const line of lines) {
          const [, name, argument] = /^> (\w+) ?(.*)/.exec(line) ?? []
          if (name) client.socket.write(senders[name](argument && JSON.parse(argument)))
          else expect(`< ${await client.next()}`).to.equal(line)
        }
      } finally {
        client.socket.destroy()
      }
    })
  }
})
