import type { Allocator, Batch } from '../vector/index.js'

/**
 * A piece of a table that is fetched as one, such as a Parquet row group, and decoded in parts of one batch each.
 *
 * The main thread loads a few splits ahead of the workers, and leaves out the columns that the cache holds. A worker
 * reads a run of parts in rising order; one that runs out of work takes over the later parts of another's run.
 *
 * A column is named by its place in `ScanRequest.columns`.
 */
export interface Split {
  /** URL of the `ReaderModule` that workers load. */
  readonly reader: string
  readonly parts: number
  /**
   * Everything that decides the column's values in each part: catalog, file identity, physical column, type, options
   * and where the parts are cut. Undefined for what is not worth caching.
   */
  cacheKey(column: number): string | undefined
  /** How much memory `load` would take, so that reading ahead stays within bounds. */
  loadSize(columns: readonly number[]): number
  /**
   * Does the network I/O for these columns, which may be none. The result goes to `openReader` on one or more workers,
   * so it is plain data. Arrays from `memory` cross without a copy, and last until every part has been read.
   */
  load(columns: readonly number[], memory: Allocator, signal: AbortSignal): Promise<unknown>
}

export interface ReaderModule {
  openReader(loaded: unknown): SplitReader
}

export interface SplitReader {
  /**
   * Decodes some of the loaded columns, in the order given. Parts may be skipped or, rarely, asked for out of order.
   * `memory` is freed once the batch has been used: state kept for the next part must not live in it.
   */
  read(part: number, columns: readonly number[], memory: Allocator): Batch
  close(): void
}
