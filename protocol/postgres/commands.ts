import type { SqlError } from '../../src/errors/index.js'
import type { Session, Statement } from '../../src/session/index.js'
import { canceled } from '../listener.js'
import { checkStatementSize } from '../statement-size.js'
import { BIND_COMPLETE, CLOSE_COMPLETE, commandComplete, EMPTY_QUERY, PARSE_COMPLETE } from './backend.js'
import { PgError } from './errors.js'
import type { Bind, Command, FormatCodes, Parse, Target } from './frontend.js'
import { Portal } from './portal.js'
import { describeRows, PreparedStatement } from './statement.js'
import { zoneOf } from './time-zone.js'
import type { Wire } from './wire.js'

/** The name of the statement, and of the portal, that the next one replaces. */
const UNNAMED = ''

interface Binding {
  readonly prepared: PreparedStatement
  readonly formats: FormatCodes
  /** Undefined when the text is empty. */
  readonly portal: Portal | undefined
}

/** Carries out one connection's simple and extended queries, and keeps its statements and portals. */
export class Commands {
  private readonly statements = new Map<string, PreparedStatement>()
  private readonly bindings = new Map<string, Binding>()
  private running?: Portal
  /** A cancellation may come while a statement is still being described, before there is a portal to stop. */
  private interruption?: SqlError
  /** The text into which the position of an error points. */
  sql = ''

  constructor(
    private readonly session: Session,
    private readonly wire: Wire,
  ) {}

  handle(command: Command): Promise<void> | void {
    this.interruption = undefined
    switch (command.kind) {
      case 'query':
        return this.query(command.sql)
      case 'parse':
        return this.parse(command)
      case 'bind':
        return this.bind(command)
      case 'describe':
        return this.describe(command)
      case 'execute':
        return this.execute(command.portal, command.maxRows)
      case 'close':
        return this.close(command)
      case 'functionCall':
        throw new PgError('0A000', 'Function calls by OID are not supported')
    }
  }

  /** Fails the command under way. Between commands it does nothing. */
  interrupt(reason: SqlError): void {
    this.interruption = reason
    this.running?.stop(reason)
  }

  closePortals(): void {
    for (const name of this.bindings.keys()) this.closePortal(name)
  }

  private async query(sql: string): Promise<void> {
    this.sql = sql
    this.statements.delete(UNNAMED)
    this.closePortal(UNNAMED)
    checkStatementSize(sql)
    const statements = this.session.parse(sql)
    if (statements.length === 0) this.wire.send(EMPTY_QUERY)
    for (const statement of statements) {
      const portal = new Portal(this.session, {
        statement,
        parameters: [],
        formats: [],
        onStart: (columns) => columns && this.wire.send(describeRows(columns, [])),
      })
      await this.run(portal, Infinity)
    }
  }

  private async parse(command: Parse): Promise<void> {
    const { name, sql } = command
    this.sql = sql
    if (name === UNNAMED) this.statements.delete(name)
    if (this.statements.has(name)) throw new PgError('42P05', `prepared statement "${name}" already exists`)
    const prepared = await PreparedStatement.prepare(this.session, command)
    if (this.interruption) throw this.interruption
    this.statements.set(name, prepared)
    this.wire.send(PARSE_COMPLETE)
  }

  private bind(command: Bind): void {
    const { portal: name, resultFormats: formats } = command
    const prepared = this.statementNamed(command.statement)
    if (name === UNNAMED) this.closePortal(name)
    if (this.bindings.has(name)) throw new PgError('42P03', `cursor "${name}" already exists`)
    const { statement } = prepared
    const parameters = prepared.bind(command, zoneOf(this.session))
    const portal =
      statement &&
      new Portal(this.session, { statement, parameters, formats, onStart: (columns) => prepared.checkColumns(columns) })
    this.bindings.set(name, { prepared, formats, portal })
    this.wire.send(BIND_COMPLETE)
  }

  private describe({ of, name }: Target): void {
    const { prepared, formats } =
      of === 'portal' ? this.bindingNamed(name) : { prepared: this.statementNamed(name), formats: [] }
    if (of === 'statement') this.wire.send(prepared.describeParameters())
    this.wire.send(prepared.describeRows(formats))
  }

  private async execute(name: string, maxRows: number): Promise<void> {
    const { prepared, portal } = this.bindingNamed(name)
    this.sql = prepared.sql
    if (portal) await this.run(portal, maxRows)
    else this.wire.send(EMPTY_QUERY)
  }

  private close({ of, name }: Target): void {
    if (of === 'portal') this.closePortal(name)
    else this.statements.delete(name)
    this.wire.send(CLOSE_COMPLETE)
  }

  private async run(portal: Portal, maxRows: number): Promise<void> {
    if (this.interruption) throw this.interruption
    if (this.deallocate(portal.statement)) return this.wire.send(commandComplete('DEALLOCATE'))
    const { transaction: before } = this.session
    this.running = portal
    try {
      const command = await portal.run(this.wire, maxRows)
      if (command === 'DEALLOCATE ALL' || command === 'DISCARD ALL') this.closeNamedStatements()
    } catch (error) {
      portal.stop(canceled())
      throw error
    } finally {
      this.running = undefined
    }
    if (before !== 'idle' && this.session.transaction === 'idle') this.closePortals()
  }

  /** psycopg and psqlODBC drop in SQL what they made with Parse, of which the session knows nothing. */
  private deallocate({ tree }: Statement): boolean {
    if (tree.kind !== 'deallocate' || !tree.name || this.session.transaction === 'failed') return false
    return this.statements.delete(tree.name.quoted ? tree.name.value : tree.name.value.toLowerCase())
  }

  private closeNamedStatements(): void {
    for (const name of this.statements.keys()) if (name !== UNNAMED) this.statements.delete(name)
  }

  private closePortal(name: string): void {
    this.bindings.get(name)?.portal?.stop(canceled())
    this.bindings.delete(name)
  }

  private statementNamed(name: string): PreparedStatement {
    const prepared = this.statements.get(name)
    if (prepared) return prepared
    const described = name === UNNAMED ? 'unnamed prepared statement' : `prepared statement "${name}"`
    throw new PgError('26000', `${described} does not exist`)
  }

  private bindingNamed(name: string): Binding {
    const binding = this.bindings.get(name)
    if (!binding) throw new PgError('34000', `portal "${name}" does not exist`)
    return binding
  }
}
