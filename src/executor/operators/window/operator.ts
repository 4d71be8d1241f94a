import { columnsIn, type Column } from '../../../spi/index.js'
import { equalBytes } from '../../../values/index.js'
import {
  concatBatches,
  flatten,
  sliceBatch,
  type Allocator,
  type Batch,
  type NarrowVector,
} from '../../../vector/index.js'
import type { Consumer, Work } from '../../loop/stage.js'
import { inputsOfCall, inputsOfFrame, type Chunk, type Windowing } from '../../pipeline.js'
import type { Workspace } from '../../workspace.js'
import { StateLayout } from '../aggregate/states.js'
import { keyAt, keysOf } from '../sort/sorter.js'
import { FrameAggregator } from './aggregates.js'
import { BEGINS, Block } from './block.js'
import { framesOf } from './frames.js'
import { functionResults } from './functions.js'

/**
 * Takes sorted rows, and holds them until their partitions are whole. Only the columns that the calls read then have
 * to be in memory together: the rest wait as chunks, which may be on disk.
 */
export class WindowOperator implements Consumer {
  readonly #inputs: readonly Column[]
  readonly #aggregators: readonly FrameAggregator[]
  readonly #held: { inputs: Chunk; payload: Chunk }[] = []
  #heldRows = 0
  #lastKey: Uint8Array | undefined

  constructor(
    private readonly space: Workspace,
    private readonly windowing: Windowing,
    private readonly next: Consumer,
  ) {
    const { functions, aggregates } = windowing
    const calls = [...functions, ...aggregates.flatMap(({ aggregation }) => aggregation.calls)]
    this.#inputs = columnsIn([
      ...calls.flatMap(inputsOfCall),
      ...[...functions, ...aggregates].flatMap(({ frame }) => inputsOfFrame(frame)),
    ])
    this.#aggregators = aggregates.map(({ aggregation }) => new FrameAggregator(space, new StateLayout(aggregation)))
  }

  *push(sorted: Batch): Work {
    const memory = this.space.lease()
    const marks = this.#mark(sorted, memory)
    const batch = { length: sorted.length, columns: [...sorted.columns, marks] }
    const lastStart = marks.values.lastIndexOf(BEGINS.partition)
    const whole = lastStart >= 0 && this.#heldRows + lastStart >= this.space.settings.batchRows ? lastStart : -1
    if (whole > 0) this.#hold(sliceBatch(batch, 0, whole))
    if (whole >= 0) yield* this.#putOut()
    this.#hold(sliceBatch(batch, Math.max(whole, 0), batch.length))
    memory.release()
  }

  *finish(): Work {
    yield* this.#putOut()
    this.#lastKey = undefined
  }

  /** What each row begins, by comparing its sort key with the one before. */
  #mark(sorted: Batch, memory: Allocator): NarrowVector {
    const { length } = sorted
    const { bytes, offsets } = keysOf(sorted)
    const prefixes = (flatten(sorted.columns.at(-2)!, memory) as NarrowVector).values
    const values = memory.allocate(Int8Array, length)
    const markAfter = (row: number, before: Uint8Array, start: number, end: number) => {
      if (equalBytes(bytes, offsets[row], offsets[row + 1], before, start, end)) return BEGINS.nothing
      const prefixEnd = Math.min(end, start + prefixes[row])
      return equalBytes(bytes, offsets[row], offsets[row] + prefixes[row], before, start, prefixEnd)
        ? BEGINS.peers
        : BEGINS.partition
    }
    values[0] = this.#lastKey ? markAfter(0, this.#lastKey, 0, this.#lastKey.length) : BEGINS.partition
    for (let row = 1; row < length; row++) values[row] = markAfter(row, bytes, offsets[row - 1], offsets[row])
    this.#lastKey = keyAt(sorted, length - 1).slice()
    return { kind: 'narrow', length, nulls: undefined, values, bits: 7 }
  }

  /** Takes the sorted columns, with the marks last. */
  #hold({ length, columns }: Batch): void {
    const { sort, payload } = this.windowing
    const pick = (wanted: readonly Column[]) =>
      wanted.map(({ id }) => columns[sort.columns.findIndex((column) => column.id === id)])
    this.#held.push({
      inputs: this.space.write({ length, columns: [...pick(this.#inputs), columns[columns.length - 1]] }),
      payload: this.space.write({ length, columns: pick(payload) }),
    })
    this.#heldRows += length
  }

  *#putOut(): Work {
    const { space } = this
    const { sort, functions, aggregates } = this.windowing
    const held = this.#held.splice(0)
    if (held.length === 0) return
    this.#heldRows = 0
    const [memory, scratch] = [space.lease(), space.lease()]
    const inputs = concatBatches(
      held.map((chunks) => space.consume(chunks.inputs, scratch)),
      memory,
    )
    scratch.release()
    const block = new Block(this.#inputs, inputs, (inputs.columns.at(-1) as NarrowVector).values, memory)
    const order = sort.keys.at(sort.partitionKeys ?? 0)
    const rangeRows = held.reduce((most, { payload }) => Math.max(most, payload.rows), 0)
    const readers = [
      ...functions.map((call) => functionResults(block, call, order)),
      ...aggregates.map(({ frame }, i) =>
        this.#aggregators[i].results(block, framesOf(block, frame, order), rangeRows),
      ),
    ]
    let from = 0
    for (const { payload } of held) {
      const { length, columns } = space.consume(payload, scratch)
      const results = readers.flatMap((read) => read(from, from + length, scratch))
      yield* this.next.push({ length, columns: [...columns, ...results] })
      scratch.release()
      from += length
    }
    for (const aggregator of this.#aggregators) aggregator.release()
    memory.release()
  }
}
