import type { Domain, Split, TableStatistics } from '../../src/spi/index.js'
import type { Type } from '../../src/types/index.js'
import type { SqlValue } from '../../src/values/index.js'
import type { StoredFile } from '../storage/file.js'

/** A column as the table declares it. It matches the file's by name, ignoring case; one that the file lacks is NULL. */
export interface FileColumn {
  readonly name: string
  readonly type: Type
  /** Set for a column that is not read from the file, such as a partition key. */
  readonly constant?: { readonly value: SqlValue }
}

export interface FileScan {
  /** Part of every cache key, so that one catalog never sees what another's credentials read. */
  readonly catalog: string
  readonly file: StoredFile
  readonly columns: readonly FileColumn[]
  /** By column name. */
  readonly domains: ReadonlyMap<string, Domain>
  readonly signal: AbortSignal
}

export interface FileFormat {
  /** Leaves out what the file's own statistics prove to lie outside the domains. */
  splits(scan: FileScan): Promise<Split[]>
  statistics(scan: FileScan): Promise<TableStatistics>
}
