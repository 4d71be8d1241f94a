import fs from 'node:fs'
import { SqlError } from '../../errors/index.js'
import type { Plan } from '../../planner/index.js'
import type { Column, ResultPage } from '../../spi/index.js'
import type { Type } from '../../types/index.js'
import { Lease, type Arena } from '../../vector/index.js'
import type { Chunk, Morsel, Pipeline } from '../pipeline.js'
import type { Command, Outcome } from '../worker/messages.js'
import type { Settings } from '../workspace.js'
import type { ColumnCache } from './column-cache.js'
import { Profiler, type Profile } from './profile.js'
import type { WorkerHandle, WorkerPool } from './worker-pool.js'

/** Counters that move while a query runs. */
export interface Progress {
  totalParts: number
  completedParts: number
  scannedRows: number
  spilledBytes: number
}

export interface QueryOptions {
  readonly progress: Progress
  /** The session's. */
  readonly timeZone: string
  /** Filled in as the query runs, at some cost in speed. */
  readonly profile?: Profile
}

/** What all queries share. */
export interface Resources {
  readonly arena: Arena
  readonly cache: ColumnCache
  readonly pool: WorkerPool
  readonly settings: Settings
}

export interface Assignment {
  readonly morsel: Morsel
  /** Called once the worker is done with the morsel, however that came about, with what it decoded for the cache. */
  settle?(decoded: NonNullable<Outcome['decoded']>): void
}

/** Hands out a source's morsels. A lane is one worker's place in one pipeline. */
export interface MorselQueue {
  next(lane: number): Promise<Assignment | undefined> | Assignment | undefined
  /** Resolves once nothing of it writes to the arena any more. */
  close?(): Promise<void>
}

export function queueOf(morsels: readonly Morsel[]): MorselQueue {
  const remaining = morsels.toReversed()
  return {
    next() {
      const morsel = remaining.pop()
      return morsel && { morsel }
    },
  }
}

/** One query on the main thread: it drives pipelines on the workers, and knows all that has to be cleaned up. */
export class QueryRun {
  readonly #touched = new Set<WorkerHandle>()
  readonly #spillFiles = new Map<number, number>()
  #tasks = 0
  #columns = 0
  readonly progress: Progress
  readonly profiler: Profiler | undefined
  /** By the id of each recursion that is under way: the chunks of each of its rounds. */
  readonly rounds = new Map<number, (readonly Chunk[])[]>()
  /** The rows of each shared plan that has run. */
  readonly shared = new Map<Plan, readonly Chunk[]>()

  constructor(
    readonly resources: Resources,
    readonly owner: number,
    private readonly controller: AbortController,
    readonly options: QueryOptions,
    /** Resolves when the client is ready for more. */
    private readonly deliver: (pages: readonly ResultPage[]) => Promise<void>,
  ) {
    this.progress = options.progress
    this.profiler = options.profile && new Profiler(options.profile, resources.settings.threads)
  }

  /** A column for something that the plan has only as an expression. Its id is negative, and so not one of the plan's. */
  newColumn(type: Type): Column {
    return { kind: 'column', type, id: -++this.#columns, name: 'expr' }
  }

  get signal(): AbortSignal {
    return this.controller.signal
  }

  lease(): Lease {
    return new Lease(this.resources.arena, this.owner)
  }

  async call(worker: WorkerHandle, command: Command): Promise<Outcome> {
    this.signal.throwIfAborted()
    this.#touched.add(worker)
    const { result, spill, milliseconds = 0 } = await worker.call(this.owner, this.options.timeZone, command)
    if (spill) {
      this.progress.spilledBytes += spill.length - (this.#spillFiles.get(spill.file) ?? 0)
      this.#spillFiles.set(spill.file, spill.length)
    }
    if ('error' in result) throw SqlError.fromData(result.error)
    this.profiler?.charge(milliseconds, result)
    return result
  }

  /** Runs a pipeline on as many workers as get a morsel, and returns the chunks that each one's sink wrote. */
  async runPipeline(pipeline: Pipeline, morsels: MorselQueue): Promise<Chunk[][]> {
    const task = this.#tasks++
    const lanes = this.resources.pool.available().map((worker) => ({ worker, isOpen: false, chunks: [] as Chunk[] }))
    let hasEnough = false

    const complete = async (
      lane: (typeof lanes)[number],
      first: Command,
      decoded: NonNullable<Outcome['decoded']> = [],
    ) => {
      for (let command = first; ; command = { kind: 'resume', task }) {
        const outcome = await this.call(lane.worker, command)
        for (const chunk of outcome.chunks ?? []) lane.chunks.push(chunk)
        decoded.push(...(outcome.decoded ?? []))
        this.progress.scannedRows += outcome.scannedRows ?? 0
        hasEnough ||= outcome.status === 'enough'
        if (outcome.pages?.length) await this.deliver(outcome.pages)
        if (outcome.status !== 'paused') return
      }
    }

    await this.#all(lanes, async (lane, i) => {
      for (let assignment; !hasEnough && (assignment = await morsels.next(i)); lane.isOpen = true) {
        const decoded: NonNullable<Outcome['decoded']> = []
        const { morsel } = assignment
        try {
          await complete(lane, { kind: 'run', task, morsel, pipeline: lane.isOpen ? undefined : pipeline }, decoded)
        } finally {
          assignment.settle?.(decoded)
        }
      }
    }).finally(() => morsels.close?.())

    const open = lanes.filter((lane) => lane.isOpen)
    await this.#all(open, (lane) => complete(lane, { kind: 'finish', task }))
    return open.map((lane) => lane.chunks)
  }

  /** The first failure stops the others, but all are waited for: until then they may be using the query's memory. */
  async #all<T>(items: readonly T[], work: (item: T, i: number) => Promise<void>): Promise<void> {
    await Promise.all(
      items.map((item, i) => work(item, i).catch((error) => this.controller.abort(SqlError.from(error)))),
    )
    this.signal.throwIfAborted()
  }

  /** Only once no call is outstanding. */
  release(): void {
    this.profiler?.finish()
    for (const worker of this.#touched) worker.forget(this.owner)
    for (const file of this.#spillFiles.keys()) fs.close(file)
    this.resources.arena.freeAll(this.owner)
  }
}
