import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'
import { SqlError } from '../src/errors/index.js'

export type Log = (message: string) => void

export interface ListenOptions {
  readonly host: string
  /** 0 picks a free one. */
  readonly port: number
  readonly log: Log
}

export interface Listener {
  readonly port: number
  /** Cancels what is running and ends every connection. */
  close(): Promise<void>
}

/** Binds the server, or rejects with Node's own error. `endClients` must leave no connection open. */
export async function bind(server: Server, options: ListenOptions, endClients: () => void): Promise<Listener> {
  await once(server.listen(options.port, options.host), 'listening')
  const { port } = server.address() as AddressInfo
  server.on('error', (error) => options.log(`Port ${port}: ${error.message}`))
  return {
    port,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        endClients()
      }),
  }
}

/** What to tell a client of anything thrown. Faults of ours are logged too, since no client sees a stack. */
export function failureOf(thrown: unknown, log: Log): SqlError {
  const error = SqlError.from(thrown)
  if (error.code === 'GENERIC_INTERNAL_ERROR') log(`Internal error: ${error.stack ?? error.message}`)
  return error
}

export const canceled = () => new SqlError('USER_CANCELED', 'Query was canceled')
export const shuttingDown = () => new SqlError('SERVER_SHUTTING_DOWN', 'The server is shutting down')
