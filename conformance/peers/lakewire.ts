// The server under test, started as a user would start it.
import path from 'node:path'
import { CHECKOUT, type Properties, scratchFolder, writeCatalogs } from './folders.js'
import { freePort, type ProcessOptions, request, type Service, startService } from './processes.js'

export interface Lakewire extends Service {
  readonly httpPort: number
  readonly pgPort: number
}

export interface LakewireOptions {
  readonly args?: readonly string[]
  readonly catalogs?: Readonly<Record<string, Properties>>
}

/** Starts this checkout's build on an empty data folder. */
export function startLakewire({ args = [], catalogs = {} }: LakewireOptions = {}): Promise<Lakewire> {
  const cli = path.join(CHECKOUT, 'dist', 'src', 'app', 'cli.js')
  const etc = scratchFolder('etc')
  writeCatalogs(etc, catalogs)
  return launchLakewire(process.execPath, [cli, 'serve', '--data-dir', scratchFolder('data'), '--etc', etc, ...args])
}

/** Starts any command that ends in `lakewire serve`, on free ports. */
export async function launchLakewire(command: string, args: string[], options?: ProcessOptions): Promise<Lakewire> {
  const [httpPort, pgPort] = [await freePort(), await freePort()]
  const service = await startService({
    name: 'Lakewire',
    command,
    args: [...args, '--http-port', `${httpPort}`, '--pg-port', `${pgPort}`],
    probe: () => request(httpPort, '/v1/info'),
    ...options,
  })
  return { ...service, httpPort, pgPort }
}
