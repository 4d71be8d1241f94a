import { isDeepStrictEqual } from 'node:util'
import { notSupported, SqlError } from '../../src/errors/index.js'
import type { Catalog, Properties, Table, TableDefinition, TableWrite } from '../../src/spi/index.js'
import { type Database, schemaNotFound, tableExists, type TableRecord } from '../metastore/metastore.js'
import { serialQueue } from '../metastore/serial-queue.js'
import { liesIn } from '../storage/containment.js'
import { childOf } from '../storage/storage.js'
import { schemaLocation, storableColumn, tableRecord } from './definition.js'
import { folderName, unescapePath } from './folder-names.js'
import { foreignKind } from './formats.js'
import type { Lake } from './lake.js'
import { checkLayout } from './layout.js'
import { HiveTable } from './table.js'
import { beginWrite, type Writing } from './write/staged-write.js'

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

  async getSchemaProperties(schema: string): Promise<Properties | undefined> {
    const database = await this.lake.metastore.getDatabase(schema)
    return database && new Map(database.location === undefined ? [] : [['location', database.location]])
  }

  createTable(schema: string, name: string, definition: TableDefinition): Promise<void> {
    return this.change(`create table ${schema}.${name}`, async () => {
      const record = await this.placed(tableRecord(schema, name, definition, this.lake.config))
      const location = record.storage.location!
      if (record.tableType === 'MANAGED_TABLE') await this.lake.stores(location).createFolder(location)
      // Partitions that a metastore registers may lie anywhere.
      else if (!this.lake.metastore.listPartitions) {
        const keys = record.partitionKeys.map((key) => key.name)
        await checkLayout(this.lake.stores(location), location, keys)
      }
      await this.lake.metastore.createTable(record)
    })
  }

  async beginCreate(schema: string, name: string, definition: TableDefinition): Promise<TableWrite> {
    const action = `create table ${schema}.${name}`
    const writing = this.writing('CREATE TABLE AS')
    const columns = definition.columns.map((column) => storableColumn(column, this.lake.config))
    const unplaced = tableRecord(schema, name, { ...definition, columns }, this.lake.config)
    checkManaged(unplaced)
    const record = await this.change(action, () => this.placed(unplaced))
    return beginWrite(writing, new HiveTable(this.lake, record), (id, publish) =>
      this.change(action, async () => {
        if (!isDeepStrictEqual(await this.placed(unplaced), record)) throw changedMeanwhile(`Schema '${schema}'`)
        await publish()
        await writing.journal.commit(id, record)
      }),
    )
  }

  async beginInsert(schema: string, name: string, table: Table): Promise<TableWrite> {
    const writing = this.writing('INSERT')
    if (!(table instanceof HiveTable)) throw new Error(`${schema}.${name} is of another catalog`)
    checkManaged(table.record)
    return beginWrite(writing, table, (id, publish) =>
      this.change(`insert into table ${schema}.${name}`, async () => {
        const record = await this.lake.metastore.getTable(schema, name)
        if (!isDeepStrictEqual(record, table.record)) throw changedMeanwhile(`Table '${schema}.${name}'`)
        await publish()
        await writing.journal.commit(id)
      }),
    )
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

  /** Checks that the table can be created, and settles its location. */
  private async placed(record: TableRecord): Promise<TableRecord> {
    const { database: schema, name, storage } = record
    checkName(name)
    const database = await this.lake.metastore.getDatabase(schema)
    if (!database) throw schemaNotFound(schema)
    if (await this.lake.metastore.getTable(schema, name)) throw tableExists(schema, name)
    const location = await (storage.location === undefined
      ? this.findManagedFolder(database, name)
      : this.findExternalFolder(storage.location))
    return { ...record, storage: { ...storage, location } }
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

  private async findManagedFolder(database: Database, table: string): Promise<string> {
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
    const found = await this.lake.stores(location).inspect(location)
    // The table would take the files that are there, or those of later tables, for its own.
    if (found === 'file' || found === 'folder' || (warehouse && liesIn(warehouse, location))) {
      const message = `Target directory for table '${database.name}.${table}' already exists: ${location}`
      throw new SqlError('HIVE_PATH_ALREADY_EXISTS', message)
    }
    return location
  }

  private writing(statement: string): Writing {
    if (this.lake.writing) return this.lake.writing
    throw notSupported(`${statement} in the Glue catalog ${this.lake.name}`)
  }

  private async change<T>(action: string, apply: () => Promise<T>): Promise<T> {
    if (this.lake.config.readOnly) throw this.denied(action, 'is read-only')
    return this.serially(apply)
  }

  private denied(action: string, reason: string): SqlError {
    return new SqlError('PERMISSION_DENIED', `Access Denied: Cannot ${action}: catalog ${this.lake.name} ${reason}`)
  }
}

const changedMeanwhile = (subject: string) =>
  new SqlError('TRANSACTION_CONFLICT', `${subject} was dropped while it was being written to`)

function checkManaged({ tableType }: TableRecord): void {
  if (tableType !== 'MANAGED_TABLE') throw notSupported('Writing to an external table')
}

function checkName(name: string): void {
  if (name !== '' && Buffer.byteLength(name) <= MAX_NAME_BYTES) return
  throw new SqlError('NOT_SUPPORTED', `The name of a schema or a table must have from 1 to ${MAX_NAME_BYTES} bytes`)
}
