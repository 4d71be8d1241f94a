import { SqlError, type Position } from '../errors/index.js'
import type { ColumnFactory } from '../planner/index.js'
import type { Expr, Table } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import type { TableName } from './catalog-names.js'
import type { Dialect, DialectName } from './dialects/index.js'
import type { Relation, Scope } from './scope.js'
import type { Source } from './sources.js'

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
  /** How many rounds WITH RECURSIVE may take, if there is a limit. */
  readonly maxRecursionDepth?: number
  readonly parameters: readonly Parameter[]
  readonly columns: ColumnFactory
  /** Throws `CATALOG_NOT_FOUND`, `SCHEMA_NOT_FOUND` or `TABLE_NOT_FOUND` with no position, which the analyzer adds. */
  getTable(name: TableName): Promise<Table>
}

/** What all parts of one statement's analysis share. */
export interface Analysis {
  readonly context: AnalyzerContext
  readonly dialect: Dialect
  readonly sources: ReadonlyMap<ast.TableReference, Source>
  /** The columns that each WITH query may be correlated with: those around its definition, not around its use. */
  readonly definitionScopes: Map<ast.NamedQuery, Scope | undefined>
  /** What the name of a recursive WITH query stands for while its recursive part is planned. */
  readonly latestRounds: Map<ast.NamedQuery, Relation>
  /** The lambdas so far, each with a shape that is equal for those that differ only in their variables. */
  readonly lambdas: { readonly shape: Expr; readonly lambda: Expr }[]
  /** For parameters that came without a type, the one that their context gave them. */
  readonly inferredTypes: Map<number, Type>
}

/** Gives the error a position, unless something closer to its cause already has. */
export function locate(error: unknown, position: Position): unknown {
  if (!(error instanceof SqlError) || error.position) return error
  return new SqlError(error.code, error.message, position, { cause: error })
}

export function at<Result>({ position }: ast.Located, work: () => Result): Result {
  try {
    return work()
  } catch (error) {
    throw locate(error, position)
  }
}
