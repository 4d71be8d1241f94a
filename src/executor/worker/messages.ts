import type { ErrorData } from '../../errors/index.js'
import type { ResultPage } from '../../spi/index.js'
import type { ArenaMemory } from '../../vector/index.js'
import type { Chunk, HashJoin, JoinTable, Morsel, Pipeline } from '../pipeline.js'
import type { Settings } from '../workspace.js'

/** What passes between the main thread and a worker. A pipeline has at most one request at a worker at a time. */

export interface WorkerData {
  readonly memory: ArenaMemory
  readonly settings: Settings
  readonly index: number
  /** The worker sleeps on this after it asks for memory. */
  readonly relief: Int32Array
  /** By owner in the arena: raised when that query is to stop. */
  readonly cancelled: Int32Array
}

export const RELIEF = { pending: 0, given: 1, refused: 2 }

export type Command =
  /** `pipeline` comes with a worker's first morsel. */
  | { readonly kind: 'run'; readonly task: number; readonly morsel: Morsel; readonly pipeline?: Pipeline }
  /** Writes out what the sink holds, and forgets the task. */
  | { readonly kind: 'finish'; readonly task: number }
  /** Goes on with a `run` or `finish` that paused. */
  | { readonly kind: 'resume'; readonly task: number }
  | { readonly kind: 'buildTable'; readonly join: HashJoin; readonly chunks: readonly Chunk[] }

export type Request =
  | { readonly id: number; readonly owner: number; readonly timeZone: string; readonly command: Command }
  /** The query is over. This has no reply. */
  | { readonly forget: number }

/** What a task has made since its last reply. */
export interface Products {
  pages: ResultPage[]
  /** Blocks that the cache may take over, by column of the scan. */
  decoded: { column: number; address: number }[]
  scannedRows: number
  scannedBytes: number
}

export interface Outcome extends Partial<Products> {
  /** `enough` says that a limit needs no more morsels. */
  readonly status: 'done' | 'paused' | 'enough'
  readonly chunks?: readonly Chunk[]
  readonly table?: JoinTable
}

export type Reply =
  | {
      readonly id: number
      readonly milliseconds?: number
      readonly result: Outcome | { readonly error: ErrorData }
      /** The query's spill file on this worker, which the main thread closes. */
      readonly spill?: { readonly file: number; readonly length: number }
    }
  | { readonly needsBytes: number }
