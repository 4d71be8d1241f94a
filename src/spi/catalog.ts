import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import type { Constraint } from './constraint.js'
import type { Split } from './split.js'
import type { TableWrite } from './write.js'

export interface ColumnInfo {
  /** In lower case, as all names of schemas, tables and columns are. */
  readonly name: string
  readonly type: Type
  readonly comment?: string
  /** What `SHOW COLUMNS` puts under Extra, such as `partition key`. */
  readonly extra?: string
}

/** The `WITH (...)` of a statement, by lower-case name. */
export type Properties = ReadonlyMap<string, SqlValue>

export interface TableDefinition {
  readonly columns: readonly ColumnInfo[]
  readonly comment?: string
  readonly properties: Properties
}

/** What a connector mounts. It lives on the main thread. A missing method is a capability that it lacks. */
export interface Catalog {
  listSchemas(): Promise<string[]>
  /** Undefined if there is no such schema. */
  listTables(schema: string): Promise<string[] | undefined>
  /** Those that `createSchema` would take to make it again. Undefined if there is no such schema. */
  getSchemaProperties?(schema: string): Promise<Properties | undefined>
  /** Reads the metastore afresh. Undefined if there is no such schema or table. */
  getTable(schema: string, name: string): Promise<Table | undefined>
  /** These fail with `SCHEMA_ALREADY_EXISTS`, `TABLE_NOT_FOUND` and the like; the session handles `IF [NOT] EXISTS`. */
  createSchema?(schema: string, properties: Properties): Promise<void>
  dropSchema?(schema: string): Promise<void>
  createTable?(schema: string, name: string, definition: TableDefinition): Promise<void>
  dropTable?(schema: string, name: string): Promise<void>
  /** The table appears, with its rows, when the write commits. */
  beginCreate?(schema: string, name: string, definition: TableDefinition): Promise<TableWrite>
  /** `table` is what `getTable` gave. The commit fails if the name has come to mean another. */
  beginInsert?(schema: string, name: string, table: Table): Promise<TableWrite>
  close?(): Promise<void>
}

/** One query's view of a table: it lists its files once, however often the query scans it, and is then dropped. */
export interface Table extends Partial<TableDefinition> {
  readonly columns: readonly ColumnInfo[]
  /** Estimates for the data that the constraint does not rule out. Only joins and `SHOW STATS` ask. */
  statistics(request: ScanRequest): Promise<TableStatistics>
  splits(request: ScanRequest): AsyncIterable<Split>
}

export interface ScanRequest {
  readonly columns: readonly string[]
  readonly constraint: Constraint
  readonly signal: AbortSignal
}

export interface TableStatistics {
  readonly rows: number
  /** By name, for those of the requested columns of which anything is known. */
  readonly columns: ReadonlyMap<string, ColumnStatistics>
}

/** Estimates, which steer plans and never decide results. */
export interface ColumnStatistics {
  readonly min?: SqlValue
  readonly max?: SqlValue
  readonly nullFraction?: number
  readonly distinct?: number
}
