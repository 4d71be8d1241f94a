import { randomBytes } from 'node:crypto'
import type { OutgoingHttpHeaders } from 'node:http'
import type { SqlError } from '../../src/errors/index.js'
import type { Engine, Execution } from '../../src/session/index.js'
import { BOOLEAN } from '../../src/types/index.js'
import { failureOf, type Log } from '../listener.js'
import { checkStatementSize } from '../statement-size.js'
import { watchSession, type Client } from './client.js'
import { describeColumn } from './columns.js'
import { jsonEncoding, withData } from './encoder.js'
import { HttpError, jsonReply, sizeOf, type Reply } from './http.js'
import { PageQueue } from './page-queue.js'
import { describeError, describeStats, type QueryState } from './status.js'

/** How long a poll waits for a full page or the end, before it reports progress and what rows there are. */
const MAX_POLL_MILLIS = 1000

/** Presto answers a statement that has no result with one row, and its clients expect that. Trino sends none. */
const PRESTO_DONE = { columns: [{ name: 'result', type: BOOLEAN }], page: Buffer.from('[true],') }

/** One statement, and the numbered pages in which its client fetches the outcome. */
export class Query {
  /** Part of each page's address, so that knowing a query's id is not enough to read its rows. */
  readonly secret = randomBytes(16).toString('hex')
  private readonly createdAt = Date.now()
  private endedAt?: number
  private readonly abort = new AbortController()
  private readonly queue = new PageQueue()
  private state: QueryState = 'PLANNING'
  private execution?: Execution
  private columns?: object[]
  private error?: SqlError
  private isCanceled = false
  private sessionChanges?: OutgoingHttpHeaders
  /** Kept to be sent again, since a client repeats a request whose answer it lost. */
  private latest?: Promise<Reply>
  private latestToken = 0
  private nextToken: number | undefined = 1
  private latestBytes = 0

  constructor(
    readonly id: string,
    private readonly sql: string,
    private readonly client: Client,
  ) {}

  /** Whether the client has yet to ask for a page that ends the query. */
  get isAwaited(): boolean {
    return !this.isCanceled && (this.endedAt === undefined || this.nextToken !== undefined)
  }

  /** Roughly the memory that it holds once it is no longer awaited. */
  get retainedBytes(): number {
    return this.sql.length + this.latestBytes
  }

  /** Resolves when the query has ended, in whatever way. */
  async run(engine: Engine, log: Log): Promise<void> {
    try {
      checkStatementSize(this.sql)
      const session = engine.openSession(this.client.session)
      const sessionChanges = watchSession(session, this.client)
      const [statement] = session.parse(this.sql)
      const encoding = jsonEncoding(this.client)
      const execution = await session.execute(statement, { encoding, signal: this.abort.signal })
      if (this.error) return
      this.sessionChanges = sessionChanges()
      await this.stream(execution)
      if (!this.error) this.end('FINISHED')
    } catch (thrown) {
      this.fail(failureOf(thrown, log))
    }
  }

  private async stream(execution: Execution): Promise<void> {
    const done = !execution.columns && this.client.typeFlavor === 'presto' ? PRESTO_DONE : undefined
    this.execution = execution
    this.columns = (execution.columns ?? done?.columns ?? []).map((column) => describeColumn(column, this.client))
    this.state = 'RUNNING'
    for await (const page of execution.pages) await this.queue.put(page.bytes)
    if (done) await this.queue.put(done.page)
  }

  /** Stops the query and drops the rows that are waiting. Does nothing once the client has the outcome. */
  cancel(reason: SqlError): void {
    if (!this.isAwaited) return
    this.isCanceled = true
    // A write may be past the point of no return, and its client must not be told that it failed if it did not.
    if (this.execution?.written) this.abort.abort(reason)
    else this.fail(reason)
  }

  private fail(error: SqlError): void {
    if (this.error) return
    this.error = error
    this.end('FAILED')
    this.queue.take()
    this.abort.abort(error)
  }

  private end(state: QueryState): void {
    this.state = state
    this.endedAt = Date.now()
    this.queue.end()
  }

  /** The answer to the POST. It never holds the outcome, because several clients would overlook it there. */
  receipt(origin: string): Reply {
    const receipt = { ...this.links(origin, 1), stats: describeStats('QUEUED', 0), warnings: [] }
    return jsonReply(withData(receipt, []))
  }

  page(token: number, origin: string): Promise<Reply> {
    if (token === this.nextToken) {
      this.nextToken = undefined
      this.latestToken = token
      this.latest = this.nextPage(token, origin)
    }
    if (this.latest && token === this.latestToken) return this.latest
    throw token < this.latestToken ? new HttpError(410, 'That page is gone') : new HttpError(404, 'No such page')
  }

  private async nextPage(token: number, origin: string): Promise<Reply> {
    await this.queue.filled(MAX_POLL_MILLIS)
    if (this.endedAt === undefined) this.nextToken = token + 1
    const { command, columns, written } = this.execution ?? {}
    const results = {
      ...this.links(origin, this.nextToken),
      columns: this.columns,
      updateType: columns && !written ? undefined : command,
      updateCount: written?.rows,
      ...this.outcome(),
      warnings: [],
    }
    const headers = this.state === 'FINISHED' ? this.sessionChanges : undefined
    const reply = jsonReply(withData(results, this.queue.take()), headers)
    this.latestBytes = sizeOf(reply)
    return reply
  }

  /** What `infoUri` shows. */
  info(): object {
    const { user, catalog, schema } = this.client.session
    return {
      queryId: this.id,
      state: this.state,
      query: this.sql,
      session: { user, catalog, schema },
      ...this.outcome(),
    }
  }

  private links(origin: string, token: number | undefined): object {
    const { id, secret } = this
    const nextUri = token && `${origin}/v1/statement/executing/${id}/${secret}/${token}`
    return { id, infoUri: `${origin}/v1/query/${id}`, nextUri }
  }

  private outcome(): object {
    const elapsedMillis = (this.endedAt ?? Date.now()) - this.createdAt
    return {
      stats: describeStats(this.state, elapsedMillis, this.execution?.progress),
      error: this.error && describeError(this.error, this.client.flavor),
    }
  }
}
