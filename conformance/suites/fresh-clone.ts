// What the README opens with, tried on the last commit.
import { expect } from 'chai'
import { describe, it } from 'mocha'
import { psql } from '../clients/psql.js'
import { CHECKOUT, scratchFolder } from '../peers/folders.js'
import { launchLakewire } from '../peers/lakewire.js'
import { run } from '../peers/processes.js'

async function freshClone(): Promise<string> {
  const folder = scratchFolder('clone')
  await run('git', ['clone', '--quiet', CHECKOUT, folder])
  return folder
}

describe('a fresh clone @long', () => {
  it('serves the demo after npm start, and says how to connect', async () => {
    const server = await launchLakewire('npm', ['start', '--'], { cwd: await freshClone() })
    try {
      const [[count]] = await psql(server.pgPort, 'lake', 'SELECT count(*) FROM demo.names')
      expect(Number(count)).to.be.above(0)
      for (const client of ['psql', 'jdbc:', 'DBeaver']) expect(server.log()).to.include(client)
    } finally {
      await server.stop()
    }
  })

  it('passes npm test', async () => run('npm', ['test'], { cwd: await freshClone() }))
})
