import type { ColumnFactory, Query } from '../planner/index.js'
import type { Expr, Table } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'

export type DialectName = 'presto' | 'trino' | 'postgres'

/**
 * A value for `?` or `$n`. With no type it is text from a Postgres client, which takes its type from context as a bare
 * string does. With no value the statement is only being described.
 */
export interface Parameter {
  readonly type?: Type
  readonly value?: SqlValue
}

export interface AnalyzerContext {
  readonly dialect: DialectName
  readonly user: string
  readonly catalog?: string
  readonly schema?: string
  readonly timeZone: string
  /** What `version()` returns. */
  readonly version: string
  /** When the query began, in milliseconds from 1970. */
  readonly startTime: number
  readonly parameters: readonly Parameter[]
  readonly columns: ColumnFactory
  /** Throws `CATALOG_NOT_FOUND`, `SCHEMA_NOT_FOUND` or `TABLE_NOT_FOUND` with no position, which the analyzer adds. */
  getTable(catalog: string, schema: string, name: string): Promise<Table>
}

export interface AnalyzedQuery extends Query {
  readonly names: readonly string[]
  /** Declared or inferred, one for each parameter that the statement uses. */
  readonly parameterTypes: readonly Type[]
}

export declare function analyzeQuery(query: ast.Query, context: AnalyzerContext): Promise<AnalyzedQuery>

/** For expressions that read no table: table properties, and the arguments of EXECUTE. */
export declare function analyzeConstant(expression: ast.Expression, context: AnalyzerContext): Expr

export declare function resolveType(type: ast.TypeName, dialect: DialectName): Type
