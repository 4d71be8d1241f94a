import path from 'node:path'
import type { Catalog, CatalogContext } from '../../src/spi/index.js'
import { EmbeddedMetastore } from '../metastore/embedded.js'
import { GlueMetastore } from '../metastore/glue.js'
import { liesIn } from '../storage/containment.js'
import { localLocation, LocalStorage } from '../storage/local.js'
import { S3Storage } from '../storage/s3.js'
import { storesOf } from '../storage/storage.js'
import { awsAccess } from './aws.js'
import { HiveCatalog } from './catalog.js'
import { EMBEDDED_CONFIG, type HiveConfig, readConfig } from './config.js'
import { folderName } from './folder-names.js'
import { LocalStaging } from './write/local-staging.js'

export interface HiveContext extends CatalogContext {
  /** Folders among the allowed ones that are the server's own, and that no schema or table may take. */
  readonly reservedDirectories?: readonly string[]
}

export interface EmbeddedContext extends Omit<HiveContext, 'properties'> {
  /** Holds `metastore` and `warehouse`. The caller keeps other processes out of it. */
  readonly directory: string
}

/** A catalog on Glue, from a properties file of Presto's or Trino's. */
export function mountCatalog(context: HiveContext): Catalog {
  const config = readConfig(context)
  const { catalogId, service } = config.glue
  const metastore = new GlueMetastore({ catalog: context.name, catalogId, ...awsAccess(service) })
  return new HiveCatalog({ name: context.name, config, metastore, ...openStores(context, config) })
}

/** A catalog that keeps its own metastore and warehouse. */
export async function mountEmbeddedCatalog(context: EmbeddedContext): Promise<Catalog> {
  const { name, directory, allowedDirectories, log } = context
  const warehouse = warehouseIn(directory)
  const config = { ...EMBEDDED_CONFIG, warehouse: localLocation(warehouse) }
  const { local, ...storage } = openStores(
    { ...context, allowedDirectories: [warehouse, ...allowedDirectories] },
    config,
  )
  const staging = new LocalStaging(local)
  const metastore = await EmbeddedMetastore.open({
    catalog: name,
    folder: metastoreIn(directory),
    warehouse: config.warehouse,
    liesIn,
    removeFolder: async (location) => storage.stores(location).removeFolder(location),
    discardWrite: (location, id, hasTable) => staging.discard(location, id, hasTable),
    log,
  })
  return new HiveCatalog({ name, config, metastore, ...storage, writing: { journal: metastore, staging } })
}

/** Where the embedded catalog under `directory` keeps a managed table, if its schema has no location of its own. */
export function managedTableFolder(directory: string, schema: string, table: string): string {
  return path.join(warehouseIn(directory), folderName(schema), folderName(table))
}

export const metastoreIn = (directory: string): string => path.resolve(directory, 'metastore')

const warehouseIn = (directory: string) => path.resolve(directory, 'warehouse')

function openStores(
  { name, allowedDirectories, reservedDirectories }: Omit<HiveContext, 'properties' | 'log'>,
  config: HiveConfig,
) {
  const { service, region, pathStyle } = config.s3
  const { clientConfig, explain } = awsAccess(service)
  const s3 = new S3Storage({
    catalog: name,
    region,
    idleTimeout: service.idleTimeout,
    clientConfig: async () => ({ ...(await clientConfig()), forcePathStyle: pathStyle }),
    explain,
  })
  const local = new LocalStorage(name, allowedDirectories, reservedDirectories)
  return { local, stores: storesOf(local, s3), closeStores: () => s3.close() }
}
