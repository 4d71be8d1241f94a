import type { AnalyzedQuery } from '../../analyzer/index.js'
import type { ErrorName } from '../../errors/index.js'
import type { Query } from '../../planner/index.js'
import type { TableWrite } from '../../spi/index.js'
import type { Type } from '../../types/index.js'
import type { ResultColumn } from '../api.js'

/** What a statement would do. Making one changes nothing, so the same action serves to describe and to execute. */
export interface Action {
  readonly command: string
  readonly parameterTypes?: readonly Type[]
  readonly perform?: () => void | Promise<void>
  readonly result?: Result
  readonly write?: Write
}

/** Every row that a client gets comes from a plan on the executor. */
export interface Result {
  readonly columns: readonly ResultColumn[]
  /** For a query that the client wrote. */
  readonly analyzed?: AnalyzedQuery
  plan(): Promise<Query>
}

/** Rows for a table. The client gets only their number. */
export interface Write {
  /** `catalog.schema.table`, for EXPLAIN. */
  readonly target: string
  readonly source?: Query
  /** The table's column for each of the source's. */
  readonly names: readonly string[]
  /** Undefined if there is nothing to do. */
  begin(): Promise<TableWrite | undefined>
  /** An error that also means that there is nothing to do, and that another client may cause at any time. */
  readonly forgiven?: ErrorName
}
