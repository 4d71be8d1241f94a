import type { Catalog } from './catalog.js'

/** What the server gives a connector to mount a catalog with. */
export interface CatalogContext {
  readonly name: string
  /** The catalog's properties file, with `${ENV:NAME}` filled in. Values may be secrets. */
  readonly properties: ReadonlyMap<string, string>
  /** The only folders under which `file://` locations may lie. */
  readonly allowedDirectories: readonly string[]
  log(message: string): void
}

export interface ConnectorModule {
  /** Checks the properties but contacts nothing, so that a service that is down does not stop the server. */
  mountCatalog(context: CatalogContext): Catalog
}
