import { existsSync } from 'node:fs'
import fs from 'node:fs/promises'
import path from 'node:path'
import { metastoreIn, mountEmbeddedCatalog } from '../../connectors/hive/index.js'
import { withInformationSchema } from '../../connectors/system/index.js'
import type { Log } from '../../protocol/listener.js'
import type { Catalog, CatalogContext, ConnectorModule } from '../spi/index.js'
import type { Config } from './config.js'
import { lockDirectoryIn, spillDirectoryIn } from './data-folder.js'
import { addDemo } from './demo.js'
import { parseProperties } from './properties.js'
import { about } from './startup-error.js'

const EMBEDDED_CATALOG = 'lake'
const EXTENSION = '.properties'

const HIVE = new URL('../../connectors/hive/index.js', import.meta.url).href

/** By `connector.name`. */
const CONNECTORS = new Map([
  ['hive', HIVE],
  ['hive-hadoop2', HIVE],
])

/** Each catalog goes to `own` as soon as it is open, so that it is closed even if a later one fails. */
export async function mountCatalogs(
  { dataDir, etc, allowDir, demo }: Config,
  log: Log,
  own: (catalog: Catalog) => void,
): Promise<ReadonlyMap<string, Catalog>> {
  const catalogs = new Map<string, Catalog>()
  const add = (name: string, catalog: Catalog) => {
    own(catalog)
    catalogs.set(name, withInformationSchema(name, catalog, log))
  }
  const reservedDirectories = [lockDirectoryIn(dataDir), spillDirectoryIn(dataDir), metastoreIn(dataDir)]
  const shared = { allowedDirectories: [dataDir, ...allowDir], reservedDirectories, log }

  const embedded = { ...shared, name: EMBEDDED_CATALOG, directory: dataDir }
  const lake = await about(`Data folder ${dataDir}`, () => mountEmbeddedCatalog(embedded))
  add(EMBEDDED_CATALOG, lake)

  const folder = path.join(etc, 'catalog')
  for (const file of await about(folder, () => catalogFiles(folder))) {
    await about(file, async () => {
      const name = path.basename(file, EXTENSION).toLowerCase()
      if (catalogs.has(name)) throw new Error(`there is a catalog named ${name} already`)
      const properties = parseProperties(await fs.readFile(file, 'utf8'), process.env)
      add(name, await mount({ ...shared, name, properties }))
    })
  }

  if (demo) await about('--demo', () => addDemo(lake, dataDir))
  return catalogs
}

async function catalogFiles(folder: string): Promise<string[]> {
  const names = existsSync(folder) ? await fs.readdir(folder) : []
  const files = names.filter((name) => name.endsWith(EXTENSION) && !name.startsWith('.'))
  return files.sort().map((name) => path.join(folder, name))
}

async function mount(context: CatalogContext): Promise<Catalog> {
  const url = CONNECTORS.get(context.properties.get('connector.name') ?? '')
  if (!url) throw new Error(`connector.name must be ${[...CONNECTORS.keys()].join(' or ')}`)
  const connector = (await import(url)) as ConnectorModule
  return connector.mountCatalog(context)
}
