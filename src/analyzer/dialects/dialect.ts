import type { Expr } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import type { Type } from '../../types/index.js'
import type { Name } from '../scope.js'

/** Makes an operand safe to write more than once. */
export type Reuse = (expr: Expr) => Expr

/** Spells a function out in declared ones. It gives undefined for arguments on which the declared one is right. */
export type Lowering = (args: readonly Expr[], reuse: Reuse) => Expr | undefined

/** `aggregate` adds a declared aggregate, with the DISTINCT and FILTER of the call that is being lowered. */
export type AggregateLowering = (
  args: readonly Expr[],
  aggregate: (name: string, ...args: readonly Expr[]) => Expr,
  reuse: Reuse,
) => Expr | undefined

/** Every choice on which Presto, Trino and Postgres differ. The rest of the analyzer never asks which one it has. */
export interface Dialect {
  // Names
  name(identifier: ast.Identifier): Name
  /** For a select item with no alias. A column with no name at all reaches the client as `_col` and its number. */
  columnName(expression: ast.Expression): Name | undefined
  valuesColumnName(index: number): Name | undefined
  /** What may qualify a built-in function. */
  readonly functionSchema: string
  /** Bare words that mean the current user, unless a column has the name. */
  readonly userKeywords: readonly string[]

  // Queries
  /** Whether DESC puts NULLs first. */
  readonly nullsAreLargest: boolean
  /** Whether `x` in `ORDER BY x + 1` may be an alias of the select list. */
  readonly sortExpressionsSeeAliases: boolean
  readonly groupsByAlias: boolean
  /** Whether `a.id` can still be read after `a JOIN b USING (id)`. */
  readonly qualifiesUsingColumns: boolean
  /** Whether `t(a, b)` may rename only the first columns. */
  readonly allowsFewerAliases: boolean
  /** Whether `lead` and `lag` need an ORDER BY, and refuse a frame and a NULL offset. */
  readonly checksNeighbourWindows: boolean
  /** Whether IGNORE NULLS may follow a function to which it means nothing. */
  readonly ignoresStrayNullTreatment: boolean
  /** Whether DISTINCT may come before the arguments of a scalar function. */
  readonly ignoresStrayDistinct?: boolean
  /** Whether the column of a function in FROM is named for the function, or else for its alias. */
  readonly namesFunctionColumns: boolean
  /** The aggregates that take their values in order when they are DISTINCT. */
  readonly sortedWhenDistinct: readonly string[]

  // Types and literals
  type(node: ast.TypeNode): Type
  readonly timestampPrecision: number
  number(text: string): Expr
  string(text: string): Expr
  binary(hex: string): Expr
  typedLiteral(text: string, type: ast.TypeNode): Expr
  interval(node: ast.IntervalLiteral): Expr

  // Values with no type of their own
  /** The type of a parameter to which nothing gives one. */
  readonly untypedParameter: Type
  /** The type that an untyped operand takes when the other has this one. */
  typeBeside(operator: string, other: Type): Type
  /** Text as a value of the wanted kind, with the length or scale that the text needs. */
  read(text: string, wanted: Type): Expr

  // Operations
  cast(operand: Expr, type: ast.TypeNode, reuse: Reuse): Expr
  /** `operand BETWEEN low AND high`, given what its two comparisons make of it. */
  between(comparisons: Expr, bounds: readonly Expr[]): Expr
  extract(field: string, operand: Expr, reuse: Reuse): Expr
  /** A function declared as `presto round` is what `round` means where this is `presto`, for the arguments it takes. */
  readonly variants?: string
  /** The functions and operators that do not mean the declared one of their name. A string names the one they mean. */
  readonly functions: ReadonlyMap<string, string | Lowering>
  readonly aggregates: ReadonlyMap<string, AggregateLowering>
}
