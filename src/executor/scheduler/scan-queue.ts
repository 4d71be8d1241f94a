import type { ScanRequest, Split, Table } from '../../spi/index.js'
import type { Lease } from '../../vector/index.js'
import type { Assignment, MorselQueue, QueryRun } from './query-run.js'

/** Splits are loaded ahead of the workers, up to this many and this share of memory. */
const MOST_SPLITS_AHEAD = 16
const SHARE_FOR_LOADS = 1 / 8

/** Why loads are stopped when a limit has its rows. Nobody sees it, and making an error for each scan is not free. */
const SCAN_ENDED = new Error('The scan has ended')

/** Some columns of a split, fetched. */
interface Load {
  readonly columns: readonly number[]
  readonly loaded: Promise<unknown>
}

class OpenSplit {
  readonly memory: Lease
  /** The latest load, which has every column of the earlier ones. */
  load: Load | undefined
  /** Resolves when no load is writing to `memory`. */
  settled: Promise<unknown> = Promise.resolve()
  loadedBytes = 0
  unfinishedParts: number
  readonly #keys: readonly (string | undefined)[]

  constructor(
    readonly split: Split,
    readonly columns: readonly number[],
    private readonly run: QueryRun,
  ) {
    this.memory = run.lease()
    this.unfinishedParts = split.parts
    this.#keys = columns.map((column) => (run.resources.cache.capacity > 0 ? split.cacheKey(column) : undefined))
  }

  keyOf(column: number, part: number): string | undefined {
    return this.#keys[column] === undefined ? undefined : `${part} ${this.#keys[column]}`
  }

  /** The columns of which the cache lacks any part. */
  uncached(): number[] {
    const isCached = (key: string | undefined) => key !== undefined && this.run.resources.cache.has(key)
    const parts = Array.from({ length: this.split.parts }, (_, part) => part)
    return this.columns.filter((column) => !parts.every((part) => isCached(this.keyOf(column, part))))
  }
}

/** Parts of a split that one worker reads in a row, so that its reader carries on where it stopped. */
interface Stretch {
  readonly open: OpenSplit
  next: number
  end: number
}

/** Hands out the parts of a table's splits, from the cache as far as it has them. */
export class ScanQueue implements MorselQueue {
  readonly #splits: AsyncIterator<Split>
  readonly #columns: readonly number[]
  readonly #controller = new AbortController()
  readonly #signal: AbortSignal
  /** Found, but not yet given to a worker. */
  readonly #ahead: OpenSplit[] = []
  readonly #unfinished = new Set<OpenSplit>()
  readonly #stretches: (Stretch | undefined)[] = []
  /** The load that each lane's reader has open. */
  readonly #readers: (Load | undefined)[] = []
  #finding: Promise<void> | undefined
  #isExhausted = false
  #loadedBytes = 0

  constructor(
    private readonly run: QueryRun,
    table: Table,
    request: Omit<ScanRequest, 'signal'>,
  ) {
    this.#columns = [...request.columns.keys()]
    this.#signal = this.#controller.signal
    run.signal.addEventListener('abort', this.#abort)
    this.#splits = table.splits({ ...request, signal: this.#signal })[Symbol.asyncIterator]()
  }

  readonly #abort = () => this.#controller.abort(this.run.signal.reason)

  async next(lane: number): Promise<Assignment | undefined> {
    this.run.signal.throwIfAborted()
    let stretch = this.#stretches[lane]
    if (!stretch || stretch.next === stretch.end) {
      while (this.#ahead.length === 0 && !this.#isExhausted) await this.#findSplit()
      stretch = this.#stretches[lane] = this.#takeStretch()
      if (!stretch) return undefined
    }
    this.#readAhead()
    return this.#assign(lane, stretch.open, stretch.next++)
  }

  /** A failure stays in `#finding`, for whichever lane next needs a split. */
  #findSplit(): Promise<void> {
    return (this.#finding ??= this.#splits.next().then(({ done, value: split }) => {
      this.#finding = undefined
      if (done) this.#isExhausted = true
      else if (split.parts > 0) {
        const open = new OpenSplit(split, this.#columns, this.run)
        this.#ahead.push(open)
        this.#unfinished.add(open)
        this.run.progress.totalParts += split.parts
      }
    }))
  }

