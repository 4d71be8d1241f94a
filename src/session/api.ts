import type { DialectName, Parameter } from '../analyzer/index.js'
import type { Progress } from '../executor/index.js'
import type { Encoding, ResultPage } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import type { Type } from '../types/index.js'

export type { DialectName, Parameter, Progress }

/** All that a protocol sees of the server. */
export interface Engine {
  readonly version: string
  hasCatalog(name: string): boolean
  /** Cheap and holds nothing that needs closing: the HTTP protocol opens one for each statement. */
  openSession(options: SessionOptions): Session
}

export interface SessionOptions {
  readonly dialect: DialectName
  readonly user: string
  readonly catalog?: string
  readonly schema?: string
  /** Start-up parameters or session properties. `timezone` is one of them in every dialect. */
  readonly settings?: ReadonlyMap<string, string>
  /** The text of statements made with PREPARE, by name. */
  readonly prepared?: ReadonlyMap<string, string>
  readonly inTransaction?: boolean
}

/** One parsed statement. Protocols pass it back without looking at the tree. */
export interface Statement {
  readonly text: string
  readonly tree: ast.Statement
  /** How many `?` it has, or its highest `$n`. */
  readonly parameterCount: number
}

/** Statements change the readonly fields; a protocol compares them before and after to tell its client. */
export interface Session {
  readonly catalog: string | undefined
  readonly schema: string | undefined
  /** By lower-case name. A Postgres session starts with those that its clients expect, such as `server_version`. */
  readonly settings: ReadonlyMap<string, string>
  readonly prepared: ReadonlyMap<string, string>
  readonly transaction: 'idle' | 'open' | 'failed'

  /** A Postgres session takes any number of statements, even none; the others take exactly one. */
  parse(sql: string): Statement[]
  /** Runs nothing. */
  describe(statement: Statement, parameterTypes: readonly (Type | undefined)[]): Promise<Description>
  /** Resolves when a query is planned or a write is ready to start, or when any other statement has had its effect. */
  execute(statement: Statement, options: ExecuteOptions): Promise<Execution>
  /** Tells the session of an error, wherever it arose: an open Postgres transaction then takes only its end. */
  failTransaction(): void
}

export interface ResultColumn {
  readonly name: string
  readonly type: Type
}

export interface Description {
  readonly parameterTypes: readonly Type[]
  /** Undefined for a statement that returns no rows. */
  readonly columns: readonly ResultColumn[] | undefined
}

export interface ExecuteOptions {
  readonly parameters?: readonly Parameter[]
  readonly encoding: Encoding
  /** Abort it with an `SqlError` to cancel. A protocol that stops reading early must abort, or leave `pages`. */
  readonly signal: AbortSignal
}

export interface Execution {
  /** `SELECT`, `SHOW`, `EXPLAIN`, `CREATE TABLE`, `USE`, `SET`, `BEGIN`...: a Postgres command tag, less any count. */
  readonly command: string
  readonly columns: readonly ResultColumn[] | undefined
  /** The query runs only a little ahead of whoever reads this. */
  readonly pages: AsyncGenerator<ResultPage, void>
  readonly progress: Readonly<Progress>
  /**
   * Present for a write, which reading `pages` carries out. `rows` is set once it is committed. A cancellation may come
   * too late to stop that, so only the way in which `pages` ends tells the outcome.
   */
  readonly written?: { readonly rows?: number }
}
