import type { SplitReader } from '../../../src/spi/index.js'
import { constantOf, isNullAt, type Allocator, type Batch, type Vector } from '../../../src/vector/index.js'
import { blame, damaged } from '../fault.js'
import type { FileColumn } from '../format.js'
import { openRanges, type ByteSource, type LoadedRanges } from '../ranges.js'
import type { Field, GroupField, LeafField } from './fields.js'
import type { Chunk } from './footer.js'
import { LeafReader, levels } from './leaf-reader.js'

export interface BoundColumn extends FileColumn {
  readonly field: Field
}

/** What a split gives a worker. */
export interface LoadedRowGroup {
  readonly url: string
  readonly rows: number
  readonly rowsPerPart: number
  /** By their places in the scan. */
  readonly columns: ReadonlyMap<number, BoundColumn>
  /** By their places in the row group. */
  readonly chunks: ReadonlyMap<number, Chunk>
  readonly ranges: LoadedRanges
}

export class RowGroupReader implements SplitReader {
  private readonly source: ByteSource
  private readonly leaves = new Map<LeafField, LeafReader>()

  constructor(private readonly group: LoadedRowGroup) {
    this.source = openRanges(group.ranges)
  }

  read(part: number, columns: readonly number[], memory: Allocator): Batch {
    const { url, rows, rowsPerPart } = this.group
    const start = part * rowsPerPart
    const length = Math.min(rowsPerPart, rows - start)
    const readColumn = ({ name, type, constant, field }: BoundColumn) => {
      if (field.kind === 'missing') return constantOf(type, constant ? constant.value : null, length)
      try {
        return this.readField(field, start, length, memory)
      } catch (error) {
        // A part may be asked for again after memory ran out, and must not find a cursor stopped halfway.
        this.leaves.clear()
        throw blame(error, url, name)
      }
    }
    return { length, columns: columns.map((column) => readColumn(this.group.columns.get(column)!)) }
  }

  close(): void {
    this.leaves.clear()
    this.source.close()
  }

  private readField(field: LeafField | GroupField, start: number, rows: number, memory: Allocator): Vector {
    if (field.kind === 'leaf') return this.leafReader(field, start).read(start, rows, memory)
    const found = field.children.map((child) =>
      child.kind === 'missing' ? undefined : this.readField(child, start, rows, memory),
    )
    // The leaf that was read last lies below this field, and any such leaf tells its shape.
    const { length, nulls } = levels.rowsOf(field.position, memory)
    const offsets = field.kind === 'list' ? levels.offsetsOf(field.position, length, memory) : undefined
    const childLength = offsets ? offsets[length] : length
    const children = found.map((child, i) => child ?? constantOf(field.children[i].type, null, childLength))
    if (children.some((child) => child.length !== childLength)) throw damaged('nested fields differ in length')
    if (field.type.kind === 'map' && hasNull(children[0])) throw damaged('a map has a NULL key')
    return offsets ? { kind: 'list', length, nulls, offsets, children } : { kind: 'struct', length, nulls, children }
  }

  private leafReader(field: LeafField, start: number): LeafReader {
    const open = this.leaves.get(field)
    if (open && open.row <= start) return open
    const reader = new LeafReader(this.source, field, this.group.chunks.get(field.chunk)!, this.group.rows)
    this.leaves.set(field, reader)
    return reader
  }
}

function hasNull(vector: Vector): boolean {
  return vector.kind === 'constant' ? vector.length > 0 && isNullAt(vector, 0) : vector.nulls !== undefined
}
