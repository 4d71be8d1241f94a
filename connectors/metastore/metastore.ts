import { SqlError } from '../../src/errors/index.js'
import type { Domain } from '../../src/spi/index.js'

export type Parameters = Readonly<Record<string, string>>

export interface Database {
  readonly name: string
  /** Under which its managed tables are made. */
  readonly location?: string
}

export interface HiveColumn {
  readonly name: string
  /** As Hive spells it, such as `array<struct<id:int>>`. */
  readonly type: string
  /** The same with the precision of each timestamp, if one is not the catalog's. Glue has no place for it. */
  readonly preciseType?: string
  readonly comment?: string
}

/** Where the files of a table or a partition are, and how they are read. */
export interface StorageDescriptor {
  readonly location?: string
  readonly columns: readonly HiveColumn[]
  readonly inputFormat?: string
  readonly outputFormat?: string
  readonly serde?: string
  readonly serdeParameters: Parameters
}

export interface TableRecord {
  readonly database: string
  readonly name: string
  /** `MANAGED_TABLE`, `EXTERNAL_TABLE`, `VIRTUAL_VIEW` and so on. */
  readonly tableType: string
  readonly storage: StorageDescriptor
  readonly partitionKeys: readonly HiveColumn[]
  readonly parameters: Parameters
}

export interface PartitionRecord {
  /** As text, one for each partition key. */
  readonly values: readonly string[]
  readonly storage: StorageDescriptor
}

/** A register of tables in Hive's model. It neither knows nor judges what kind of table a record describes. */
export interface Metastore {
  listDatabases(): Promise<string[]>
  getDatabase(name: string): Promise<Database | undefined>
  createDatabase(database: Database): Promise<void>
  /** Fails unless the database is empty. */
  dropDatabase(name: string): Promise<void>
  /** Undefined if there is no such database. */
  listTables(database: string): Promise<string[] | undefined>
  getTable(database: string, name: string): Promise<TableRecord | undefined>
  createTable(table: TableRecord): Promise<void>
  dropTable(database: string, name: string): Promise<void>
  /**
   * In pages, at least those partitions whose values lie in the domains, which are by key name. A metastore that
   * keeps no register of partitions lacks this method.
   */
  listPartitions?(table: TableRecord, domains: ReadonlyMap<string, Domain>): AsyncIterable<PartitionRecord[]>
  close(): Promise<void>
}

/** Keeps note of the writes under way, so that queries pass over their files and a crash leaves none behind. */
export interface WriteJournal {
  /** Gives the id with which the name of each of the write's files must start. */
  begin(location: string): Promise<string>
  /** A table that the write creates appears in the same step. */
  commit(id: string, created?: TableRecord): Promise<void>
  /** Deletes the files, unless the write has been committed. What cannot be deleted now is at the next start. */
  abort(id: string): Promise<void>
  /** A test for the names of files that belong to a write which, as of this call, is not committed. */
  uncommitted(): (name: string) => boolean
}

export const schemaNotFound = (name: string) => new SqlError('SCHEMA_NOT_FOUND', `Schema '${name}' does not exist`)

export const schemaExists = (name: string) => new SqlError('SCHEMA_ALREADY_EXISTS', `Schema '${name}' already exists`)

export const schemaNotEmpty = (name: string) =>
  new SqlError('SCHEMA_NOT_EMPTY', `Cannot drop non-empty schema '${name}'`)

export const tableNotFound = (database: string, name: string) =>
  new SqlError('TABLE_NOT_FOUND', `Table '${database}.${name}' does not exist`)

export const tableExists = (database: string, name: string) =>
  new SqlError('TABLE_ALREADY_EXISTS', `Table '${database}.${name}' already exists`)
