import type { Executor } from '../executor/index.js'
import type { Catalog } from '../spi/index.js'

/** What all the sessions of a server share. */
export interface Services {
  readonly version: string
  readonly catalogs: ReadonlyMap<string, Catalog>
  readonly executor: Executor
  /** See `PlannerContext`. */
  readonly onlyRequiredRules?: boolean
}
