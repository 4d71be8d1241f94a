import pMap, { pMapIterable } from 'p-map'
import { SqlError } from '../../src/errors/index.js'
import type { ColumnInfo, Properties, ScanRequest, Split, Table, TableStatistics } from '../../src/spi/index.js'
import { physicalOf } from '../../src/types/index.js'
import type { FileColumn, FileFormat, FileScan } from '../formats/format.js'
import type { TableRecord } from '../metastore/metastore.js'
import type { StoredFile } from '../storage/file.js'
import type { NameFilter } from '../storage/storage.js'
import { tableProperties } from './definition.js'
import { isHidden } from './folder-names.js'
import { readerOf } from './formats.js'
import { parseHiveType } from './hive-types.js'
import type { Lake } from './lake.js'
import { CONCURRENT_LISTINGS, locationOf, type Partition, Partitions } from './partitions.js'
import { flatten, type SharedListing, sharedListings } from './shared-listing.js'
import { mergeStatistics, spreadSample, statisticsOfValues } from './statistics.js'

const CONCURRENT_FILES = 16
const SAMPLED_PARTITIONS = 32
const SAMPLED_FILES = 16

interface DataFile {
  readonly file: StoredFile
  readonly partition: Partition
}

export class HiveTable implements Table {
  readonly columns: readonly ColumnInfo[]
  readonly keys: readonly ColumnInfo[]
  private readonly partitions: Partitions
  private readonly listings = sharedListings<StoredFile>()
  /** Fixed when the query fetches the table, so that it sees all of a write or none, however long it lists. */
  private readonly isUncommitted: (name: string) => boolean

  constructor(
    private readonly lake: Lake,
    readonly record: TableRecord,
  ) {
    this.isUncommitted = lake.writing?.journal.uncommitted() ?? (() => false)
    const typeOf = (text: string) => parseHiveType(text, lake.config.timestampPrecision)
    this.keys = record.partitionKeys.map(({ name, type: text, preciseType, comment }) => {
      const type = typeOf(preciseType ?? text)
      if (type && physicalOf(type) !== 'nested') return { name, type, comment, extra: 'partition key' }
      const table = `${lake.name}.${record.database}.${record.name}`
      throw new SqlError('NOT_SUPPORTED', `Unsupported Hive type ${text} for partition key ${name} of table ${table}`)
    })
    // As in Presto, a column of an unknown type is left out. Crawlers list a key twice if the files have it too.
    const data = record.storage.columns.flatMap(({ name, type: text, preciseType, comment }) => {
      const type = typeOf(preciseType ?? text)
      return type && this.keyIndex(name) < 0 ? [{ name, type, comment }] : []
    })
    this.columns = [...data, ...this.keys]
    this.partitions = new Partitions(lake, record, this.keys)
  }

  get comment(): string | undefined {
    return this.record.parameters.comment
  }

  get properties(): Properties {
    return tableProperties(this.record)
  }

  async *splits(request: ScanRequest): AsyncIterable<Split> {
    const open = (file: DataFile) => this.readerOf(file.partition).splits(this.scanOf(file, request))
    for await (const splits of pMapIterable(this.files(request), open, { concurrency: CONCURRENT_FILES })) yield* splits
  }

  async statistics(request: ScanRequest): Promise<TableStatistics> {
    const partitions = await flatten(this.partitions.matching(request))
    const listed = spreadSample(partitions, SAMPLED_PARTITIONS)
    const listAll = async (partition: Partition) =>
      dataFiles(await flatten(this.listingOf(partition).read(request.signal)), partition)
    const files = (await pMap(listed, listAll, { concurrency: CONCURRENT_LISTINGS })).flat()
    const opened = spreadSample(files, SAMPLED_FILES)
    const stored = { ...request, columns: request.columns.filter((name) => this.keyIndex(name) < 0) }
    const samples = await pMap(opened, (file) => this.readerOf(file.partition).statistics(this.scanOf(file, stored)))
    const scale = opened.length && (sizeOf(files) / sizeOf(opened)) * (partitions.length / listed.length)

    const { rows, columns } = mergeStatistics(samples, this.fileColumns(stored.columns, []), scale)
    const ofKeys = this.keys.flatMap(({ name, type }, i) => {
      if (!request.columns.includes(name)) return []
      const values = partitions.map(({ values }) => values[i])
      return [[name, statisticsOfValues(type, values)] as const]
    })
    return { rows, columns: new Map([...columns, ...ofKeys]) }
  }

  /** In order, while the listings of the next few partitions are under way. */
  private async *files(request: ScanRequest): AsyncIterable<DataFile> {
    const start = async (partition: Partition) => {
      const listing = this.listingOf(partition)
      await listing.page(0, request.signal)
      return { partition, listing }
    }
    for await (const partitions of this.partitions.matching(request)) {
      for await (const { partition, listing } of pMapIterable(partitions, start, {
        concurrency: CONCURRENT_LISTINGS,
      })) {
        for await (const page of listing.read(request.signal)) yield* dataFiles(page, partition)
      }
    }
  }

  private listingOf(partition: Partition): SharedListing<StoredFile> {
    // An unreadable format is refused even if there are no files, since what counts as a file depends on it.
    this.readerOf(partition)
    const location = locationOf(partition)
    const { recursiveDirectories } = this.lake.config
    const accept: NameFilter = (name, kind) =>
      !isHidden(name) && (kind === 'file' ? !this.isUncommitted(name) : recursiveDirectories)
    return this.listings(location, () => this.lake.stores(location).listFiles(location, accept))
  }

  private readerOf({ storage, subject }: Partition): FileFormat {
    return readerOf(storage, this.record, subject)
  }

  private scanOf({ file, partition }: DataFile, { columns, constraint, signal }: ScanRequest): FileScan {
    return {
      catalog: this.lake.name,
      file,
      columns: this.fileColumns(columns, partition.values),
      domains: new Map([...constraint.domains].filter(([name]) => this.keyIndex(name) < 0)),
      signal,
    }
  }

  private fileColumns(names: readonly string[], keyValues: Partition['values']): FileColumn[] {
    return names.map((name) => {
      const { type } = this.columns.find((column) => column.name === name)!
      const key = this.keyIndex(name)
      return key < 0 ? { name, type } : { name, type, constant: { value: keyValues[key] } }
    })
  }

  private keyIndex(name: string): number {
    return this.keys.findIndex((key) => key.name === name)
  }
}

const dataFiles = (files: readonly StoredFile[], partition: Partition): DataFile[] =>
  files.filter(({ size }) => size > 0).map((file) => ({ file, partition }))

const sizeOf = (files: readonly DataFile[]) => files.reduce((total, { file }) => total + file.size, 0)
