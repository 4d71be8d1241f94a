import { existsSync, statSync } from 'node:fs'
import { BlockList, isIP } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { formatSize } from './arguments.js'
import { StartupError } from './startup-error.js'

/** The options of `lakewire serve`. */
export interface ServerOptions {
  readonly dataDir?: string
  readonly etc?: string
  readonly host?: string
  readonly httpPort?: number
  readonly pgPort?: number
  readonly allowDir?: readonly string[]
  readonly memory?: number
  readonly cacheSize?: number
  readonly threads?: number
  readonly demo?: boolean
}

/** Checked, with nothing left out and every path absolute. */
export type Config = Required<ServerOptions>

export const DEFAULTS = { dataDir: './data', etc: './etc', host: '127.0.0.1', httpPort: 8080, pgPort: 5433 }

const MIN_MEMORY = 64 * 2 ** 20
const CACHE_SHARE = 0.6

export function configOf(options: ServerOptions): Config {
  const { dataDir, etc, host, httpPort, pgPort } = { ...DEFAULTS, ...options }
  const { allowDir = [], threads = os.availableParallelism(), demo = false } = options
  const { memory = Math.floor(machineMemory() / 2), cacheSize = Math.floor(memory * CACHE_SHARE) } = options

  if (!isLoopback(host)) {
    throw new StartupError(`--host ${host} is not a loopback address, and with no authentication only those are served`)
  }
  if (httpPort === pgPort && pgPort !== 0) throw new StartupError(`--http-port and --pg-port are both ${pgPort}`)
  if (memory < MIN_MEMORY) throw new StartupError(`--memory must be at least ${formatSize(MIN_MEMORY)}`)
  if (cacheSize > memory) {
    throw new StartupError(`--cache-size is part of --memory, so it cannot be more than ${formatSize(memory)}`)
  }
  if (options.etc !== undefined) checkFolder('--etc', etc)
  for (const folder of allowDir) checkFolder('--allow-dir', folder)

  return {
    dataDir: path.resolve(dataDir),
    etc: path.resolve(etc),
    allowDir: allowDir.map((folder) => path.resolve(folder)),
    host,
    httpPort,
    pgPort,
    memory,
    cacheSize,
    threads,
    demo,
  }
}

/** Outside a container, Node reports the limit as missing, zero or absurdly large. */
function machineMemory(): number {
  return Math.min(os.totalmem(), process.constrainedMemory() || Infinity)
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList()
  loopback.addSubnet('127.0.0.0', 8)
  loopback.addAddress('::1', 'ipv6')
  const version = isIP(host)
  return version === 0 ? host === 'localhost' : loopback.check(host, version === 6 ? 'ipv6' : 'ipv4')
}

function checkFolder(option: string, folder: string): void {
  if (!existsSync(folder) || !statSync(folder).isDirectory())
    throw new StartupError(`${option} ${folder} is not a folder`)
}
