import { Emitter, js, shapeOf } from '../../../codegen/index.js'
import type { Allocator, Lease, Vector } from '../../../vector/index.js'
import { Records } from '../../loop/records.js'
import { batchRow } from '../../loop/row.js'
import type { Workspace } from '../../workspace.js'
import { layOutCell, type CellLayout } from '../aggregate/cells.js'
import type { StateLayout } from '../aggregate/states.js'
import type { Block } from './block.js'
import type { Frames } from './frames.js'
import type { ResultReader } from './functions.js'

/** A step is three words: what to do, the record to do it to, and the row or record to take. */
const CLEAR = 0
const ADD = 1
const MERGE = 2
const STEPS_AT_ONCE = 4096

/**
 * Aggregates over frames, in constant time a row for frames that only move forward, with no need to take a row out.
 * A frame is cut at `middle`: one running state has the rows from there on, and each earlier row has a state of the
 * rows from itself to `middle`. When a frame starts past `middle`, the cut moves to its end and those are made anew.
 *
 * Ordinary code decides the steps, and one generated loop carries them out.
 */
export class FrameAggregator {
  readonly #records = new Records()
  readonly #cells: readonly CellLayout[]
  readonly #strings: Lease
  readonly #steps = new Int32Array(3 * STEPS_AT_ONCE)
  #pending = 0
  readonly #loops = new Map<string, (from: number, to: number) => unknown>()
  #loop!: (from: number, to: number) => unknown
  #block!: Block

  constructor(
    private readonly space: Workspace,
    private readonly layout: StateLayout,
  ) {
    this.#cells = layout.cells.map((cell) => layOutCell(this.#records, cell))
    this.#strings = space.lease()
  }

  /** The states of each row's frame, for ranges of at most `rangeRows` rows. */
  results(block: Block, { start, end }: Frames, rangeRows: number): ResultReader {
    this.#use(block)
    const { stride } = this.#records
    const grows = start === block.partitionStart
    let longest = 0
    if (!grows) for (let row = 0; row < block.length; row++) longest = Math.max(longest, end[row] - start[row])
    this.#records.use(block.memory.allocate(Int32Array, (1 + rangeRows + longest) * stride))
    const running = 0
    const suffixOf = (row: number) => (1 + rangeRows + row - first) * stride

    let [first, middle, reached] = [0, -1, 0]
    const cut = (from: number, to: number) => {
      first = from
      middle = reached = grows || from >= reached ? from : to
      this.#step(CLEAR, running, 0)
      for (let row = middle - 1; row >= first; row--) {
        this.#step(CLEAR, suffixOf(row), 0)
        this.#step(ADD, suffixOf(row), row)
        if (row + 1 < middle) this.#step(MERGE, suffixOf(row), suffixOf(row + 1))
      }
    }
    const fill = (result: number, from: number, to: number) => {
      this.#step(CLEAR, result, 0)
      if (from >= to) return
      if (from < first || from > middle || to < reached) cut(from, to)
      while (reached < to) this.#step(ADD, running, reached++)
      if (from < middle) this.#step(MERGE, result, suffixOf(from))
      if (middle < to) this.#step(MERGE, result, running)
    }
    return (from, to, memory) => {
      if (from === 0 || this.#records.heap.length > this.space.budget) {
        this.release()
        middle = -1
      }
      const results = memory.allocate(Int32Array, to - from)
      for (let row = from, i = 0; row < to; row++, i++) {
        const isAsBefore = i > 0 && start[row] === start[row - 1] && end[row] === end[row - 1]
        results[i] = isAsBefore ? results[i - 1] : (1 + i) * stride
        if (!isAsBefore) fill(results[i], start[row], end[row])
      }
      return this.#read(results, memory)
    }
  }

  /** Frees the strings of all states. */
  release(): void {
    this.#strings.release()
    this.#records.newHeap(this.#strings)
  }

  #read(results: Int32Array, memory: Allocator): Vector[] {
    this.#carryOut()
    return this.#cells.map((cell) => cell.read(results, memory))
  }

  #step(action: number, record: number, source: number): void {
    const at = 3 * this.#pending++
    this.#steps[at] = action
    this.#steps[at + 1] = record
    this.#steps[at + 2] = source
    if (this.#pending === STEPS_AT_ONCE) this.#carryOut()
  }

  #carryOut(): void {
    this.#loop(0, this.#pending)
    this.#pending = 0
  }

  #use(block: Block): void {
    this.#block = block
    const shape = block.batch.columns.map(shapeOf).join(' ')
    this.#loop = this.#loops.get(shape) ?? this.#generate()
    this.#loops.set(shape, this.#loop)
  }

  #generate() {
    return Emitter.generate(this.space.timeZone, (g, from, to) => {
      const recordAt = this.#records.bind(g)
      g.forRange(from, to, (i) => {
        const [action, at, source] = [0, 1, 2].map((word) => g.constant(js`${g.bind(this.#steps)}[3 * ${i} + ${word}]`))
        const record = recordAt(at)
        const cells = this.#cells.map((cell) => cell.at(record))
        g.when(js`${action} === ${CLEAR}`, () => this.#cells.forEach((cell) => cell.clear(record)))
        g.when(js`${action} === ${ADD}`, () =>
          this.layout.emitAdd(
            g,
            cells,
            batchRow(g, this.#block.columns, () => this.#block.batch, source),
          ),
        )
        g.when(js`${action} === ${MERGE}`, () =>
          this.layout.emitMerge(
            g,
            cells,
            this.#cells.map((cell) => cell.at(recordAt(source)).load()),
          ),
        )
      })
      return to
    })
  }
}
