import { ByteWriter } from 'hyparquet-writer'
import { writeMetadata } from 'hyparquet-writer/src/metadata.js'
import { encodeText } from '../../../../src/values/index.js'
import type { Vector } from '../../../../src/vector/index.js'
import { BOUND_BYTES } from './bounds.js'
import { writeChunk } from './chunk.js'
import type { RowGroup } from './metadata.js'
import type { FileSchema } from './schema.js'
import { LeafBuffer, shred } from './shred.js'

const MAGIC = encodeText('PAR1')
/** Java readers ignore the statistics of strings unless they can parse this. */
const CREATED_BY = 'lakewire version 1.0.0 (build parquet)'

/**
 * Makes one Parquet file out of vectors: `shred` gathers each leaf's levels and `plain-values`, and `chunk` turns
 * those into pages. The library writes the Thrift and the run lengths; its own way in takes an object for each value.
 */
export class ParquetWriter {
  private readonly rowGroups: RowGroup[] = []
  private buffers: readonly LeafBuffer[]
  private bufferedRows = 0
  writtenBytes = 0

  constructor(
    private readonly schema: FileSchema,
    private readonly output: (bytes: Uint8Array) => void,
  ) {
    this.buffers = this.emptyBuffers()
  }

  get bufferedBytes(): number {
    return this.buffers.reduce((sum, buffer) => sum + buffer.size, 0)
  }

  /** How many column chunks it holds the description of, counting those under way. */
  get chunks(): number {
    return (this.rowGroups.length + 1) * this.schema.leaves.length
  }

  append(columns: readonly Vector[], rows: Int32Array): void {
    this.schema.columns.forEach((column, i) => shred(column, columns[i], rows, this.buffers))
    this.bufferedRows += rows.length
  }

  /** Writes what is buffered as a row group. */
  flush(): void {
    this.emit((file) => this.writeRowGroup(file))
  }

  finish(): void {
    this.emit((file) => {
      this.writeRowGroup(file)
      const metadata = {
        version: 1,
        created_by: CREATED_BY,
        schema: [...this.schema.elements],
        num_rows: this.rowGroups.reduce((sum, group) => sum + group.num_rows, 0n),
        row_groups: this.rowGroups,
        metadata_length: 0,
      }
      writeMetadata(file, metadata, BOUND_BYTES)
      file.appendBytes(MAGIC)
    })
  }

  private writeRowGroup(file: ByteWriter): void {
    if (this.bufferedRows === 0) return
    const start = file.offset
    const chunks = this.buffers.map((buffer) => writeChunk(file, buffer))
    this.rowGroups.push({
      columns: chunks.map((chunk) => ({ file_offset: 0n, meta_data: chunk })),
      num_rows: BigInt(this.bufferedRows),
      file_offset: BigInt(start),
      total_byte_size: chunks.reduce((sum, chunk) => sum + chunk.total_uncompressed_size, 0n),
      total_compressed_size: BigInt(file.offset - start),
    })
    this.buffers = this.emptyBuffers()
    this.bufferedRows = 0
  }

  private emit(write: (file: ByteWriter) => void): void {
    const file = new ByteWriter()
    file.offset = this.writtenBytes
    if (file.offset === 0) file.appendBytes(MAGIC)
    write(file)
    this.output(file.getBytes())
    this.writtenBytes = file.offset
  }

  private emptyBuffers(): LeafBuffer[] {
    return this.schema.leaves.map((leaf) => new LeafBuffer(leaf))
  }
}
