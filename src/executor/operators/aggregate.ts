import * as c from '../../codegen/index.js'
import { js, type Value } from '../../codegen/index.js'
import { aggregateImplementation, type Accumulator, type CellSpec } from '../../functions/index.js'
import type { Column, Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { batchOf, type Allocator } from '../../vector/index.js'
import { emitExpr, emitWhere, isVolatile } from '../loop/expression.js'
import { extend, slotIn, slotOf, type Row } from '../loop/row.js'
import type { RecordRef } from '../loop/records.js'
import { Stage, type Loop, type Operator, type Terminal, type Work, type Consumer } from '../loop/stage.js'
import { byGroup, type Aggregation, type Chunk } from '../pipeline.js'
import type { Workspace } from '../workspace.js'
import { GroupTable } from './group-table.js'
import { forEachPartition } from './partition.js'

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
const CHUNK_ROWS = 1 << 16

interface Part {
  readonly accumulator: Accumulator
  readonly args: readonly Expr[]
  readonly filter?: Expr
  /** Where its cells are among all the cells. */
  readonly cells: readonly number[]
}

/** The accumulators that an aggregation needs, each once, and the columns in which their states travel. */
export class StateLayout {
  readonly parts: Part[] = []
  readonly cells: CellSpec[] = []
  /** The keys, then the cells. */
  readonly columns: readonly Column[]
  readonly #partsOfCall: readonly (readonly Part[])[]

  constructor(readonly aggregation: Aggregation) {
    const known = new Map<string, Part>()
    this.#partsOfCall = aggregation.calls.map(({ name, args, filter }, call) => {
      const types = args.map((arg) => arg.type)
      const inputs = filter ? [...args, filter] : args
      const identity = inputs.some(isVolatile) ? call : JSON.stringify([args, filter], spellOutNumbers)
      return aggregateImplementation(name, types).accumulators.map((accumulator) => {
        const key = `${accumulator.name} ${identity}`
        let part = known.get(key)
        if (!part) {
          part = { accumulator, args, filter, cells: accumulator.cells(types).map((cell) => this.cells.push(cell) - 1) }
          known.set(key, part)
          this.parts.push(part)
        }
        return part
      })
    })
    // Fractional ids cannot collide with those of the plan.
    const states = this.cells.map(({ type }, i): Column => ({ kind: 'column', type, id: i + 0.5, name: 'state' }))
    this.columns = [...aggregation.keys.map(({ column }) => column), ...states]
  }

  statesOf(part: Part, row: Row): Value[] {
    return part.cells.map((cell) => slotIn(row, this.columns[this.aggregation.keys.length + cell]).load())
  }

  /** Turns a row of merged states into the aggregation's output. */
  readonly finish: Operator = ({ g }, row, next) => {
    const { calls } = this.aggregation
    const result = ({ type: returns }: Column, i: number) => {
      const args = calls[i].args.map((arg) => arg.type)
      const states = this.#partsOfCall[i].flatMap((part) => this.statesOf(part, row))
      const value = aggregateImplementation(calls[i].name, args).finish(g, states, { args, returns, literals: [] })
      return slotOf({ ...value, type: returns })
    }
    next(
      extend(
        row,
        calls.map(({ column }) => column),
        result,
      ),
    )
  }
}

/** JSON has no bigint, and takes NaN, the infinities and -0 for other things. */
const spellOutNumbers = (_: string, value: unknown) =>
  typeof value === 'bigint' || typeof value === 'number' ? `${Object.is(value, -0) ? '-0' : value}` : value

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
    for (const part of this.layout.parts) {
      const cells = part.cells.map((cell) => this.#table.cells[cell].at(record))
      if (this.level > 0) {
        part.accumulator.merge(g, cells, this.layout.statesOf(part, row))
        continue
      }
      const add = () => {
        const args = g.remember(part.args, () => part.args.map((arg) => emitExpr(g, arg, row)))
        g.when(c.not(c.or(...args.map((arg) => arg.isNull))), () => part.accumulator.add(g, cells, args.map(c.notNull)))
      }
      if (part.filter) emitWhere(g, part.filter, row, add)
      else add()
    }
    this.#emitStringLimit(loop, record)
    return { reserve: (rows: number) => this.#reserve(rows) }
  }

  #emitStringLimit(loop: Loop, { heap }: RecordRef): void {
    if (!this.layout.columns.some(({ type }) => physicalOf(type) === 'bytes' || physicalOf(type) === 'nested')) return
    loop.g.when(js`${heap}.length > ${loop.g.bind(this.#budget)}`, loop.endSoon)
  }

  #reserve(rows: number): void {
    const table = this.#table
    if (this.crowded && table.groups > CROWD) this.crowded[0] = 1
    // Below level 0, a table with few groups is kept whatever its size: dividing it would make no progress.
    const canDivide = this.level === 0 ? table.groups > 0 : table.groups > rows && this.level < DEEPEST_LEVEL
    if (canDivide && table.sizeWith(rows) > this.#budget) this.#writeOut(true)
    table.reserve(rows)
  }

  #writeOut(divided: boolean): void {
    const { space, level } = this
    const table = this.#table
    if (divided && this.crowded) this.crowded[0] = 1
    space.withScratch((memory) =>
      forEachPartition(
        table.hashes(memory),
        { bits: divided ? PARTITION_BITS : 0, level },
        memory,
        (groups, partition) => {
          for (let from = 0; from < groups.length; from += CHUNK_ROWS) {
            const some = groups.subarray(from, from + CHUNK_ROWS)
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
    const step = 4 * this.space.settings.batchRows
    for (let from = 0; from < table.groups; from += step, memory.release()) {
      yield* consumer.push(table.read(countingFrom(from, Math.min(step, table.groups - from), memory), memory))
    }
    table.release()
  }
}

function countingFrom(first: number, length: number, memory: Allocator): Int32Array {
  const numbers = memory.allocate(Int32Array, length)
  for (let i = 0; i < length; i++) numbers[i] = first + i
  return numbers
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
    this.#stage = new Stage(layout.columns, [], this.#aggregator, space.settings.batchRows)
  }

  *merge(chunks: readonly Chunk[], consumer: Consumer): Work {
    const { space, layout } = this
    if (chunks.length === 0 && layout.aggregation.keys.length === 0) {
      const nothing = layout.cells.map(({ kind }) => (kind === 'count' ? 0 : null))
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
