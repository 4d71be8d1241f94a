import { columnsIn, type EncoderModule, type RowEncoder } from '../../spi/index.js'
import { sliceBatch } from '../../vector/index.js'
import { outputTo, type Selection } from '../loop/output.js'
import type { Consumer, Work } from '../loop/stage.js'
import { Aggregator } from '../operators/aggregate/aggregator.js'
import { StateLayout } from '../operators/aggregate/states.js'
import { selectWithHash, writePartitions } from '../operators/partition.js'
import { Sorter } from '../operators/sort/sorter.js'
import { aggregationInputs, type Chunk, type Sink } from '../pipeline.js'
import type { Workspace } from '../workspace.js'
import type { Products } from './messages.js'
import { loadModule } from './modules.js'
import { endIn, type Ending } from './stages.js'

/** One worker's part of a sink. */
export interface OpenSink extends Ending {
  /** What it has written. Whoever takes these empties the list. */
  readonly chunks: Chunk[]
  finish?(): Work | void
  close?(): void
}

export async function openSink(space: Workspace, sink: Sink, products: Products): Promise<OpenSink> {
  const selecting =
    (consumer: Consumer, select: Selection, selectsAll: boolean): Ending['terminal'] =>
    (keepsEveryRow) =>
      outputTo(consumer, select, space.lease(), keepsEveryRow && selectsAll)
  switch (sink.kind) {
    case 'store': {
      const { columns, partitioning } = sink
      const chunks: Chunk[] = []
      const writer: Consumer = {
        *push(batch) {
          if (partitioning) writePartitions(space, batch, partitioning.bits, chunks)
          else chunks.push(space.write(batch))
          yield
        },
      }
      if (!partitioning) return { ...endIn(space, writer, columns), chunks }
      const reads = columnsIn([...columns, ...partitioning.keys.map(({ expr }) => expr)])
      return { reads, terminal: selecting(writer, selectWithHash(columns, partitioning), true), chunks }
    }
    case 'aggregate': {
      const aggregator = new Aggregator(space, new StateLayout(sink.aggregation), 0, sink.crowded)
      const reads = columnsIn(aggregationInputs(sink.aggregation))
      return { reads, terminal: () => aggregator, chunks: aggregator.chunks, finish: () => aggregator.finish() }
    }
    case 'sort': {
      const sorter = new Sorter(space, sink)
      const reads = columnsIn([...sink.columns, ...sink.keys.map(({ column }) => column)])
      const terminal = selecting(sorter, sorter.select, sink.limit === undefined)
      return { reads, terminal, chunks: sorter.chunks, finish: () => sorter.finish() }
    }
    case 'result': {
      const { createEncoder } = await loadModule<EncoderModule>(sink.encoding.module)
      const types = sink.columns.map(({ type }) => type)
      const memory = space.lease()
      const encoder = createEncoder(types, sink.encoding.options, memory)
      const finish = () => {
        if (encoder.finish) products.pages.push({ rows: 0, bytes: encoder.finish() })
        memory.release()
      }
      return {
        ...endIn(space, pageWriter(encoder, products), sink.columns),
        chunks: [],
        finish,
        close: () => encoder.close?.(),
      }
    }
  }
}

export const PAGE_BYTES = 1 << 18

/** Encodes as many rows at a time as made a page of the right size last time. */
function pageWriter(encoder: RowEncoder, products: Products): Consumer {
  let rowsPerPage = 128
  return {
    *push(batch) {
      for (let from = 0; from < batch.length;) {
        const rows = Math.min(rowsPerPage, batch.length - from)
        const bytes = encoder.encode(sliceBatch(batch, from, (from += rows)))
        products.pages.push({ rows, bytes })
        rowsPerPage = Math.min(8 * rowsPerPage, Math.ceil((rows * PAGE_BYTES) / (bytes.length + 1)))
        yield
      }
    },
  }
}
