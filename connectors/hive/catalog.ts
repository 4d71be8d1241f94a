import { SqlError } from '../../src/errors/index.js'
import type { Catalog, Properties, Table, TableDefinition } from '../../src/spi/index.js'
import { type Database, schemaNotFound, tableExists } from '../metastore/metastore.js'
import { serialQueue } from '../metastore/serial-queue.js'
import { childOf } from '../storage/storage.js'
import { schemaLocation, tableRecord } from './definition.js'
import { folderName, unescapePath } from './folder-names.js'
import { foreignKind } from './formats.js'
import type { Lake } from './lake.js'
import { HiveTable } from './table.js'

/** Glue's limit, kept everywhere so that a table can move between metastores. */
const MAX_NAME_BYTES = 255

export class HiveCatalog implements Catalog {
  /** A change looks at the store and then writes to the metastore, and no other may come between. */
  private readonly serially = serialQueue()

  constructor(private readonly lake: Lake) {}

  listSchemas(): Promise<string[]> {
    return this.lake.metastore.listDatabases()
  }

  listTables(schema: string): Promise<string[] | undefined> {
    return this.lake.metastore.listTables(schema)
  }

  async getTable(schema: string, name: string): Promise<Table | undefined> {
    const record = await this.lake.metastore.getTable(schema, name)
    if (!record) return undefined
    const kind = foreignKind(record)
    if (!kind) return new HiveTable(this.lake, record)
    throw new SqlError('NOT_SUPPORTED', `${this.lake.name}.${schema}.${name} is ${kind}, which is not supported`)
  }

  createSchema(schema: string, properties: Properties): Promise<void> {
    return this.change(`create schema ${schema}`, async () => {
      checkName(schema)
      const location = schemaLocation(properties)
      if (location !== undefined && (await this.lake.stores(location).inspect(location)) === 'file') {
        throw new SqlError('INVALID_SCHEMA_PROPERTY', `Schema location must be a directory: ${location}`)
      }
      await this.lake.metastore.createDatabase({ name: schema, location })
    })
  }

  dropSchema(schema: string): Promise<void> {
    return this.change(`drop schema ${schema}`, () => this.lake.metastore.dropDatabase(schema))
  }

  createTable(schema: string, name: string, definition: TableDefinition): Promise<void> {
    const { config, metastore } = this.lake
    return this.change(`create table ${schema}.${name}`, async () => {
      checkName(name)
      const record = tableRecord(schema, name, definition, config)
      const database = await metastore.getDatabase(schema)
      if (!database) throw schemaNotFound(schema)
      if (await metastore.getTable(schema, name)) throw tableExists(schema, name)
      const external = record.storage.location
      const location = await (external === undefined
        ? this.createManagedFolder(database, name)
        : this.findExternalFolder(external))
      await metastore.createTable({ ...record, storage: { ...record.storage, location } })
    })
  }

  dropTable(schema: string, name: string): Promise<void> {
    const action = `drop table ${schema}.${name}`
    return this.change(action, async () => {
      if (!this.lake.config.allowDropTable) throw this.denied(action, 'does not set hive.allow-drop-table=true')
      await this.lake.metastore.dropTable(schema, name)
    })
  }

  async close(): Promise<void> {
    await this.lake.metastore.close()
    await this.lake.closeStores()
  }

  private async findExternalFolder(location: string): Promise<string> {
    if (!this.lake.config.allowExternalTables) {
      throw this.denied('create an external table', 'sets hive.non-managed-table-creates-enabled=false')
    }
    // Hadoop takes a location literally, but programs that make a URL of a path escape its spaces.
    for (const spelling of new Set([location, unescapePath(location)])) {
      const found = await this.lake.stores(spelling).inspect(spelling)
      if (found === 'folder' || found === 'empty folder') return spelling
    }
    throw new SqlError('INVALID_TABLE_PROPERTY', `External location must be a directory: ${location}`)
  }

  private async createManagedFolder(database: Database, table: string): Promise<string> {
    const { warehouse } = this.lake.config
    const parent = database.location ?? (warehouse && childOf(warehouse, folderName(database.name)))
    if (!parent) {
      throw new SqlError(
        'HIVE_DATABASE_LOCATION_ERROR',
        `Schema '${database.name}' has no location, and catalog ${this.lake.name} does not set ` +
          'hive.metastore.glue.default-warehouse-dir: give the table an external_location',
      )
    }
    const location = childOf(parent, folderName(table))
    const storage = this.lake.stores(location)
    const found = await storage.inspect(location)
    // The table would take the files that are there for its own, and delete them when it is dropped.
    if (found === 'file' || found === 'folder') {
      const message = `Target directory for table '${database.name}.${table}' already exists: ${location}`
      throw new SqlError('HIVE_PATH_ALREADY_EXISTS', message)
    }
    await storage.createFolder(location)
    return location
  }

  private async change(action: string, apply: () => Promise<void>): Promise<void> {
    if (this.lake.config.readOnly) throw this.denied(action, 'is read-only')
    await this.serially(apply)
  }

  private denied(action: string, reason: string): SqlError {
    return new SqlError('PERMISSION_DENIED', `Access Denied: Cannot ${action}: catalog ${this.lake.name} ${reason}`)
  }
}

function checkName(name: string): void {
  if (name !== '' && Buffer.byteLength(name) <= MAX_NAME_BYTES) return
  throw new SqlError('NOT_SUPPORTED', `The name of a schema or a table must have from 1 to ${MAX_NAME_BYTES} bytes`)
}
