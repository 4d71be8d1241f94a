import type { WindowRows } from '../../../functions/index.js'
import type { Column, Expr } from '../../../spi/index.js'
import type { SqlValue } from '../../../values/index.js'
import { constantOf, valueAt, type Allocator, type Batch, type Lane, type Vector } from '../../../vector/index.js'

/** What a row begins. */
export const BEGINS = { nothing: 0, peers: 1, partition: 2 }

/** Whole partitions in order, with just the columns that the window's calls read. */
export class Block implements WindowRows {
  readonly length: number
  readonly partitionStart: Int32Array
  readonly partitionEnd: Int32Array
  readonly peerStart: Int32Array
  readonly peerEnd: Int32Array

  constructor(
    readonly columns: readonly Column[],
    readonly batch: Batch,
    marks: Lane,
    readonly memory: Allocator,
  ) {
    this.length = batch.length
    ;[this.partitionStart, this.partitionEnd] = extents(marks, BEGINS.partition, memory)
    ;[this.peerStart, this.peerEnd] = extents(marks, BEGINS.peers, memory)
  }

  /** Takes a column or a literal. */
  vector(expr: Expr): Vector {
    if (expr.kind === 'literal') return constantOf(expr.type, expr.value, this.length)
    return this.batch.columns[this.columns.findIndex(({ id }) => expr.kind === 'column' && id === expr.id)]
  }

  reader(expr: Expr): (row: number) => SqlValue {
    if (expr.kind === 'literal') return () => expr.value
    const vector = this.vector(expr)
    return (row) => valueAt(vector, expr.type, row)
  }

  /** For offsets and counts, where a number too large to be exact is as good as any other. */
  numberReader(expr: Expr): (row: number) => number | null {
    const read = this.reader(expr)
    return (row) => {
      const value = read(row)
      return value === null ? null : Number(value)
    }
  }
}

function extents(marks: Lane, level: number, memory: Allocator): [starts: Int32Array, ends: Int32Array] {
  const { length } = marks
  const [starts, ends] = [memory.allocate(Int32Array, length), memory.allocate(Int32Array, length)]
  for (let row = 0, start = 0; row < length; row++) starts[row] = start = marks[row] >= level ? row : start
  for (let row = length - 1, end = length; row >= 0; row--) {
    ends[row] = end
    if (marks[row] >= level) end = row
  }
  return [starts, ends]
}
