import * as c from '../../../codegen/index.js'
import { js } from '../../../codegen/index.js'
import { INTEGER } from '../../../types/index.js'
import { compareBytes } from '../../../values/index.js'
import * as v from '../../../vector/index.js'
import type { Batch, BytesVector, Lease } from '../../../vector/index.js'
import { selectColumns, type Selection } from '../../loop/output.js'
import { slotIn, slotOf } from '../../loop/row.js'
import type { Consumer, Work } from '../../loop/stage.js'
import { byGroup, type Chunk, type SortSink } from '../../pipeline.js'
import type { Workspace } from '../../workspace.js'
import { orderOfKeys } from './key-order.js'

/**
 * Each row carries its sort key as bytes, in a last column. A worker sorts as many rows as its budget holds and writes
 * them out as a run; one worker then merges the runs.
 */

const LARGEST_RUN = 32 * 2 ** 20
const MOST_RUNS_AT_ONCE = 32

export const keysOf = (batch: Batch) => batch.columns.at(-1) as BytesVector

export function keyAt(batch: Batch, row: number): Uint8Array {
  const { bytes, offsets } = keysOf(batch)
  return bytes.subarray(offsets[row], offsets[row + 1])
}

const compareKeys = (a: Uint8Array, b: Uint8Array) => compareBytes(a, 0, a.length, b, 0, b.length)

/** Puts out the first `limit` rows of the batches in order. */
function* pushSorted(space: Workspace, batches: readonly Batch[], limit: number, consumer: Consumer): Work {
  const [memory, scratch] = [space.lease(), space.lease()]
  const rows = batches.length === 1 ? batches[0] : v.concatBatches(batches, memory)
  const order = orderOfKeys(keysOf(rows), memory).subarray(0, limit)
  const step = v.rowsWithin(space.batchBytes, space.settings.batchRows, rows.length, v.flatSize(rows.columns))
  for (let from = 0; from < order.length; from += step, scratch.release()) {
    yield* consumer.push(v.takeBatch(rows, order.subarray(from, from + step), scratch))
  }
  memory.release()
}

/** Writes sorted batches to `chunks` as one run. */
function runWriter(space: Workspace, chunks: Chunk[], run: number): Consumer {
  return {
    *push(batch) {
      chunks.push(space.write(batch, run))
      yield
    },
  }
}

export class Sorter implements Consumer {
  /** Runs, numbered from 0 on this worker. */
  readonly chunks: Chunk[] = []
  #runs = 0
  #held: Chunk[] = []
  /** With a limit: no key above this can be among the first rows. Until one is known, it is above every key. */
  #threshold: Uint8Array = new Uint8Array([0xff])

  constructor(
    private readonly space: Workspace,
    private readonly sort: SortSink,
  ) {}

  readonly select: Selection = (loop, row, put) => {
    const { g } = loop
    const orderings = this.sort.keys.map((key) => ({ ...key, value: slotIn(row, key.column).load() }))
    const key = c.sortKey(g, orderings)
    const { partitionKeys } = this.sort
    const prefix =
      partitionKeys === undefined
        ? []
        : [c.narrowValue(INTEGER, c.sortKey(g, orderings.slice(0, partitionKeys)).end, 31)]
    const emit = () =>
      selectColumns(this.sort.columns)(loop, row, (slots) => put([...slots, ...[...prefix, key].map(slotOf)]))
    if (this.sort.limit === undefined) return emit()
    const threshold = g.read(() => this.#threshold)
    const order = g.call(compareBytes, key.bytes, key.start, key.end, threshold, c.ZERO, js`${threshold}.length`)
    g.when(js`${order} < 0`, emit)
  };

  *push(batch: Batch): Work {
    const { limit = Infinity } = this.sort
    const total = (part: 'rows' | 'flatSize') => this.#held.reduce((sum, chunk) => sum + chunk[part], 0)
    if (total('flatSize') + v.flatSize(batch.columns) > Math.min(this.space.budget, LARGEST_RUN)) yield* this.finish()
    this.#held.push(this.space.write(batch))
    if (total('rows') < 2 * limit) return
    const best: Chunk[] = []
    yield* this.#sortHeld(runWriter(this.space, best, 0))
    this.#held = best
  }

  *finish(): Work {
    if (this.#held.length > 0) yield* this.#sortHeld(runWriter(this.space, this.chunks, this.#runs++))
  }

  *#sortHeld(consumer: Consumer): Work {
    const { space } = this
    const { limit = Infinity } = this.sort
    const memory = space.lease()
    const batches = this.#held.splice(0).map((chunk) => space.consume(chunk, memory))
    let count = 0
    const push = (batch: Batch) => {
      if ((count += batch.length) === limit) this.#threshold = keyAt(batch, batch.length - 1).slice()
      return consumer.push(batch)
    }
    yield* pushSorted(space, batches, limit, { push })
    memory.release()
  }
}

/** Puts out the rows of all runs in order, with their keys. */
export function* mergeRuns(space: Workspace, chunks: readonly Chunk[], consumer: Consumer): Work {
  const runs = [...byGroup(chunks).values()]
  while (runs.length > MOST_RUNS_AT_ONCE) {
    const merged: Chunk[] = []
    yield* merge(space, runs.splice(0, MOST_RUNS_AT_ONCE), runWriter(space, merged, 0))
    runs.push(merged)
  }
  yield* merge(space, runs, consumer)
}

interface Cursor {
  readonly unread: Chunk[]
  readonly memory: Lease
  /** What is left of the chunk in hand. */
  batch: Batch
}

/**
 * No row that is still unread comes before the least of the last keys in hand. So each round takes every run's rows
 * up to that key, and sorts those together.
 */
function* merge(space: Workspace, runs: readonly Chunk[][], consumer: Consumer): Work {
  const hasRows = (cursor: Cursor) => {
    if (cursor.batch.length > 0) return true
    cursor.memory.release()
    const chunk = cursor.unread.pop()
    if (chunk) cursor.batch = space.consume(chunk, cursor.memory)
    return chunk !== undefined
  }
  let cursors = runs.map((run): Cursor => ({
    unread: run.toReversed(),
    memory: space.lease(),
    batch: { length: 0, columns: [] },
  }))
  while ((cursors = cursors.filter(hasRows)).length > 0) {
    const lastKeys = cursors.map(({ batch }) => keyAt(batch, batch.length - 1))
    const bound = lastKeys.reduce((least, key) => (compareKeys(key, least) < 0 ? key : least))
    const taken = cursors.flatMap((cursor) => {
      const { batch } = cursor
      const count = countUpTo(batch, bound)
      cursor.batch = v.sliceBatch(batch, count, batch.length)
      return count > 0 ? [v.sliceBatch(batch, 0, count)] : []
    })
    yield* taken.length === 1 ? consumer.push(taken[0]) : pushSorted(space, taken, Infinity, consumer)
  }
}

function countUpTo(batch: Batch, bound: Uint8Array): number {
  let [low, high] = [0, batch.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if (compareKeys(keyAt(batch, middle), bound) <= 0) low = middle + 1
    else high = middle
  }
  return low
}
