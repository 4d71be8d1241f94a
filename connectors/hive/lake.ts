import type { Metastore } from '../metastore/metastore.js'
import type { Stores } from '../storage/storage.js'
import type { HiveConfig } from './config.js'

/** What one catalog is made of. */
export interface Lake {
  readonly name: string
  readonly config: HiveConfig
  readonly metastore: Metastore
  readonly stores: Stores
  closeStores(): Promise<void>
}
