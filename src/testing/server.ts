import fs from 'node:fs/promises'
import os from 'node:os'
import path from 'node:path'
import { configOf, type ServerOptions } from '../app/config.js'
import { startServer, type Server, type Tuning } from '../app/server.js'
import type { SessionOptions } from '../session/index.js'
import { TestSession, type Answer } from './session.js'

export interface TestServerOptions extends Omit<ServerOptions, 'host'>, Tuning {
  /** The text of catalog files, by catalog name. */
  readonly catalogs?: Readonly<Record<string, string>>
}

export interface TestServer extends Server {
  /** Tables may use the files in it. It is deleted on closing, unless the test chose it. */
  readonly dataDir: string
  readonly logs: readonly string[]
  /** A Trino session in `lake.default`, unless the options say otherwise. */
  session(options?: Partial<SessionOptions>): TestSession
  /** Runs a statement in a session of its own. */
  query(sql: string): Promise<Answer>
}

/** The real server, on free ports of 127.0.0.1 and in a temporary folder. */
export async function startTestServer(options: TestServerOptions = {}): Promise<TestServer> {
  const { catalogs = {}, batchRows, alwaysSpill, onlyRequiredRules, ...serverOptions } = options
  const folder = await fs.realpath(await fs.mkdtemp(path.join(os.tmpdir(), 'lakewire-test-')))
  const removeFolder = () => fs.rm(folder, { recursive: true, force: true })
  try {
    await fs.mkdir(path.join(folder, 'catalog'))
    for (const [name, text] of Object.entries(catalogs)) {
      await fs.writeFile(path.join(folder, 'catalog', `${name}.properties`), text)
    }
    const places = { dataDir: path.join(folder, 'data'), etc: folder, httpPort: 0, pgPort: 0 }
    const config = configOf({ ...places, memory: 256 * 2 ** 20, threads: 2, ...serverOptions })
    const logs: string[] = []
    const server = await startServer(config, (line) => logs.push(line), { batchRows, alwaysSpill, onlyRequiredRules })
    const session = (options?: Partial<SessionOptions>) => new TestSession(server.engine, options)
    return {
      ...server,
      dataDir: config.dataDir,
      logs,
      session,
      query: (sql) => session().query(sql),
      close: () => server.close().finally(removeFolder),
    }
  } catch (error) {
    await removeFolder()
    throw error
  }
}
