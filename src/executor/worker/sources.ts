import type { Column, ReaderModule, SplitReader } from '../../spi/index.js'
import { batchOf, constantOf, Packer, unpack, type Batch, type Vector } from '../../vector/index.js'
import { evaluate } from '../loop/evaluate.js'
import { outputTo } from '../loop/output.js'
import type { Consumer, Work } from '../loop/stage.js'
import { GroupMerger } from '../operators/aggregate/aggregator.js'
import { StateLayout } from '../operators/aggregate/states.js'
import { buildJoinTable, pushBuildRows } from '../operators/join/table.js'
import { mergeRuns, Sorter } from '../operators/sort/sorter.js'
import { WindowOperator } from '../operators/window/operator.js'
import type { Chunk, Morsel, Pipeline, Probe, ScanMorsel, Windowing } from '../pipeline.js'
import type { Workspace } from '../workspace.js'
import type { Products } from './messages.js'
import { loadModule } from './modules.js'
import { chainStages, endIn } from './stages.js'

/** One worker's part of a source. */
export interface OpenSource {
  /** Loads what the morsel needs, and returns the work of pushing its rows. */
  start(morsel: Morsel): Work | Promise<Work>
  close?(): void
}

export function openSource(
  space: Workspace,
  { source, columns }: Pipeline,
  next: Consumer,
  products: Products,
): OpenSource {
  switch (source.kind) {
    case 'scan':
      return new ScanSource(space, next, products)
    case 'values': {
      const types = columns.map(({ type }) => type)
      return {
        start: () =>
          next.push(
            batchOf(
              types,
              source.rows.map((row) => row.map((expr) => evaluate(expr, space.timeZone))),
            ),
          ),
      }
    }
    case 'chunks':
      return { start: ({ chunks = [] }) => pushChunks(space, chunks, next, source.keep) }
    case 'window':
      return windowSource(space, source.windowing, next)
    case 'groups': {
      const merger = new GroupMerger(space, new StateLayout(source.aggregation))
      return { start: ({ chunks = [] }) => merger.merge(chunks, next) }
    }
    case 'runs':
      return { start: ({ chunks = [] }) => mergeRuns(space, chunks, next) }
    case 'buildRows':
      return { start: () => pushBuildRows(space, source.probe, next) }
    case 'partitionedJoin':
      return {
        *start({ chunks = [], buildChunks = [] }) {
          const { join, probeColumns, build } = source
          const probe: Probe = { kind: 'probe', join, table: { ...buildJoinTable(space, join, buildChunks), ...build } }
          yield* pushChunks(space, chunks, chainStages(space, probeColumns, [probe], endIn(space, next, columns)))
          yield* pushBuildRows(space, probe, { push: (rows) => next.push(padded(rows, join.buildColumns, columns)) })
          for (const block of probe.table.blocks) space.arena.free(block)
        },
      }
  }
}

function windowSource(space: Workspace, windowing: Windowing, next: Consumer): OpenSource {
  const { sort } = windowing
  const window = new WindowOperator(space, windowing, next)
  const sorter = new Sorter(space, sort)
  const terminal = () => outputTo(sorter, sorter.select, space.lease(), true)
  const toSorter = chainStages(space, sort.columns, [], { reads: sort.columns, terminal })
  return {
    *start({ chunks = [] }) {
      if (sort.partitionKeys !== 0) {
        yield* pushChunks(space, chunks, toSorter)
        yield* sorter.finish()
        chunks = sorter.chunks.splice(0)
      }
      yield* mergeRuns(space, chunks, window)
      yield* window.finish()
    },
  }
}

/** The bytes of every array in some vectors. */
function byteSizeOf(part: unknown): number {
  if (ArrayBuffer.isView(part)) return part.byteLength
  return typeof part === 'object' && part
    ? Object.values(part).reduce((sum: number, inner) => sum + byteSizeOf(inner), 0)
    : 0
}

/** A batch of `wanted` columns, in which those that `batch` lacks are NULL. */
function padded(batch: Batch, present: readonly Column[], wanted: readonly Column[]): Batch {
  const column = ({ id, type }: Column) =>
    batch.columns[present.findIndex((other) => other.id === id)] ?? constantOf(type, null, batch.length)
  return { length: batch.length, columns: wanted.map(column) }
}

function* pushChunks(space: Workspace, chunks: readonly Chunk[], next: Consumer, keep = false): Work {
  const memory = space.lease()
  for (const chunk of chunks) {
    yield* next.push(keep ? space.peek(chunk, memory) : space.consume(chunk, memory))
    memory.release()
  }
}

class ScanSource implements OpenSource {
  #reader: SplitReader | undefined

  constructor(
    private readonly space: Workspace,
    private readonly next: Consumer,
    private readonly products: Products,
  ) {}

  async start({ scan }: Morsel): Promise<Work> {
    if (!scan) throw new TypeError('A scan was given the morsel of another source')
    if (scan.open) {
      this.close()
      this.#reader = (await loadModule<ReaderModule>(scan.open.module)).openReader(scan.open.loaded)
    }
    return this.#push(scan)
  }

  *#push({ part, cached, wanted }: ScanMorsel): Work {
    const { arena } = this.space
    const memory = this.space.lease()
    const missing = [...cached.keys()].filter((column) => cached[column] === undefined)
    const read = missing.length > 0 || cached.length === 0 ? this.#reader?.read(part, missing, memory) : undefined
    const columns = cached.map((address, column) =>
      address === undefined
        ? read!.columns[missing.indexOf(column)]
        : unpack(arena.view(Uint8Array, address, 0)).columns[0],
    )
    for (const column of wanted) this.#offerToCache(column, columns[column])
    const { length } = read ?? columns[0]
    this.products.scannedRows += length
    this.products.scannedBytes += byteSizeOf(columns)
    yield* this.next.push({ length, columns })
    memory.release()
  }

  #offerToCache(column: number, vector: Vector): void {
    const { arena, owner } = this.space
    this.space.withScratch((scratch) => {
      const packer = new Packer({ length: vector.length, columns: [vector] }, scratch)
      const address = arena.allocateIfPossible(packer.size, owner)
      if (address === undefined) return
      packer.writeTo(arena.view(Uint8Array, address, packer.size))
      this.products.decoded.push({ column, address })
    })
  }

  close(): void {
    this.#reader?.close()
    this.#reader = undefined
  }
}
