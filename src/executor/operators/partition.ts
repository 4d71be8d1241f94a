import * as c from '../../codegen/index.js'
import { js } from '../../codegen/index.js'
import type { Column } from '../../spi/index.js'
import { INTEGER } from '../../types/index.js'
import { takeBatch, type Allocator, type Batch, type NarrowVector } from '../../vector/index.js'
import { emitExpr } from '../loop/expression.js'
import { selectColumns, type Selection } from '../loop/output.js'
import { slotOf } from '../loop/row.js'
import type { Chunk, Partitioning } from '../pipeline.js'
import type { Workspace } from '../workspace.js'

/**
 * Sorts items into `2 ** bits` partitions by their hashes, and calls `write` with the numbers of each one's items.
 * Each `level` divides differently, and none as a hash table does, so a partition can be divided or hashed again.
 */
export function forEachPartition(
  hashes: Int32Array,
  { bits, level }: { bits: number; level: number },
  memory: Allocator,
  write: (items: Int32Array, partition: number) => void,
): void {
  const partitions = memory.allocate(Int32Array, hashes.length)
  const ends = new Int32Array((1 << bits) + 1)
  assign(hashes, Math.imul(level + 1, 0x632be5ab), bits, partitions, ends)
  for (let partition = 1; partition < ends.length; partition++) ends[partition] += ends[partition - 1]
  const items = memory.allocate(Int32Array, hashes.length)
  distribute(partitions, ends, items)
  for (let partition = 0, start = 0; start < hashes.length; start = ends[partition++]) {
    if (ends[partition] > start) write(items.subarray(start, ends[partition]), partition)
  }
}

// Long loops stand alone: V8 compiles a running loop with the code after it, and falls back there if that has not run.

function assign(hashes: Int32Array, salt: number, bits: number, partitions: Int32Array, counts: Int32Array): void {
  for (let i = 0; i < hashes.length; i++) {
    const partition = (Math.imul(c.scatter(hashes[i] ^ salt), 0x2c1b3c6d) >>> 1) >>> (31 - bits)
    partitions[i] = partition
    counts[partition + 1]++
  }
}

function distribute(partitions: Int32Array, ends: Int32Array, items: Int32Array): void {
  for (let i = 0; i < partitions.length; i++) items[ends[partitions[i]]++] = i
}

/** The columns, and after them the hash of the keys. */
export function selectWithHash(columns: readonly Column[], { keys, sawNull }: Partitioning): Selection {
  return (loop, row, put) => {
    const { g } = loop
    const values = keys.map(({ expr }) => c.scalarKey(g, emitExpr(g, expr, row)))
    const hash = g.variable(c.hashKeys(g, values))
    g.when(c.or(...values.map((value, i) => (keys[i].nullMatchesNothing ? value.isNull : undefined))), () => {
      g.set(js`${g.bind(sawNull)}[0]`, js`1`)
      g.set(hash, loop.index)
    })
    selectColumns(columns)(loop, row, (slots) => put([...slots, slotOf(c.narrowValue(INTEGER, hash, 31))]))
  }
}

/** Takes a batch of `selectWithHash`. */
export function writePartitions(space: Workspace, batch: Batch, bits: number, chunks: Chunk[]): void {
  const hashes = (batch.columns.at(-1) as NarrowVector).values as Int32Array
  const data = { length: batch.length, columns: batch.columns.slice(0, -1) }
  space.withScratch((memory) =>
    forEachPartition(hashes, { bits, level: 0 }, memory, (rows, partition) =>
      chunks.push(space.withScratch((scratch) => space.write(takeBatch(data, rows, scratch), partition))),
    ),
  )
}
