import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, openSync, readFileSync } from 'node:fs'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { scratchFolder } from './folders.js'

export const HOST = '127.0.0.1'

const START_TIMEOUT_MS = 300_000
const RUN_TIMEOUT_MS = 900_000

export interface ProcessOptions {
  readonly cwd?: string
  readonly env?: Readonly<Record<string, string>>
}

/** The user's own AWS and Postgres settings stay out, so that no test can reach a real account. */
function environment(extra: ProcessOptions['env']): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(AWS_|PG)/.test(name))
  return {
    ...Object.fromEntries(inherited),
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: os.devNull,
    AWS_SHARED_CREDENTIALS_FILE: os.devNull,
    AWS_ACCESS_KEY_ID: 'dummy',
    AWS_SECRET_ACCESS_KEY: 'dummy',
    ...extra,
  }
}

export interface Outcome {
  readonly succeeded: boolean
  readonly stdout: string
  readonly stderr: string
}

/** Runs a program to its end, however that turns out. */
export function attempt(command: string, args: readonly string[], options: ProcessOptions = {}): Promise<Outcome> {
  const settings = { cwd: options.cwd, env: environment(options.env), timeout: RUN_TIMEOUT_MS, maxBuffer: 2 ** 28 }
  return new Promise((resolve) => {
    execFile(command, args, settings, (error, stdout, stderr) => {
      resolve({ succeeded: !error, stdout, stderr: stderr || (error?.message ?? '') })
    })
  })
}

/** Runs a program that has to succeed, and returns what it printed. */
export async function run(command: string, args: readonly string[], options?: ProcessOptions): Promise<string> {
  const { succeeded, stdout, stderr } = await attempt(command, args, options)
  if (!succeeded) throw new Error(`${command} ${args.join(' ')} failed:\n${stdout}${stderr}`)
  return stdout
}

const portsHandedOut = new Set<number>()

export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, HOST)
  await once(server, 'listening')
  const { port } = server.address() as net.AddressInfo
  await once(server.close(), 'close')
  if (portsHandedOut.has(port)) return freePort()
  portsHandedOut.add(port)
  return port
}

export interface Service {
  /** All that it has printed so far. */
  log(): string
  stop(): Promise<void>
}

export interface ServiceOptions extends ProcessOptions {
  readonly name: string
  readonly command: string
  readonly args: readonly string[]
  /** Resolves once the service is ready, and rejects until then. */
  readonly probe: () => Promise<unknown>
}

// Services lead process groups of their own, so a signal reaches them only through the exit handlers below.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + os.constants.signals[signal]))
}

/** Starts a server and waits until it is ready. It ends, with its children, when this process does at the latest. */
export async function startService({ name, command, args, cwd, env, probe }: ServiceOptions): Promise<Service> {
  const logFile = path.join(scratchFolder('log'), 'output')
  const output = openSync(logFile, 'a')
  const child = spawn(command, args, { cwd, env: environment(env), stdio: ['ignore', output, output], detached: true })
  closeSync(output)
  await once(child, 'spawn')

  const exited = once(child, 'exit')
  const isRunning = () => child.exitCode === null && child.signalCode === null
  const kill = () => isRunning() && process.kill(-child.pid!, 'SIGKILL')
  process.prependListener('exit', kill)
  const service: Service = {
    log: () => readFileSync(logFile, 'utf8'),
    async stop() {
      process.off('exit', kill)
      kill()
      await exited
    },
  }

  const deadline = Date.now() + START_TIMEOUT_MS
  let cause: unknown
  while (isRunning() && Date.now() < deadline) {
    try {
      await probe()
      return service
    } catch (error) {
      cause = error
      await sleep(250)
    }
  }
  await service.stop()
  throw new Error(`${name} did not start:\n${service.log().slice(-4000)}`, { cause })
}

/** Fetches from a server on this machine, and rejects unless it answers with success. */
export async function request(port: number, route: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(`http://${HOST}:${port}${route}`, { signal: AbortSignal.timeout(30_000), ...init })
  if (!response.ok) throw new Error(`${route} answered HTTP ${response.status}: ${await response.text()}`)
  return response
}
