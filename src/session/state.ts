import type { DialectName, SchemaName } from '../analyzer/index.js'
import type * as ast from '../sql/index.js'
import type { SessionOptions } from './api.js'
import { POSTGRES_SETTINGS } from './settings/postgres.js'
import { PRESTO_SETTINGS } from './settings/presto.js'
import { firstSchemaOf, searchPathOf } from './settings/search-path.js'
import { Settings } from './settings/settings.js'
import { zoneId } from './settings/time-zone.js'

export interface PreparedStatement {
  readonly text: string
  /** Those that `PREPARE name (types)` declared. */
  readonly parameterTypes: readonly ast.TypeNode[]
}

/** What a Postgres rollback restores. */
export interface Snapshot {
  readonly catalog: string | undefined
  readonly settings: Settings
}

/** It never holds a write, so ending it has only the session's own state to settle. */
export interface Transaction {
  status: 'open' | 'failed'
  readonly start: Snapshot
  readonly savepoints: { readonly name: string; readonly snapshot: Snapshot }[]
}

/** All that one statement can leave behind for the next. */
export class SessionState {
  readonly user: string
  /** Whether the client expects Postgres's settings and transactions, whichever dialect it goes on to choose. */
  readonly isPostgres: boolean
  readonly initial: Snapshot
  readonly prepared = new Map<string, PreparedStatement>()
  catalog: string | undefined
  settings: Settings
  transaction: Transaction | undefined
  /** Unused by a Postgres session, whose schema follows from its `search_path`. */
  #schema: string | undefined

  constructor({ dialect, user, catalog, schema, settings = new Map(), prepared, inTransaction }: SessionOptions) {
    this.user = user
    this.isPostgres = dialect === 'postgres'
    this.catalog = catalog?.toLowerCase()
    this.#schema = schema?.toLowerCase()
    if (this.isPostgres) {
      const searchPath = schema === undefined ? [] : [['search_path', searchPathOf([schema])] as const]
      const given = new Map([...searchPath, ...settings])
      this.settings = Settings.ofConnection(POSTGRES_SETTINGS, given, { dialect, session_authorization: user })
    } else {
      this.settings = Settings.ofRequest(PRESTO_SETTINGS, settings, { dialect })
    }
    for (const [name, text] of prepared ?? []) this.prepared.set(name, { text, parameterTypes: [] })
    this.initial = this.snapshot()
    if (inTransaction) this.begin()
  }

  get dialect(): DialectName {
    return this.settings.get('dialect') as DialectName
  }

  get schema(): string | undefined {
    return this.isPostgres ? firstSchemaOf(this.settings.get('search_path')) : this.#schema
  }

  get timeZone(): string {
    return zoneId(this.settings.get('timezone'), this.isPostgres)
  }

  use({ catalog, schema }: SchemaName): void {
    this.catalog = catalog
    if (this.isPostgres) this.set('search_path', searchPathOf([schema]))
    else this.#schema = schema
  }

  /** With no value, the setting returns to its default. */
  set(name: string, value: string | undefined): void {
    this.settings = this.settings.with(name, value)
  }

  /** Outside a transaction the value is checked, and then has nothing to last for. */
  setLocal(name: string, value: string | undefined): void {
    const settings = this.settings.withLocal(name, value)
    if (this.transaction) this.settings = settings
  }

  begin(): void {
    this.transaction = { status: 'open', start: this.snapshot(), savepoints: [] }
  }

  snapshot(): Snapshot {
    return { catalog: this.catalog, settings: this.settings }
  }

  restore({ catalog, settings }: Snapshot): void {
    this.catalog = catalog
    this.settings = settings
  }
}
