import { Command } from 'commander'
import { parseSize, wholeNumber } from './arguments.js'
import { configOf, DEFAULTS, type ServerOptions } from './config.js'
import type { Server } from './server.js'
import { StartupError } from './startup-error.js'
import { welcome } from './welcome.js'

/** Nothing on disk needs an orderly stop, so a slow one is cut short. */
const STOP_DEADLINE_MILLIS = 5000
const MAX_THREADS = 256

const port = wholeNumber(0, 65_535)
const collect = (folder: string, folders: string[] = []) => [...folders, folder]
const log = (message: string) => console.error(`${new Date().toISOString()} ${message}`)

export function serveCommand(): Command {
  return new Command('serve')
    .description('Start the server')
    .option('--data-dir <folder>', `where the catalog "lake" and spill files live (default: ${DEFAULTS.dataDir})`)
    .option('--etc <folder>', `mounts each catalog/NAME.properties in it (default: ${DEFAULTS.etc})`)
    .option('--host <address>', `the loopback address to listen on (default: ${DEFAULTS.host})`)
    .option('--http-port <port>', `for Presto and Trino clients (default: ${DEFAULTS.httpPort})`, port)
    .option('--pg-port <port>', `for Postgres clients (default: ${DEFAULTS.pgPort})`, port)
    .option('--allow-dir <folder>', 'lets tables use local files under this folder; may be repeated', collect)
    .option('--memory <size>', 'for queries and the cache, such as 256MB (default: half of all memory)', parseSize)
    .option('--cache-size <size>', 'the most of it for the cache; 0 turns it off (default: 60%)', parseSize)
    .option('--threads <count>', 'worker threads (default: one for each core)', wholeNumber(1, MAX_THREADS))
    .option('--demo', 'adds demo.names, a table of made-up data')
    .addHelpText('after', '\nExample:\n  lakewire serve --demo --memory 2GB --allow-dir ~/parquet')
    .action(serve)
}

async function serve(options: ServerOptions, command: Command): Promise<void> {
  try {
    const config = configOf(options)
    const { startServer } = await import('./server.js')
    const server = await startServer(config, log)
    stopOnSignal(server)
    console.log(welcome(config, server))
  } catch (error) {
    if (error instanceof StartupError) command.error(`error: ${error.message}`)
    throw error
  }
}

/** Under npm, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
function stopOnSignal(server: Server): void {
  let stopping: Promise<void> | undefined
  const stop = async () => {
    setTimeout(() => process.exit(1), STOP_DEADLINE_MILLIS)
    await server.close()
    process.exit(0)
  }
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => (stopping ??= stop()))
}