  #readAhead(): void {
    if (this.#signal.aborted) return
    for (const open of this.#ahead) {
      if (open.load) continue
      const columns = open.uncached()
      if (!this.#hasRoomFor(open, columns)) return
      this.#load(open, columns)
    }
    if (this.#isExhausted || this.#finding || this.#ahead.length >= MOST_SPLITS_AHEAD) return
    this.#findSplit().then(() => this.#readAhead(), ignore)
  }

  #hasRoomFor(open: OpenSplit, columns: readonly number[]): boolean {
    return this.#loadedBytes + open.split.loadSize(columns) <= this.run.resources.arena.capacity * SHARE_FOR_LOADS
  }

  #load(open: OpenSplit, columns: readonly number[]): Load {
    const size = open.split.loadSize(columns)
    open.loadedBytes += size
    this.#loadedBytes += size
    const loaded = open.split.load(columns, open.memory, this.#signal)
    open.settled = Promise.allSettled([open.settled, loaded])
    return (open.load = { columns, loaded })
  }

  /** A new split if there is one and memory allows, and otherwise the later half of the longest stretch. */
  #takeStretch(): Stretch | undefined {
    const left = (stretch?: Stretch) => (stretch ? stretch.end - stretch.next : 0)
    const longest = this.#stretches.reduce((a, b) => (left(b) > left(a) ? b : a), undefined)
    const open = this.#ahead.at(0)
    if (open && (open.load || left(longest) === 0 || this.#hasRoomFor(open, open.uncached()))) {
      this.#ahead.shift()
      if (!open.load) this.#load(open, open.uncached())
      return { open, next: 0, end: open.split.parts }
    }
    if (!longest || left(longest) === 0) return undefined
    const { end } = longest
    longest.end -= Math.ceil(left(longest) / 2)
    return { open: longest.open, next: longest.end, end }
  }

  async #assign(lane: number, open: OpenSplit, part: number): Promise<Assignment> {
    const { cache } = this.run.resources
    const keys = this.#columns.map((column) => open.keyOf(column, part))
    const entries = keys.map((key) => (key === undefined ? undefined : cache.pin(key)))
    const unpin = () => entries.forEach((entry) => entry && entry.pins--)
    const missing = this.#columns.filter((column) => !entries[column])

    let opening
    if (missing.length > 0 || entries.length === 0) {
      try {
        const load = this.#loadWith(open, missing)
        if (this.#readers[lane] !== load) opening = { module: open.split.reader, loaded: await load.loaded }
        this.#readers[lane] = load
      } catch (error) {
        unpin()
        throw error
      }
    }
    const cached = entries.map((entry) => entry?.address)
    const wanted = missing.filter((column) => keys[column] !== undefined)
    return {
      morsel: { scan: { part, cached, wanted, open: opening } },
      settle: (decoded) => {
        unpin()
        for (const { column, address } of decoded) cache.offer(keys[column]!, address)
        this.run.progress.completedParts++
        if (--open.unfinishedParts === 0) this.#retire(open)
      },
    }
  }

  /** The cache may have dropped a column since the split was loaded without it. */
  #loadWith(open: OpenSplit, needed: readonly number[]): Load {
    const { load } = open
    if (load && needed.every((column) => load.columns.includes(column))) return load
    return this.#load(
      open,
      this.#columns.filter((column) => needed.includes(column) || load?.columns.includes(column)),
    )
  }

  /** A load that no part came to need may still be writing. */
  #retire(open: OpenSplit): void {
    void open.settled.then(() => {
      open.memory.release()
      this.#loadedBytes -= open.loadedBytes
      this.#unfinished.delete(open)
    })
  }

  async close(): Promise<void> {
    this.run.signal.removeEventListener('abort', this.#abort)
    this.#controller.abort(SCAN_ENDED)
    await Promise.all([...this.#unfinished].map((open) => open.settled.then(() => open.memory.release())))
    if (!this.#isExhausted) this.#splits.return?.().catch(ignore)
  }
}

/** For failures that are reported where their result is needed, or that no longer matter. */
function ignore(): void {}
