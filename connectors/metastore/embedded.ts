import { randomBytes } from 'node:crypto'
import { SqlError } from '../../src/errors/index.js'
import {
  type Database,
  type Metastore,
  schemaExists,
  schemaNotEmpty,
  schemaNotFound,
  tableExists,
  tableNotFound,
  type TableRecord,
  type WriteJournal,
} from './metastore.js'
import { RecordStore } from './record-store.js'
import { serialQueue } from './serial-queue.js'

const DEFAULT_DATABASE = 'default'

export interface EmbeddedOptions {
  readonly catalog: string
  /** Which no other process may use at the same time. */
  readonly folder: string
  /** Locations below this one are stored relative to it, so that the whole can be moved or copied. */
  readonly warehouse: string
  /** Whether the location is the folder or lies below it, however the two are spelt or linked. */
  liesIn(location: string, folder: string): boolean
  /** Deletes the folder of a dropped managed table. */
  removeFolder(location: string): Promise<void>
  /** Deletes the files of a write that will never be committed. */
  discardWrite(location: string, id: string, hasTable: boolean): Promise<void>
  log(message: string): void
}

interface TableEntry {
  readonly database: string
  readonly name: string
  readonly location?: string
  readonly record: string
}

interface OpenWrite {
  readonly id: string
  readonly location: string
}

interface Root {
  readonly databases: readonly Database[]
  readonly tables: readonly TableEntry[]
  /** Folders of dropped tables, noted by the commit that drops them, so that a crash only delays their removal. */
  readonly abandoned: readonly string[]
  /** Absent until the first write. */
  readonly writes?: readonly OpenWrite[]
}

const EMPTY: Root = { databases: [{ name: DEFAULT_DATABASE }], tables: [], abandoned: [] }

/** The metastore that needs no service: a folder on this machine. */
export class EmbeddedMetastore implements Metastore, WriteJournal {
  private readonly serially = serialQueue()
  /** The id of a write is this and its number. Files from earlier runs, or from elsewhere, are all committed. */
  private readonly run = randomBytes(8).toString('hex')
  private writesBegun = 0
  private isClosed = false

  private constructor(
    private readonly store: RecordStore<Root, TableRecord>,
    private readonly options: EmbeddedOptions,
  ) {}

  static open(options: EmbeddedOptions): Promise<EmbeddedMetastore> {
    return reporting(options.catalog, async () => {
      const recordsIn = (root: Root) => root.tables.map(({ record }) => record)
      const store = await RecordStore.open<Root, TableRecord>(options.folder, EMPTY, recordsIn)
      const metastore = new EmbeddedMetastore(store, options)
      await metastore.removeAbandoned()
      for (const { id } of metastore.writes) await metastore.abort(id)
      return metastore
    })
  }

  async listDatabases(): Promise<string[]> {
    return this.store.root.databases.map(({ name }) => name)
  }

  async getDatabase(name: string): Promise<Database | undefined> {
    const database = this.findDatabase(name)
    return database && { ...database, location: database.location && this.absolute(database.location) }
  }

  createDatabase({ name, location }: Database): Promise<void> {
    return this.change(async (root) => {
      if (this.findDatabase(name)) throw schemaExists(name)
      const database = { name, location: location && this.relative(location) }
      await this.store.commit({ ...root, databases: [...root.databases, database] })
    })
  }

  dropDatabase(name: string): Promise<void> {
    return this.change(async (root) => {
      if (name === DEFAULT_DATABASE) throw new SqlError('NOT_SUPPORTED', `The schema '${name}' cannot be dropped`)
      if (!this.findDatabase(name)) throw schemaNotFound(name)
      if (root.tables.some(({ database }) => database === name)) throw schemaNotEmpty(name)
      await this.store.commit({ ...root, databases: root.databases.filter((database) => database.name !== name) })
    })
  }

  async listTables(database: string): Promise<string[] | undefined> {
    if (!this.findDatabase(database)) return undefined
    return this.store.root.tables.filter((table) => table.database === database).map(({ name }) => name)
  }

  getTable(database: string, name: string): Promise<TableRecord | undefined> {
    return reporting(this.options.catalog, async () => {
      const entry = this.findTable(database, name)
      return entry && withLocation(this.store.get(entry.record), entry.location && this.absolute(entry.location))
    })
  }

  createTable(table: TableRecord): Promise<void> {
    return this.change(async (root) => this.store.commit(await this.withTable(root, table)))
  }

  dropTable(database: string, name: string): Promise<void> {
    return this.change(async (root) => {
      const entry = this.findTable(database, name)
      if (!entry) throw tableNotFound(database, name)
      const owned = entry.location && this.isManaged(entry) ? [entry.location] : []
      const tables = root.tables.filter((table) => table !== entry)
      await this.store.commit({ ...root, tables, abandoned: [...root.abandoned, ...owned] })
      await this.removeAbandoned()
    })
  }

