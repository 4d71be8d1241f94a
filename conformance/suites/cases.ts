// Statements with answers recorded from Presto, Trino and PostgreSQL, run by the tool that comes with them.
import { after, before, describe, it } from 'mocha'
import path from 'node:path'
import { CHECKOUT, scratchFolder } from '../peers/folders.js'
import { type Lakewire, startLakewire } from '../peers/lakewire.js'
import { run } from '../peers/processes.js'

const SHARED = path.join(CHECKOUT, '..', 'shared')

/** For each folder of case files, the protocols that it is about and the files of which every case passes. */
const COVERED: Record<string, { protocols: string[]; files: string[] }> = {
  presto: { protocols: ['presto', 'trino'], files: ['queries'] },
  'presto-only': { protocols: ['presto'], files: ['casts', 'joins', 'numbers'] },
  'trino-only': { protocols: ['trino'], files: ['casts'] },
  postgres: { protocols: ['postgres'], files: [] },
  lake: { protocols: ['trino'], files: [] },
}

describe('case files', () => {
  // The tool copies a file's tables into the temporary folder, so the server has to be allowed in there.
  const env = { TMPDIR: scratchFolder('cases') }
  let server: Lakewire
  before(async () => (server = await startLakewire({ args: ['--allow-dir', env.TMPDIR] })))
  after(() => server?.stop())

  function runCases(file: string, protocol: string): Promise<string> {
    const port = protocol === 'postgres' ? server.pgPort : server.httpPort
    const session = ['--protocol', protocol, '--port', `${port}`, '--catalog', 'lake', '--schema', 'default']
    const tool = path.join(SHARED, 'tools', 'cases.mjs')
    return run(process.execPath, [tool, ...session, path.join(SHARED, 'cases', `${file}.jsonl`)], { env })
  }

  for (const [folder, { protocols, files }] of Object.entries(COVERED)) {
    for (const file of files.map((name) => `${folder}/${name}`)) {
      for (const protocol of protocols) it(`${file} over the ${protocol} protocol`, () => runCases(file, protocol))
    }
  }
})
