// Statements with answers recorded from Presto, Trino and PostgreSQL, run by the tool that comes with them.
import { after, before, describe, it } from 'mocha'
import { readdirSync } from 'node:fs'
import path from 'node:path'
import { CHECKOUT, scratchFolder } from '../peers/folders.js'
import { type Lakewire, startLakewire } from '../peers/lakewire.js'
import { run } from '../peers/processes.js'

const SHARED = path.join(CHECKOUT, '..', 'shared')

/** For each folder of case files, the protocols that it is about and, unless it is all, the files that pass in full. */
const COVERED: Record<string, { protocols: string[]; files?: string[]; alsoOnTables?: boolean }> = {
  presto: { protocols: ['presto', 'trino'], alsoOnTables: true },
  'presto-only': { protocols: ['presto'] },
  'trino-only': { protocols: ['trino'] },
}

describe('case files', () => {
  // The tool copies a file's tables into the temporary folder, so the server has to be allowed in there.
  const env = { TMPDIR: scratchFolder('cases') }
  let server: Lakewire
  before(async () => (server = await startLakewire({ args: ['--allow-dir', env.TMPDIR] })))
  after(() => server?.stop())

  for (const [name, { protocols, files, alsoOnTables }] of Object.entries(COVERED)) {
    const folder = path.join(SHARED, 'cases', name)
    const runCases = (protocol: string, ...options: string[]) => {
      const port = protocol === 'postgres' ? server.pgPort : server.httpPort
      const session = ['--protocol', protocol, '--port', `${port}`, '--catalog', 'lake', '--schema', 'default']
      const paths = (files ?? readdirSync(folder)).map((file) => path.join(folder, file))
      return run(process.execPath, [path.join(SHARED, 'tools', 'cases.mjs'), ...session, ...options, ...paths], { env })
    }
    for (const protocol of protocols) {
      it(`${name} over the ${protocol} protocol`, () => runCases(protocol))
      if (alsoOnTables) it(`${name} over the ${protocol} protocol, on tables`, () => runCases(protocol, '--tables'))
    }
  }
})
