import type { ColumnInfo } from './catalog.js'
import type { Encoding } from './encoder.js'

/**
 * Rows on their way into a table, of which no reader sees any before `commit`. Whoever begins a write ends it with
 * `commit` or `abort`; if the process dies first, the catalog aborts it when it is next mounted.
 */
export interface TableWrite {
  /** What each row must hold, in this order and of exactly these types. */
  readonly columns: readonly ColumnInfo[]
  /** Its encoders store the rows from the workers, and each reports what it stored in the page of its `finish`. */
  readonly encoding: Encoding
  /** Makes what the reports name durable, so that the commit has little left to do and can be held back. */
  prepare(reports: readonly Uint8Array[]): Promise<void>
  commit(): Promise<void>
  /** Only once no encoder is at work. It may follow a failed commit, and deletes nothing if that landed after all. */
  abort(): Promise<void>
}
