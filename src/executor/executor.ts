import { SqlError } from '../errors/index.js'
import type { Query } from '../planner/index.js'
import type { Encoding, ResultPage } from '../spi/index.js'
import { Arena, createArenaMemory, MAX_OWNERS, sharedInts } from '../vector/index.js'
import { ColumnCache } from './scheduler/column-cache.js'
import { PageChannel } from './scheduler/page-channel.js'
import { QueryRun, type QueryOptions, type Resources } from './scheduler/query-run.js'
import { runQuery } from './scheduler/schedule.js'
import { WorkerPool } from './scheduler/worker-pool.js'
import { bytesOfQueries, CACHE_OWNER } from './workspace.js'

export interface ExecutorOptions {
  readonly threads: number
  /** Bytes for all queries and the cache together. */
  readonly memory: number
  /** The most of `memory` that the column cache may take. */
  readonly cacheSize: number
  /** Made on first use. */
  readonly spillDirectory: string
  /** Rows between the stages of a pipeline. Tests make it tiny. */
  readonly batchRows?: number
  /** Spills whatever can be spilled, for tests. */
  readonly alwaysSpill?: boolean
}

export interface RunOptions extends QueryOptions {
  readonly encoding: Encoding
  /** Aborting it fails the query with the signal's reason. */
  readonly signal: AbortSignal
}

/** Why a query stops when its reader leaves. Nobody sees it. */
const ABANDONED = new SqlError('ABANDONED_QUERY', 'The client stopped reading')

/** Runs plans on worker threads, within one arena. */
export class Executor {
  readonly #resources: Resources
  readonly #cancelled = sharedInts(MAX_OWNERS)
  /** By owner in the arena. */
  readonly #running = new Map<number, AbortController>()

  constructor({ threads, memory, cacheSize, spillDirectory, batchRows = 8192, alwaysSpill = false }: ExecutorOptions) {
    const relieve = (bytes: number): boolean => cache.relieve(bytes)
    const arena = new Arena(createArenaMemory(memory), relieve)
    const cache = new ColumnCache(arena, cacheSize)
    const settings = { threads, spillDirectory, batchRows, alwaysSpill }
    const pool = new WorkerPool({ arena, relieve, settings, cancelled: this.#cancelled })
    this.#resources = { arena, cache, pool, settings }
  }

  /** Starts on the first `next()`, runs only a little ahead of the reader, and frees everything when left or aborted. */
  async *run(query: Query, { encoding, signal, ...options }: RunOptions): AsyncGenerator<ResultPage, void> {
    signal.throwIfAborted()
    const controller = new AbortController()
    const owner = this.#admit(controller)
    const channel = new PageChannel()
    const cancel = () => controller.abort(signal.reason)
    signal.addEventListener('abort', cancel)
    controller.signal.addEventListener('abort', () => {
      if (this.#running.get(owner) === controller) Atomics.store(this.#cancelled, owner, 1)
      channel.close()
    })

    const run = new QueryRun(this.#resources, owner, controller, options, (pages) => channel.put(pages))
    const ended = runQuery(run, query, encoding)
      .catch((error) => controller.abort(SqlError.from(error)))
      .finally(() => {
        signal.removeEventListener('abort', cancel)
        run.release()
        this.#running.delete(owner)
        channel.close()
      })
    try {
      for (let page; (page = await channel.take()) && !controller.signal.aborted;) yield page
      controller.signal.throwIfAborted()
    } finally {
      if (this.#running.get(owner) === controller) controller.abort(ABANDONED)
      await ended
    }
  }

  #admit(controller: AbortController): number {
    let owner = CACHE_OWNER + 1
    while (this.#running.has(owner)) owner++
    if (owner >= MAX_OWNERS) throw new SqlError('QUERY_QUEUE_FULL', `More than ${MAX_OWNERS - 1} queries are running`)
    Atomics.store(this.#cancelled, owner, 0)
    this.#running.set(owner, controller)
    return owner
  }

  /** Bytes of the arena that queries and the cache hold now. */
  memoryInUse(): { readonly queries: number; readonly cache: number } {
    const { arena } = this.#resources
    return { queries: bytesOfQueries(arena), cache: arena.heldBy(CACHE_OWNER) }
  }

  async close(): Promise<void> {
    const reason = new SqlError('SERVER_SHUTTING_DOWN', 'The server is shutting down')
    for (const controller of this.#running.values()) controller.abort(reason)
    await this.#resources.pool.close()
  }
}
