import { createServer } from 'node:net'
import type { Engine } from '../../src/session/index.js'
import { bind, shuttingDown, type Listener, type ListenOptions } from '../listener.js'
import { Connection } from './connection.js'

/** Keep-alive probes find a client that vanished without closing its socket. */
const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, keepAliveInitialDelay: 60_000 }

const MAX_PROCESS_ID = 2 ** 31 - 1

/** Serves version 3.0 of PostgreSQL's protocol. */
export async function listen(engine: Engine, options: ListenOptions): Promise<Listener> {
  const connections = new Map<number, Connection>()
  let count = 0
  const server = createServer(SOCKET_OPTIONS, (socket) => {
    // Never 0, which some drivers take to mean that they cannot cancel.
    const processId = 1 + (count++ % MAX_PROCESS_ID)
    const connection = new Connection(socket, processId, { engine, log: options.log, connections })
    connections.set(processId, connection)
    socket.on('close', () => connections.delete(processId))
    void connection.serve()
  })
  return bind(server, options, () => {
    for (const connection of connections.values()) connection.terminate(shuttingDown())
  })
}
