import { randomBytes } from 'node:crypto'
import { SqlError } from '../../src/errors/index.js'
import type { Engine } from '../../src/session/index.js'
import { shuttingDown, type Log } from '../listener.js'
import type { Client } from './client.js'
import { Query } from './query.js'

/** A client that stays away this long has gone. It is Presto's default. */
export const CLIENT_TIMEOUT_MILLIS = 5 * 60_000

/** Queries that are over stay a while, for `infoUri` and for a repeated request of their last page. */
const HISTORY = { queries: 200, bytes: 32 << 20 }

/** The queries that clients may ask about. */
export class Queries {
  /** In the order in which clients last asked about them. */
  private readonly entries = new Map<string, { readonly query: Query; readonly seenAt: number }>()
  private readonly sweeper: NodeJS.Timeout
  private count = 0

  constructor(
    private readonly engine: Engine,
    private readonly log: Log,
    private readonly clientTimeoutMillis = CLIENT_TIMEOUT_MILLIS,
  ) {
    this.sweeper = setInterval(() => this.sweep(), clientTimeoutMillis / 10).unref()
  }

  start(sql: string, client: Client): Query {
    this.sweep()
    const query = new Query(this.nextId(), sql, client)
    this.touch(query)
    void query.run(this.engine, this.log)
    return query
  }

  get(id: string): Query | undefined {
    return this.entries.get(id)?.query
  }

  /** Notes that the query's client is still there. */
  touch(query: Query): void {
    this.entries.delete(query.id)
    this.entries.set(query.id, { query, seenAt: Date.now() })
  }

  close(): void {
    clearInterval(this.sweeper)
    for (const { query } of this.entries.values()) query.cancel(shuttingDown())
  }

  /** In Presto's form, which some tools take apart: date, time, a counter and five characters. */
  private nextId(): string {
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '_')
    const counter = String(this.count++ % 100_000).padStart(5, '0')
    return `${time}_${counter}_${randomBytes(3).toString('hex').slice(1)}`
  }

  private sweep(): void {
    const cutoff = Date.now() - this.clientTimeoutMillis
    let queries = 0
    let bytes = 0
    for (const { query, seenAt } of [...this.entries.values()].reverse()) {
      if (!query.isAwaited) {
        if (queries++ >= HISTORY.queries || bytes >= HISTORY.bytes) this.entries.delete(query.id)
        bytes += query.retainedBytes
      } else if (seenAt < cutoff) {
        query.cancel(new SqlError('ABANDONED_QUERY', `Query ${query.id} was abandoned by its client`))
      }
    }
  }
}
