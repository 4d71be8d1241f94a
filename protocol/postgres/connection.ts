import { randomInt } from 'node:crypto'
import type { Socket } from 'node:net'
import type { SqlError } from '../../src/errors/index.js'
import type { Engine, Session } from '../../src/session/index.js'
import { canceled, failureOf, type Log } from '../listener.js'
import { AUTHENTICATION_OK, backendKeyData, errorResponse, parameterStatus, readyForQuery } from './backend.js'
import { Commands } from './commands.js'
import { PgError } from './errors.js'
import { decodeCommand, type Command } from './frontend.js'
import { readOpening } from './startup.js'
import { Disconnected, Wire } from './wire.js'

const STARTUP_TIMEOUT_MILLIS = 60_000

/** The settings that a client is told of at the start and whenever they change, as it expects them spelt. */
const REPORTED_SETTINGS = [
  'application_name',
  'client_encoding',
  'DateStyle',
  'default_transaction_read_only',
  'in_hot_standby',
  'integer_datetimes',
  'IntervalStyle',
  'is_superuser',
  'search_path',
  'server_encoding',
  'server_version',
  'session_authorization',
  'standard_conforming_strings',
  'TimeZone',
]

/** After one of these, even one that fails, the client waits for ReadyForQuery. */
const ENDS_EXCHANGE = new Set<Command['kind']>(['query', 'sync', 'functionCall'])

export interface ConnectionContext {
  readonly engine: Engine
  readonly log: Log
  /** By process id. */
  readonly connections: ReadonlyMap<number, Connection>
}

/**
 * One client, from start-up to the end. It ends on Terminate, on a fatal error, when the socket closes or when the
 * server shuts down. Each way closes the socket, and that cancels what is running and frees the paused portals.
 */
export class Connection {
  private readonly secret = randomInt(2 ** 31)
  private readonly wire: Wire
  private readonly reported = new Map<string, string>()
  private commands?: Commands

  constructor(
    private readonly socket: Socket,
    private readonly processId: number,
    private readonly context: ConnectionContext,
  ) {
    this.wire = new Wire(socket)
    socket.on('close', () => this.release(canceled()))
  }

  async serve(): Promise<void> {
    try {
      const session = await this.open()
      if (session) await this.converse(session)
    } catch (thrown) {
      if (!(thrown instanceof Disconnected)) this.wire.send(errorResponse(this.errorOf(thrown).asFatal()))
    }
    this.wire.close()
  }

  /** Tells the client why, and closes the connection. */
  terminate(reason: SqlError): void {
    this.release(reason)
    this.wire.send(errorResponse(this.errorOf(reason).asFatal()))
    this.wire.close()
  }

  private release(reason: SqlError): void {
    this.commands?.interrupt(reason)
    this.commands?.closePortals()
  }

  /** A client that came only to cancel another's query gets no session, and no answer either way. */
  private async open(): Promise<Session | undefined> {
    const { engine, connections } = this.context
    this.socket.setTimeout(STARTUP_TIMEOUT_MILLIS, () => this.socket.destroy())
    const opening = await readOpening(this.wire)
    this.socket.setTimeout(0)
    if (opening.kind === 'cancel') {
      const target = connections.get(opening.processId)
      if (target?.secret === opening.secret) target.commands?.interrupt(canceled())
      return undefined
    }
    const { catalog } = opening.options
    this.wire.send(AUTHENTICATION_OK)
    if (!engine.hasCatalog(catalog)) throw new PgError('3D000', `database "${catalog}" does not exist`)
    return engine.openSession(opening.options)
  }

  private async converse(session: Session): Promise<void> {
    const { wire } = this
    const commands = (this.commands = new Commands(session, wire))
    this.reportSettings(session)
    wire.send(backendKeyData(this.processId, this.secret))
    await this.ready(session)

    // After an error, what the client had already sent on the strength of success is passed over.
    let skipsToSync = false
    for (;;) {
      const { kind, body } = await wire.readMessage()
      if (kind === 'terminate') return
      if (skipsToSync && kind !== 'sync') continue
      try {
        await commands.handle(decodeCommand(kind, body))
      } catch (thrown) {
        if (thrown instanceof Disconnected) throw thrown
        session.failTransaction()
        wire.send(errorResponse(this.errorOf(thrown)))
        skipsToSync = true
      }
      if (ENDS_EXCHANGE.has(kind)) {
        skipsToSync = false
        await this.ready(session)
      } else if (kind === 'flush' || skipsToSync) await wire.flush()
      else await wire.flushIfFull()
    }
  }

  private async ready(session: Session): Promise<void> {
    if (session.transaction === 'idle') this.commands?.closePortals()
    this.reportSettings(session)
    this.wire.send(readyForQuery(session.transaction))
    await this.wire.flush()
  }

  private reportSettings({ settings }: Session): void {
    for (const name of REPORTED_SETTINGS) {
      const value = settings.get(name.toLowerCase())
      if (value === undefined || value === this.reported.get(name)) continue
      this.reported.set(name, value)
      this.wire.send(parameterStatus(name, value))
    }
  }

  private errorOf(thrown: unknown): PgError {
    return thrown instanceof PgError
      ? thrown
      : PgError.from(failureOf(thrown, this.context.log), this.commands?.sql ?? '')
  }
}