  begin(location: string): Promise<string> {
    return this.change(async (root) => {
      const id = `${this.run}-${this.writesBegun}-`
      try {
        await this.store.commit({ ...root, writes: [...this.writes, { id, location: this.relative(location) }] })
      } finally {
        // Only now, so that at no moment is the write neither in the future nor in the root.
        this.writesBegun++
      }
      return id
    })
  }

  commit(id: string, created?: TableRecord): Promise<void> {
    return this.change(async (root) => {
      const writes = this.writes.filter((write) => write.id !== id)
      await this.store.commit({ ...(created ? await this.withTable(root, created) : root), writes })
    })
  }

  async abort(id: string): Promise<void> {
    const { catalog, discardWrite, liesIn, log } = this.options
    await this.change(async (root) => {
      const write = this.writes.find((write) => write.id === id)
      if (!write) return
      const location = this.absolute(write.location)
      await discardWrite(location, id, this.tableAt((other) => liesIn(other, location)) !== undefined)
      await this.store.commit({ ...root, writes: this.writes.filter((other) => other !== write) })
    }).catch((error: Error) => log(`Catalog ${catalog} could not clear up after a write: ${error.message}`))
  }

  uncommitted(): (name: string) => boolean {
    const { run, writes, writesBegun } = this
    return (name) =>
      (name.startsWith(run) && parseInt(name.slice(run.length + 1)) >= writesBegun) ||
      writes.some(({ id }) => name.startsWith(id))
  }

  async close(): Promise<void> {
    await this.serially(async () => (this.isClosed = true))
  }

  /** A table whose record is damaged can still be dropped, and keeps its files. */
  private isManaged({ record }: TableEntry): boolean {
    try {
      return this.store.get(record).tableType === 'MANAGED_TABLE'
    } catch {
      return false
    }
  }

  /** Each folder gets one try: by the time of a second, someone may have put it to another use. */
  private async removeAbandoned(): Promise<void> {
    const { root } = this.store
    const { liesIn } = this.options
    if (root.abandoned.length === 0) return
    for (const folder of root.abandoned.map((location) => this.absolute(location))) {
      const tenant = this.tableAt((location) => liesIn(location, folder) || liesIn(folder, location))
      const keep = (reason: string) => this.options.log(`Catalog ${this.options.catalog} left ${folder}: ${reason}`)
      if (tenant) keep(`table ${tenant.database}.${tenant.name} uses it`)
      else await this.options.removeFolder(folder).catch((error: Error) => keep(error.message))
    }
    await this.store.commit({ ...root, abandoned: [] })
  }

  /** Runs after every earlier change has ended, so that its checks still hold when it commits. */
  private change<T>(apply: (root: Root) => Promise<T>): Promise<T> {
    return this.serially(async () => {
      // The folder may be another server's by now.
      if (this.isClosed) throw new SqlError('SERVER_SHUTTING_DOWN', 'The server is shutting down')
      return reporting(this.options.catalog, () => apply(this.store.root))
    })
  }

  private get writes(): readonly OpenWrite[] {
    return this.store.root.writes ?? []
  }

  private async withTable(root: Root, table: TableRecord): Promise<Root> {
    const { database, name } = table
    if (!this.findDatabase(database)) throw schemaNotFound(database)
    if (this.findTable(database, name)) throw tableExists(database, name)
    const location = table.storage.location && this.relative(table.storage.location)
    const record = await this.store.add(withLocation(table, undefined))
    return { ...root, tables: [...root.tables, { database, name, location, record }] }
  }

  private tableAt(test: (location: string) => boolean): TableEntry | undefined {
    return this.store.root.tables.find(({ location }) => location && test(this.absolute(location)))
  }

  private findDatabase(name: string): Database | undefined {
    return this.store.root.databases.find((database) => database.name === name)
  }

  private findTable(database: string, name: string): TableEntry | undefined {
    return this.store.root.tables.find((table) => table.name === name && table.database === database)
  }

  private relative(location: string): string {
    const { warehouse } = this.options
    return isWithin(location, warehouse) ? `.${location.slice(warehouse.length)}` : location
  }

  private absolute(location: string): string {
    return location.startsWith('.') ? this.options.warehouse + location.slice(1) : location
  }
}

const isWithin = (location: string, folder: string) => `${location}/`.startsWith(`${folder}/`)

const withLocation = (table: TableRecord, location: string | undefined): TableRecord => ({
  ...table,
  storage: { ...table.storage, location },
})

async function reporting<T>(catalog: string, action: () => Promise<T>): Promise<T> {
  try {
    return await action()
  } catch (error) {
    if (error instanceof SqlError) throw error
    const message = `Catalog ${catalog} cannot use its metastore: ${(error as Error).message}`
    throw new SqlError('HIVE_METASTORE_ERROR', message, undefined, { cause: error })
  }
}
