import type { Query } from '../planner/index.js'
import type { Encoding, Expr, ResultPage } from '../spi/index.js'
import type { SqlValue } from '../values/index.js'

export interface ExecutorOptions {
  readonly threads: number
  /** Bytes for all queries and the cache together. */
  readonly memory: number
  /** The most of `memory` that the column cache may take. */
  readonly cacheSize: number
  /** Made on first use; whatever it holds is deleted. */
  readonly spillDirectory: string
  /** Rows between the stages of a pipeline. Tests make it tiny. */
  readonly batchRows?: number
  /** Spills whatever can be spilled, for tests. */
  readonly alwaysSpill?: boolean
}

/** Counters that move while a query runs. */
export interface Progress {
  totalParts: number
  completedParts: number
  scannedRows: number
  spilledBytes: number
}

export interface RunOptions {
  readonly encoding: Encoding
  /** Aborting it fails the query with the signal's reason. */
  readonly signal: AbortSignal
  readonly progress: Progress
}

export declare class Executor {
  constructor(options: ExecutorOptions)
  /** Starts on the first `next()`, runs only a little ahead of the reader, and frees everything when left or aborted. */
  run(query: Query, options: RunOptions): AsyncGenerator<ResultPage, void>
  /** Bytes of the arena that queries and the cache hold now. */
  memoryInUse(): { readonly queries: number; readonly cache: number }
  close(): Promise<void>
}

/** Runs an expression that reads no column, on this thread. */
export declare function evaluate(expr: Expr): SqlValue
