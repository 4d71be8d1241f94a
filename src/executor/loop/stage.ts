import * as c from '../../codegen/index.js'
import { Emitter, js, type Code } from '../../codegen/index.js'
import type { Column } from '../../spi/index.js'
import type { Batch } from '../../vector/index.js'
import { batchRow, type Row } from './row.js'

/** Work that stops at each `yield`, where the worker may turn to another query, wait for a client, or give up. */
export type Work = Generator<void, void>

export interface Consumer {
  /** The batch lasts only until this is done. */
  push(batch: Batch): Work
}

/** The loop being generated, as the code inside it sees it. */
export interface Loop {
  readonly g: Emitter
  /** The row of the input batch. */
  readonly index: Code<number>
  /** Emits what ends this run of the loop once the row in hand has been dealt with. */
  endSoon(): void
  /**
   * For the one operator in a loop that may multiply rows: emits what takes one unit of this run's room. If there is
   * none, `save` keeps the operator's place and the run ends, to start again at the same input row.
   */
  takeRoom(save: () => void): void
  /** Emits what counts a step of work that puts out no row, so that long searches also come up for air. */
  countWork(): void
}

/** Emits what happens to a row, and calls `next` once for the code that receives what comes of it. */
export type Operator = (loop: Loop, row: Row, next: (row: Row) => void) => void

/** Operators that suit one batch. Two choices with the same key must generate the same loop. */
export type Prelude = (batch: Batch) => { readonly key: string; readonly operators: readonly Operator[] }

/** Where a loop's rows end up. */
export interface Terminal {
  /** Emits what takes one row. It runs once for each variant of the loop, and returns what serves that variant. */
  emit(loop: Loop, row: Row): Outlet
}

export interface Outlet {
  /** Makes room for up to that many rows, so that the loop itself need not, and says for how many. */
  reserve(rows: number): number
  /** Follows each run of the loop, which has then read the input batch up to `end`. */
  drain?(end: number, isLast: boolean): Work
}

interface Variant {
  readonly run: (from: number, to: number) => number
  readonly outlet: Outlet
}

const WORK_PER_RUN = 1 << 20

/** One fused loop: operators and a terminal, generated afresh for each shape of batch that arrives. */
export class Stage implements Consumer {
  readonly #variants = new Map<string, Variant>()
  #batch!: Batch
  #room = 0

  constructor(
    private readonly timeZone: string,
    private readonly columns: readonly Column[],
    private readonly operators: readonly Operator[],
    private readonly terminal: Terminal,
    private readonly rowsPerRun: number,
    private readonly prelude?: Prelude,
  ) {}

  *push(batch: Batch): Work {
    if (batch.length === 0) return
    this.#batch = batch
    const { run, outlet } = this.#variantFor(batch)
    for (let from = 0; from < batch.length;) {
      this.#room = outlet.reserve(this.rowsPerRun)
      from = run(from, Math.min(batch.length, from + this.#room))
      if (outlet.drain) yield* outlet.drain(from, from === batch.length)
      yield
    }
  }

  #variantFor(batch: Batch): Variant {
    const prelude = this.prelude?.(batch)
    const key = `${batch.columns.map(c.shapeOf).join(' ')} ${prelude?.key}`
    let variant = this.#variants.get(key)
    if (!variant)
      this.#variants.set(key, (variant = this.#generate([...(prelude?.operators ?? []), ...this.operators])))
    return variant
  }

  #generate(operators: readonly Operator[]): Variant {
    // Stays so if an operator passes no row on.
    let outlet: Outlet = { reserve: (rows) => rows }
    const run = Emitter.generate(this.timeZone, (g, from, to) => {
      const cursor = g.variable(js`${from} | 0`)
      const end = g.variable(js`${to} | 0`)
      const room = g.variable(g.readInt(() => this.#room))
      const work = g.variable(js`${WORK_PER_RUN}`)
      g.loop((exit) => {
        g.when(js`${cursor} >= ${end}`, exit)
        const index = g.constant(cursor)
        g.set(cursor, js`${cursor} + 1 | 0`)
        const loop: Loop = {
          g,
          index,
          endSoon() {
            g.set(end, c.ZERO)
            g.set(room, c.ZERO)
          },
          takeRoom(save) {
            g.when(js`${room} <= 0`, () => {
              save()
              g.return(index)
            })
            g.set(room, js`${room} - 1 | 0`)
          },
          countWork: () => g.when(js`(${work} = ${work} - 1 | 0) < 0`, () => g.set(end, c.ZERO)),
        }
        const emitFrom = (i: number, row: Row): void => {
          if (i < operators.length) operators[i](loop, row, (next) => emitFrom(i + 1, next))
          else outlet = this.terminal.emit(loop, row)
        }
        emitFrom(
          0,
          batchRow(g, this.columns, () => this.#batch, index),
        )
      })
      return cursor
    })
    return { run, outlet }
  }
}
