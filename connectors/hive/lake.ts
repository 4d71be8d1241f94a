import type { Metastore } from '../metastore/metastore.js'
import type { Stores } from '../storage/storage.js'
import type { HiveConfig } from './config.js'
import type { Writing } from './write/staged-write.js'

/** What one catalog is made of. */
export interface Lake {
  readonly name: string
  readonly config: HiveConfig
  readonly metastore: Metastore
  readonly stores: Stores
  /** Absent where tables cannot be written. */
  readonly writing?: Writing
  closeStores(): Promise<void>
}
