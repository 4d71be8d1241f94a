import { js } from '../../../codegen/index.js'
import { physicalOf } from '../../../types/index.js'
import { batchOf, countingFrom, rowsWithin } from '../../../vector/index.js'
import { emitExpr } from '../../loop/expression.js'
import type { RecordRef } from '../../loop/records.js'
import type { Row } from '../../loop/row.js'
import { Stage, type Consumer, type Loop, type Terminal, type Work } from '../../loop/stage.js'
import { byGroup, type Chunk } from '../../pipeline.js'
import type { Workspace } from '../../workspace.js'
import { forEachPartition } from '../partition.js'
import { GroupTable } from './group-table.js'
import type { StateLayout } from './states.js'

/**
 * Each worker groups its own rows in a table small enough to stay in the processor's cache, and writes the table out,
 * divided by hash, whenever it fills. Then each partition's partial states are merged. A partition that is too large
 * for memory fills its table in the same way, and is divided again.
 */

const PARTITION_BITS = 5
const LARGEST_PARTIAL_TABLE = 16 * 2 ** 20
/** Fewer groups than this on every worker are merged in one go. */
const CROWD = 4096
/** Past this depth, dividing again cannot help, since the hashes must be equal. */
const DEEPEST_LEVEL = 6
const LARGE_STATES = 1 << 20

/** Ends a loop by folding its rows into groups. At level 0 they are input rows, and below that partial states. */
export class Aggregator implements Terminal {
  readonly chunks: Chunk[] = []
  readonly #table: GroupTable
  readonly #budget: number

  constructor(
    private readonly space: Workspace,
    private readonly layout: StateLayout,
    private readonly level = 0,
    private readonly crowded?: Int32Array,
  ) {
    const keyTypes = layout.aggregation.keys.map(({ column }) => column.type)
    this.#table = new GroupTable(space, keyTypes, layout.cells)
    this.#budget = level === 0 ? Math.min(space.budget, LARGEST_PARTIAL_TABLE) : 2 * space.budget
  }

  emit(loop: Loop, row: Row) {
    const { g } = loop
    const { keys } = this.layout.aggregation
    const record = this.#table.emitLookUp(
      g,
      keys.map(({ column, expr }) => emitExpr(g, this.level === 0 ? expr : column, row)),
    )
    const cells = this.#table.cells.map((cell) => cell.at(record))
    if (this.level === 0) this.layout.emitAdd(g, cells, row)
    else this.layout.emitMerge(g, cells, this.layout.statesIn(row))
    this.#emitStringLimit(loop, record)
    return { reserve: (rows: number) => this.#reserve(rows) }
  }

  #emitStringLimit(loop: Loop, { heap }: RecordRef): void {
    if (!this.layout.columns.some(({ type }) => physicalOf(type) === 'bytes' || physicalOf(type) === 'nested')) return
    loop.g.when(js`${heap}.length > ${loop.g.bind(this.#budget / 2)}`, loop.endSoon)
  }

  #reserve(wanted: number): number {
    const table = this.#table
    const rows = rowsWithin(Math.max(this.#budget / 4, this.space.batchBytes), wanted, 1, table.recordBytes)
    if (this.crowded && table.groups > CROWD) this.crowded[0] = 1
    // Below level 0, dividing a table helps only if its size is due to its groups, and not to its spare room.
    const isLarge =
      table.groups > rows || (table.groups > 1 && table.stringBytes > Math.max(this.#budget / 2, LARGE_STATES))
    const canDivide = this.level === 0 ? table.groups > 0 : isLarge && this.level < DEEPEST_LEVEL
    if (canDivide && table.sizeWith(rows) > this.#budget) this.#writeOut(true)
    table.reserve(rows)
    return rows
  }

  #groupsAtOnce(): number {
    const { groups, recordBytes, stringBytes } = this.#table
    const { batchBytes, settings } = this.space
    return rowsWithin(batchBytes, 4 * settings.batchRows, groups, groups * recordBytes + stringBytes)
  }

  #writeOut(divided: boolean): void {
    const { space, level } = this
    const table = this.#table
    const step = this.#groupsAtOnce()
    if (divided && this.crowded) this.crowded[0] = 1
    space.withScratch((memory) =>
      forEachPartition(
        table.hashes(memory),
        { bits: divided ? PARTITION_BITS : 0, level },
        memory,
        (groups, partition) => {
          for (let from = 0; from < groups.length; from += step) {
            const some = groups.subarray(from, from + step)
            this.chunks.push(space.withScratch((scratch) => space.write(table.read(some, scratch), partition)))
          }
        },
      ),
    )
    table.clear()
  }

  /** Called on each worker once all of them have had their last row, so that they agree on whether to divide. */
  finish(): void {
    this.#writeOut(this.crowded?.[0] !== 0)
    this.#table.release()
  }

  /** Puts out the groups of a table that never filled. */
  *pushGroups(consumer: Consumer): Work {
    const table = this.#table
    const memory = this.space.lease()
    const step = this.#groupsAtOnce()
    for (let from = 0; from < table.groups; from += step, memory.release()) {
      yield* consumer.push(table.read(countingFrom(from, Math.min(step, table.groups - from), memory), memory))
    }
    table.release()
  }
}

/** Merges the partial states of whole groups, and puts out rows of `layout.columns`, one for each group. */
export class GroupMerger {
  readonly #aggregator: Aggregator
  readonly #stage: Stage
  #deeper: GroupMerger | undefined

  constructor(
    private readonly space: Workspace,
    private readonly layout: StateLayout,
    private readonly level = 1,
  ) {
    this.#aggregator = new Aggregator(space, layout, level)
    this.#stage = new Stage(space.timeZone, layout.columns, [], this.#aggregator, space.settings.batchRows)
  }

  *merge(chunks: readonly Chunk[], consumer: Consumer): Work {
    const { space, layout } = this
    if (chunks.length === 0 && layout.aggregation.keys.length === 0) {
      const nothing = layout.cells.map(({ kind }) =>
        kind === 'count' ? 0 : kind === 'buffer' ? new Uint8Array(0) : null,
      )
      return yield* consumer.push(
        batchOf(
          layout.cells.map(({ type }) => type),
          [nothing],
        ),
      )
    }
    const memory = space.lease()
    for (const chunk of chunks) {
      yield* this.#stage.push(space.consume(chunk, memory))
      memory.release()
    }
    if (this.#aggregator.chunks.length === 0) return yield* this.#aggregator.pushGroups(consumer)
    this.#aggregator.finish()
    this.#deeper ??= new GroupMerger(space, layout, this.level + 1)
    for (const partition of byGroup(this.#aggregator.chunks.splice(0)).values())
      yield* this.#deeper.merge(partition, consumer)
  }
}
