import { randomBytes } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { SqlError } from '../../../src/errors/index.js'
import type { ColumnInfo, Encoding, RowEncoder } from '../../../src/spi/index.js'
import type { Type } from '../../../src/types/index.js'
import { valueAt, type Batch } from '../../../src/vector/index.js'
import { ParquetWriter } from '../../formats/parquet/write/file-writer.js'
import { schemaOf, type FileSchema } from '../../formats/parquet/write/schema.js'
import { partitionFolder } from '../folder-names.js'
import { BatchPile } from './batch-pile.js'
import { groupRows } from './grouping.js'

export interface FileOptions {
  /** A path on this machine. The files are laid out below it as they will be in the table's folder. */
  readonly folder: string
  /** What the name of each file starts with. */
  readonly prefix: string
  readonly columns: readonly ColumnInfo[]
  /** The partition keys, which follow the columns in each batch. */
  readonly keys: readonly ColumnInfo[]
}

/** What one encoder holds, however many partitions it meets. */
export interface Limits {
  /** Of rows, before they are encoded. No row group is much larger. */
  readonly bufferedBytes: number
  /** Each column chunk takes a little of the heap until its file's footer is written. */
  readonly chunks: number
  readonly fileBytes: number
}

const LIMITS: Limits = { bufferedBytes: 32 * 2 ** 20, chunks: 50_000, fileBytes: 2 ** 30 }

export const fileEncoding = (options: FileOptions): Encoding => ({ module: import.meta.url, options })

/** The paths, from the folder, of the files that an encoder wrote. */
export const filesIn = (report: Uint8Array) => JSON.parse(Buffer.from(report).toString()) as string[]

export const createEncoder = (_: readonly Type[], options: unknown) => new FileEncoder(options as FileOptions, LIMITS)

/** One worker's share of a write: a file for each partition, which is open only while a row group is added to it. */
export class FileEncoder implements RowEncoder {
  private readonly schema: FileSchema
  private readonly id = randomBytes(6).toString('hex')
  private readonly files: string[] = []
  /** By partition folder. */
  private readonly writers = new Map<string, ParquetWriter>()
  private readonly pile = new BatchPile()
  private bufferedBytes = 0
  private chunks = 0

  constructor(
    private readonly options: FileOptions,
    private readonly limits: Limits,
  ) {
    this.schema = schemaOf(options.columns)
  }

  encode(batch: Batch): Uint8Array<ArrayBuffer> {
    // A single batch may have only a few rows for each partition, too few to be worth a turn of each column's loops.
    if (this.options.keys.length > 0) this.pile.add(batch)
    else this.distribute(batch)
    if (this.pile.bytes > this.limits.bufferedBytes / 4) this.distribute(this.pile.take())
    return new Uint8Array(0)
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.distribute(this.pile.take())
    this.finishAll()
    return new TextEncoder().encode(JSON.stringify(this.files))
  }

  private distribute(batch: Batch | undefined): void {
    if (!batch) return
    const { length, columns } = batch
    const { keys } = this.options
    const vectors = columns.slice(this.options.columns.length)
    const types = keys.map(({ type }) => type)
    for (const rows of groupRows(length, vectors, types)) {
      const folders = keys.map((key, i) => partitionFolder(key, valueAt(vectors[i], key.type, rows[0])))
      this.use(folders.join('/'), (writer) => writer.append(columns, rows))
      if (this.bufferedBytes > this.limits.bufferedBytes) this.flushLargest()
      if (this.chunks > this.limits.chunks) this.finishAll()
    }
  }

  /** The others go on filling, so that their row groups are no smaller than they have to be. */
  private flushLargest(): void {
    const sizes = [...this.writers].map(([partition, writer]) => ({ partition, writer, size: writer.bufferedBytes }))
    for (const { partition, writer } of sizes.sort((a, b) => b.size - a.size)) {
      if (this.bufferedBytes <= this.limits.bufferedBytes / 2) return
      this.use(partition, () => writer.flush())
      if (writer.writtenBytes > this.limits.fileBytes) this.finishFile(partition, writer)
    }
  }

  private finishAll(): void {
    for (const [partition, writer] of this.writers) this.finishFile(partition, writer)
  }

  private finishFile(partition: string, writer: ParquetWriter): void {
    this.count(writer, -1)
    this.writers.delete(partition)
    writer.finish()
  }

  private use(partition: string, action: (writer: ParquetWriter) => void): void {
    const writer = this.writers.get(partition) ?? this.startFile(partition)
    this.count(writer, -1)
    action(writer)
    this.count(writer, 1)
  }

  private count(writer: ParquetWriter, sign: 1 | -1): void {
    this.bufferedBytes += sign * writer.bufferedBytes
    this.chunks += sign * writer.chunks
  }

  private startFile(partition: string): ParquetWriter {
    const { folder, prefix } = this.options
    const name = path.join(partition, `${prefix}${this.id}-${this.files.length}.parquet`)
    const file = path.join(folder, name)
    const writer = new ParquetWriter(this.schema, (bytes) => appendTo(file, bytes, writer.writtenBytes === 0))
    this.files.push(name)
    this.writers.set(partition, writer)
    this.count(writer, 1)
    return writer
  }
}

/** A file that has vanished is not made anew, as it would lack its start. */
function appendTo(file: string, bytes: Uint8Array, isNew: boolean): void {
  try {
    if (isNew) fs.mkdirSync(path.dirname(file), { recursive: true })
    const descriptor = fs.openSync(file, isNew ? 'wx' : fs.constants.O_WRONLY | fs.constants.O_APPEND)
    try {
      fs.writeFileSync(descriptor, bytes)
    } finally {
      fs.closeSync(descriptor)
    }
  } catch (cause) {
    const message = `Cannot write ${file}: ${(cause as NodeJS.ErrnoException).code}`
    throw new SqlError('HIVE_WRITER_DATA_ERROR', message, undefined, { cause })
  }
}
