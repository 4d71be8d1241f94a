import pMap from 'p-map'
import { SqlError } from '../../src/errors/index.js'
import type { ColumnInfo, ScanRequest } from '../../src/spi/index.js'
import { physicalOf, typeName } from '../../src/types/index.js'
import { type SqlValue, tryParseValue } from '../../src/values/index.js'
import type { PartitionRecord, StorageDescriptor, TableRecord } from '../metastore/metastore.js'
import { childOf } from '../storage/storage.js'
import { DEFAULT_PARTITION, partitionValueIn } from './folder-names.js'
import type { Lake } from './lake.js'
import { flatten, sharedListings } from './shared-listing.js'

export const CONCURRENT_LISTINGS = 16

const NULL_MARKERS = [DEFAULT_PARTITION, '\\N']

/** A table without partition keys is one partition without values. */
export interface Partition {
  /** For messages. */
  readonly subject: string
  readonly values: readonly SqlValue[]
  readonly storage: StorageDescriptor
}

/** One query's view of which partitions a table has. */
export class Partitions {
  private readonly registers = sharedListings<PartitionRecord>()
  private readonly subfolders = sharedListings<string>()
  private readonly whole: Partition

  constructor(
    private readonly lake: Lake,
    private readonly table: TableRecord,
    private readonly keys: readonly ColumnInfo[],
  ) {
    this.whole = { subject: `Table ${lake.name}.${table.database}.${table.name}`, values: [], storage: table.storage }
  }

  /** Those that the request's constraint admits, in pages. */
  async *matching(request: ScanRequest): AsyncIterable<readonly Partition[]> {
    if (this.keys.length === 0) return yield [this.whole]
    const domains = new Map([...request.constraint.domains].filter(([name]) => this.keys.some((k) => k.name === name)))
    const registered = this.lake.metastore.listPartitions?.(this.table, domains)
    if (!registered) return yield await this.discover(request)
    const filter = JSON.stringify([...domains], (_, value) => (typeof value === 'bigint' ? `${value}` : value))
    for await (const records of this.registers(filter, () => registered).read(request.signal)) {
      const partitions = records.map((record) => this.fromRecord(record))
      yield this.admitted(partitions, request)
    }
  }

  /** Walks the `key=value` folders a key at a time, so that nothing is listed below one that is ruled out. */
  private async discover(request: ScanRequest): Promise<Partition[]> {
    let level = [this.whole]
    for (const key of this.keys) {
      const children = await pMap(level, (parent) => this.children(parent, key, request.signal), {
        concurrency: CONCURRENT_LISTINGS,
      })
      level = this.admitted(children.flat(), request)
    }
    return level
  }

  private async children(parent: Partition, key: ColumnInfo, signal: AbortSignal): Promise<Partition[]> {
    const location = locationOf(parent)
    const storage = this.lake.stores(location)
    const listing = this.subfolders(location, async function* () {
      yield storage.listFolders(location, (name) => partitionValueIn(name, key.name) !== undefined)
    })
    return (await flatten(listing.read(signal))).map((name) => {
      const child = this.extend(parent, key, partitionValueIn(name, key.name)!)
      return { ...child, storage: { ...parent.storage, location: childOf(location, name) } }
    })
  }

  private fromRecord({ values, storage }: PartitionRecord): Partition {
    if (values.length !== this.keys.length) {
      const problem = `has ${this.keys.length} partition keys, but a partition with the values [${values.join(', ')}]`
      throw new SqlError('HIVE_INVALID_METADATA', `${this.whole.subject} ${problem}`)
    }
    const partition = this.keys.reduce((parent, key, i) => this.extend(parent, key, values[i]), this.whole)
    // Scripts often register a partition with nothing but its location.
    return { ...partition, storage: storage.serde ? storage : { ...this.table.storage, location: storage.location } }
  }

  private extend(parent: Partition, key: ColumnInfo, text: string): Partition {
    const subject = `${parent.subject}${parent === this.whole ? ', partition ' : '/'}${key.name}=${text}`
    const isNull = NULL_MARKERS.includes(text) || (text === '' && physicalOf(key.type) !== 'bytes')
    const value = isNull ? null : tryParseValue(key.type, text)
    // A cast cuts text to length, which would merge partitions.
    if (value === undefined || (key.type.kind === 'varchar' && !isNull && value !== text)) {
      throw new SqlError('HIVE_INVALID_PARTITION_VALUE', `${subject}: the value is not a valid ${typeName(key.type)}`)
    }
    return { subject, values: [...parent.values, value], storage: parent.storage }
  }

  private admitted(partitions: Partition[], { constraint }: ScanRequest): Partition[] {
    if (partitions.length === 0) return partitions
    const names = partitions[0].values.map((_, i) => this.keys[i].name)
    const groups = partitions.map(({ values }) => values)
    const verdicts = constraint.admits(names, groups)
    return partitions.filter((_, i) => verdicts[i])
  }
}

export function locationOf({ subject, storage }: Partition): string {
  // Spark registers a stand-in for tables that it believes Hive cannot read.
  const location = /-__PLACEHOLDER__\/?$/.test(storage.location ?? '') ? storage.serdeParameters.path : storage.location
  if (!location) throw new SqlError('HIVE_INVALID_METADATA', `${subject} has no location`)
  return location
}
