import type { Expression } from './expressions.js'
import type { Identifier, Located, QualifiedName, TypeNode } from './names.js'
import type { Query } from './queries.js'

export interface ParsedStatement {
  readonly statement: Statement
  /** From its first token to its last, without the semicolon. */
  readonly text: string
  /** How many `?` it has, or its highest `$n`. Those inside a PREPARE count for the inner statement only. */
  readonly parameterCount: number
}

/** `name = value` in a `WITH (...)` list. */
export interface Property {
  readonly name: Identifier
  readonly value: Expression
}
export interface ColumnDefinition {
  readonly name: Identifier
  readonly type: TypeNode
  readonly notNull: boolean
  readonly comment?: string
}
export interface CreateSchema extends Located {
  readonly kind: 'createSchema'
  readonly name: QualifiedName
  readonly ifNotExists: boolean
  readonly properties: readonly Property[]
}
export interface CreateTable extends Located {
  readonly kind: 'createTable'
  readonly name: QualifiedName
  readonly ifNotExists: boolean
  readonly columns: readonly ColumnDefinition[]
  readonly comment?: string
  readonly properties: readonly Property[]
}
export interface CreateTableAs extends Omit<CreateTable, 'kind' | 'columns'> {
  readonly kind: 'createTableAs'
  readonly columns?: readonly Identifier[]
  readonly query: Query
  readonly withData: boolean
}
export interface Insert extends Located {
  readonly kind: 'insert'
  readonly name: QualifiedName
  readonly columns?: readonly Identifier[]
  readonly query: Query
}
export interface DropSchema extends Located {
  readonly kind: 'dropSchema'
  readonly name: QualifiedName
  readonly ifExists: boolean
  readonly cascade: boolean
}
export interface DropTable extends Located {
  readonly kind: 'dropTable'
  readonly name: QualifiedName
  readonly ifExists: boolean
}
export interface Use extends Located {
  readonly kind: 'use'
  readonly catalog?: Identifier
  readonly schema: Identifier
}

export interface LikeFilter {
  readonly pattern: string
  readonly escape?: string
}
export interface ShowCatalogs extends Located {
  readonly kind: 'showCatalogs'
  readonly like?: LikeFilter
}
export interface ShowSchemas extends Located {
  readonly kind: 'showSchemas'
  readonly catalog?: Identifier
  readonly like?: LikeFilter
}
export interface ShowTables extends Located {
  readonly kind: 'showTables'
  readonly schema?: QualifiedName
  readonly like?: LikeFilter
}
/** Also `DESCRIBE table`. */
export interface ShowColumns extends Located {
  readonly kind: 'showColumns'
  readonly table: QualifiedName
  readonly like?: LikeFilter
}
export interface ShowFunctions extends Located {
  readonly kind: 'showFunctions'
  readonly schema?: QualifiedName
  readonly like?: LikeFilter
}
export interface ShowCreate extends Located {
  readonly kind: 'showCreate'
  readonly object: 'schema' | 'table' | 'view' | 'materialized view'
  readonly name: QualifiedName
}
/** `SHOW STATS FOR t` is read as `SHOW STATS FOR (SELECT * FROM t)`. */
export interface ShowStats extends Located {
  readonly kind: 'showStats'
  readonly query: Query
}
export interface ShowGrants extends Located {
  readonly kind: 'showGrants'
  readonly table?: QualifiedName
}
/** Also `SHOW CURRENT ROLES` and `SHOW ROLE GRANTS`. */
export interface ShowRoles extends Located {
  readonly kind: 'showRoles'
  readonly granted: boolean
  readonly catalog?: Identifier
}
export interface ShowSession extends Located {
  readonly kind: 'showSession'
  readonly like?: LikeFilter
}
export interface Explain extends Located {
  readonly kind: 'explain'
  readonly analyze: boolean
  /** In lower case: `(TYPE LOGICAL, COSTS)` is `{ type: 'logical', costs: 'true' }`. */
  readonly options: Readonly<Record<string, string>>
  readonly statement: Statement
}

