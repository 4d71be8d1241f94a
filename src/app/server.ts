import type { Listener, ListenOptions, Log } from '../../protocol/listener.js'
import { Executor, type ExecutorOptions } from '../executor/index.js'
import type { Engine } from '../session/index.js'
import type { Config } from './config.js'
import { spillDirectoryIn } from './data-folder.js'
import { lockFolder } from './lock.js'
import { about, StartupError } from './startup-error.js'
import { VERSION } from './version.js'

export interface Server {
  readonly httpPort: number
  readonly pgPort: number
  readonly catalogNames: readonly string[]
  readonly engine: Engine
  readonly executor: Executor
  /** Cancels what is running, and frees the ports and the data folder. */
  close(): Promise<void>
}

/** Ways of running a query that must not change its answer. */
export interface Tuning extends Pick<ExecutorOptions, 'batchRows' | 'alwaysSpill'> {
  readonly onlyRequiredRules?: boolean
}

interface Protocol {
  listen(engine: Engine, options: ListenOptions): Promise<Listener>
}

interface Closable {
  close?(): Promise<void>
}

/** Puts the parts together. If one fails to start, those before it are closed again. */
export async function startServer(config: Config, log: Log, tuning: Tuning = {}): Promise<Server> {
  const { dataDir, host, threads, memory, cacheSize } = config
  const { onlyRequiredRules, ...executorTuning } = tuning
  const parts: Closable[] = []
  const own = <Part extends Closable>(part: Part): Part => (parts.push(part), part)
  const close = async () => {
    while (parts.length > 0) await parts.pop()!.close?.()
  }

  try {
    own(await about(`Data folder ${dataDir}`, () => lockFolder(dataDir)))
    const spillDirectory = spillDirectoryIn(dataDir)
    const executor = own(new Executor({ threads, memory, cacheSize, spillDirectory, ...executorTuning }))

    // Loaded only now, so that the workers start up meanwhile.
    const [{ mountCatalogs }, { createEngine }, presto, postgres] = await Promise.all([
      import('./catalogs.js'),
      import('../session/engine.js'),
      import('../../protocol/presto/index.js'),
      import('../../protocol/postgres/index.js'),
    ])
    const catalogs = await mountCatalogs(config, log, own)
    const engine = createEngine({ version: VERSION, catalogs, executor, onlyRequiredRules })
    const http = own(await listen(presto, engine, { host, port: config.httpPort, log }, '--http-port'))
    const pg = own(await listen(postgres, engine, { host, port: config.pgPort, log }, '--pg-port'))
    return { httpPort: http.port, pgPort: pg.port, catalogNames: [...catalogs.keys()], engine, executor, close }
  } catch (error) {
    await close()
    throw error
  }
}

async function listen(protocol: Protocol, engine: Engine, options: ListenOptions, flag: string): Promise<Listener> {
  try {
    return await protocol.listen(engine, options)
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException
    const problem = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${message})`
    throw new StartupError(`Port ${options.port} of ${options.host} ${problem}: choose another with ${flag}`)
  }
}
