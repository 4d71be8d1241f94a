import type { Work } from '../loop/stage.js'
import { keyFilterPrelude } from '../operators/join/key-filters.js'
import { ENOUGH } from '../operators/limit.js'
import type { Morsel, Pipeline } from '../pipeline.js'
import type { Workspace } from '../workspace.js'
import type { Outcome, Products } from './messages.js'
import { openSink, PAGE_BYTES, type OpenSink } from './sinks.js'
import { openSource, type OpenSource } from './sources.js'
import { chainStages } from './stages.js'

/** After this long a task goes to the back of its worker's queue, so that queries take turns. */
const TURN_MS = 25

/** One pipeline on one worker. */
export class Task {
  isFinishing = false
  #work: Work | void = undefined

  private constructor(
    private readonly source: OpenSource,
    private readonly sink: OpenSink,
    private readonly products: Products,
  ) {}

  static async open(space: Workspace, pipeline: Pipeline): Promise<Task> {
    const { source, columns, steps } = pipeline
    const products: Products = { pages: [], decoded: [], scannedRows: 0, scannedBytes: 0 }
    const sink = await openSink(space, pipeline.sink, products)
    const hasFilters = source.kind === 'scan' && source.keyFilters.length > 0
    const first = chainStages(
      space,
      columns,
      steps,
      sink,
      hasFilters ? keyFilterPrelude(source.keyFilters, columns) : undefined,
    )
    return new Task(openSource(space, pipeline, first, products), sink, products)
  }

  async start(morsel: Morsel): Promise<void> {
    this.#work = await this.source.start(morsel)
  }

  startFinishing(): void {
    this.isFinishing = true
    this.#work = this.sink.finish?.()
  }

  /** Works until it is done, its turn is over, or it has a page for a client that may not be reading. */
  takeTurn(isCancelled: () => boolean): Outcome {
    const { products } = this
    const status = this.#advance(isCancelled)
    const outcome = { status, ...products, chunks: this.sink.chunks.splice(0) }
    Object.assign(products, { pages: [], decoded: [], scannedRows: 0, scannedBytes: 0 })
    return outcome
  }

  #advance(isCancelled: () => boolean): Outcome['status'] {
    const deadline = performance.now() + TURN_MS
    const hasPage = () => this.products.pages.reduce((sum, { bytes }) => sum + bytes.length, 0) >= PAGE_BYTES
    try {
      while (!isCancelled() && !hasPage() && performance.now() < deadline) {
        if (!this.#work || this.#work.next().done) return 'done'
      }
      return 'paused'
    } catch (error) {
      if (error === ENOUGH) return 'enough'
      throw error
    }
  }

  close(): void {
    this.source.close?.()
    this.sink.close?.()
  }
}