/** `PREPARE name FROM ...` or `PREPARE name (types) AS ...` */
export interface Prepare extends Located {
  readonly kind: 'prepare'
  readonly name: Identifier
  readonly parameterTypes: readonly TypeNode[]
  readonly body: ParsedStatement
}
/** `EXECUTE name USING ...` or `EXECUTE name (...)` */
export interface Execute extends Located {
  readonly kind: 'execute'
  readonly name: Identifier
  readonly args: readonly Expression[]
}
export interface ExecuteImmediate extends Located {
  readonly kind: 'executeImmediate'
  readonly sql: string
  readonly args: readonly Expression[]
}
export interface Deallocate extends Located {
  readonly kind: 'deallocate'
  /** Absent for `ALL`. */
  readonly name?: Identifier
}
export interface DescribeInput extends Located {
  readonly kind: 'describeInput'
  readonly name: Identifier
}
export interface DescribeOutput extends Located {
  readonly kind: 'describeOutput'
  readonly name: Identifier
}

export type IsolationLevel = 'read uncommitted' | 'read committed' | 'repeatable read' | 'serializable'
export interface TransactionModes {
  readonly isolation?: IsolationLevel
  readonly readOnly?: boolean
}
export interface StartTransaction extends Located {
  readonly kind: 'startTransaction'
  /** Postgres's command tag repeats the spelling. */
  readonly spelling: 'BEGIN' | 'START TRANSACTION'
  readonly modes: TransactionModes
}
/** Also `END`. */
export interface Commit extends Located {
  readonly kind: 'commit'
}
/** Also `ABORT`. */
export interface Rollback extends Located {
  readonly kind: 'rollback'
}
/** `SAVEPOINT name`, `RELEASE name` or `ROLLBACK TO name` */
export interface Savepoint extends Located {
  readonly kind: 'savepoint'
  readonly action: 'create' | 'release' | 'rollback'
  readonly name: Identifier
}
/** `SET TRANSACTION ...`, or for the session, `SET SESSION CHARACTERISTICS AS TRANSACTION ...` */
export interface SetTransaction extends Located {
  readonly kind: 'setTransaction'
  readonly scope: 'transaction' | 'session'
  readonly modes: TransactionModes
}

/**
 * Presto's `SET SESSION a.b = 1` and Postgres's `SET [SESSION | LOCAL] a TO x, y`. Setting names are dotted and in
 * lower case. Keyword forms go by their Postgres names: `TIME ZONE` is `timezone`, `SCHEMA` is `search_path`, `NAMES`
 * is `client_encoding` and `TRANSACTION ISOLATION LEVEL` is `transaction_isolation`.
 */
export interface SetSetting extends Located {
  readonly kind: 'set'
  readonly name: string
  readonly local: boolean
  /** Empty for `DEFAULT`. A bare word, such as `on` or `public`, is a string in lower case. */
  readonly values: readonly Expression[]
}
export interface ResetSetting extends Located {
  readonly kind: 'reset'
  /** Absent for `ALL`. */
  readonly name?: string
}
export interface ShowSetting extends Located {
  readonly kind: 'showSetting'
  /** Absent for `ALL`. */
  readonly name?: string
}
export interface DiscardAll extends Located {
  readonly kind: 'discardAll'
}

export type Statement =
  | Query
  | CreateSchema
  | CreateTable
  | CreateTableAs
  | Insert
  | DropSchema
  | DropTable
  | Use
  | ShowCatalogs
  | ShowSchemas
  | ShowTables
  | ShowColumns
  | ShowFunctions
  | ShowCreate
  | ShowStats
  | ShowGrants
  | ShowRoles
  | ShowSession
  | Explain
  | Prepare
  | Execute
  | ExecuteImmediate
  | Deallocate
  | DescribeInput
  | DescribeOutput
  | StartTransaction
  | Commit
  | Rollback
  | Savepoint
  | SetTransaction
  | SetSetting
  | ResetSetting
  | ShowSetting
  | DiscardAll
