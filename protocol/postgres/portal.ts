import type { SqlError } from '../../src/errors/index.js'
import type { Execution, Parameter, ResultColumn, Session, Statement } from '../../src/session/index.js'
import type { ResultPage } from '../../src/spi/index.js'
import { commandComplete, PORTAL_SUSPENDED } from './backend.js'
import { dataRowEncoding, splitPage } from './encoder.js'
import { PgError } from './errors.js'
import type { FormatCodes } from './frontend.js'
import { zoneOf } from './time-zone.js'
import type { Wire } from './wire.js'

export interface PortalOptions {
  readonly statement: Statement
  readonly parameters: readonly Parameter[]
  readonly formats: FormatCodes
  /** Called once the columns are known, before any row is sent. */
  onStart(columns: readonly ResultColumn[] | undefined): void
}

/** One run of a statement, whose rows the client may fetch a few at a time. In between, the query is paused. */
export class Portal {
  private readonly abort = new AbortController()
  private execution?: Execution
  /** What the last row limit left of a page. */
  private rest?: ResultPage

  constructor(
    private readonly session: Session,
    private readonly options: PortalOptions,
  ) {}

  get statement(): Statement {
    return this.options.statement
  }

  /** Sends up to `maxRows` rows, then PortalSuspended or CommandComplete. Resolves to the command if it completed. */
  async run(wire: Wire, maxRows: number): Promise<string | undefined> {
    if (this.execution) this.checkResumable(this.execution)
    const execution = (this.execution ??= await this.start())
    let sent = 0
    while (sent < maxRows) {
      this.abort.signal.throwIfAborted()
      const next = this.rest ?? (await execution.pages.next()).value
      if (!next) {
        wire.send(commandComplete(tagOf(execution, sent)))
        return execution.command
      }
      const [page, rest] = splitPage(next, maxRows - sent)
      this.rest = rest
      sent += page.rows
      wire.send(page.bytes)
      await wire.flushIfFull()
    }
    wire.send(PORTAL_SUSPENDED)
  }

  private async start(): Promise<Execution> {
    const { statement, parameters, formats, onStart } = this.options
    const { signal } = this.abort
    const encoding = dataRowEncoding({ formats, zoneKey: zoneOf(this.session).key })
    const execution = await this.session.execute(statement, { parameters, encoding, signal })
    onStart(execution.columns)
    return execution
  }

  private checkResumable({ columns }: Execution): void {
    if (!columns) throw new PgError('55000', 'portal cannot be run')
    if (this.session.transaction === 'failed') {
      throw new PgError('25P02', 'current transaction is aborted, commands ignored until end of transaction block')
    }
  }

  /** Frees the query. A `run` under way, or a later one, fails with this reason. */
  stop(reason: SqlError): void {
    this.abort.abort(reason)
  }
}

/** The zero is where an OID once was. To Postgres, CREATE TABLE AS is a kind of SELECT. */
function tagOf({ command, written }: Execution, sent: number): string {
  if (written) return `${command === 'INSERT' ? 'INSERT 0' : 'SELECT'} ${written.rows}`
  return command === 'SELECT' ? `${command} ${sent}` : command
}
