import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'

/** A column of a plan. Its `id` is unique within a query; its `name` only serves EXPLAIN. */
export interface Column {
  readonly kind: 'column'
  readonly type: Type
  readonly id: number
  readonly name: string
}

/** A parameter of an enclosing lambda. Its id comes from the same series as the columns'. */
export interface Variable extends Omit<Column, 'kind'> {
  readonly kind: 'variable'
}

export interface Literal {
  readonly kind: 'literal'
  readonly type: Type
  readonly value: SqlValue
}

/**
 * A scalar function, whose arguments already have the types that `resolveScalar` asked for. Operators are functions:
 * `+ - * / % negate = <> < <= > >= not like []`, `is null` and `is distinct from`.
 */
export interface Call {
  readonly kind: 'call'
  readonly type: Type
  readonly name: string
  readonly args: readonly Expr[]
}

/**
 * What is not a function because it decides which of its arguments to evaluate, or takes any type.
 *
 * | Kind | Arguments |
 * | --- | --- |
 * | `and`, `or` | two or more conditions |
 * | `case` | condition, result, condition, result..., and last the result for no match |
 * | `coalesce` | candidates |
 * | `in` | the value, then the list, all of one type |
 * | `cast` | the value, to become `type` |
 * | `try` | the value, which is NULL where it would raise an error of bad data; `TRY_CAST` is a `try` of a `cast` |
 * | `array`, `row` | elements or fields |
 * | `lambda` | the body, then the variables. Its type is a `FunctionType`, and it is only ever an argument of a call. |
 */
export interface Form {
  readonly kind: 'and' | 'or' | 'case' | 'coalesce' | 'in' | 'cast' | 'try' | 'array' | 'row' | 'lambda'
  readonly type: Type
  readonly args: readonly Expr[]
}

/** A field of a row, counted from 0. */
export interface Field {
  readonly kind: 'field'
  readonly type: Type
  readonly index: number
  readonly args: readonly [Expr]
}

/** A typed expression with every coercion spelled out. It is plain data and means the same in every dialect. */
export type Expr = Column | Variable | Literal | Call | Form | Field

export const literal = (type: Type, value: SqlValue): Literal => ({ kind: 'literal', type, value })

export const argsOf = (expr: Expr): readonly Expr[] => ('args' in expr ? expr.args : [])

/** Whether the expression or any part of it passes the test. */
export function someExpr(expr: Expr, test: (part: Expr) => boolean): boolean {
  return test(expr) || argsOf(expr).some((arg) => someExpr(arg, test))
}

/** The columns that the expressions read, each once. */
export function columnsIn(exprs: readonly Expr[]): Column[] {
  const found = new Map<number, Column>()
  const visit = (expr: Expr): void =>
    expr.kind === 'column' ? void found.set(expr.id, expr) : argsOf(expr).forEach(visit)
  exprs.forEach(visit)
  return [...found.values()]
}

export function conjunctsOf(expr: Expr): Expr[] {
  return expr.kind === 'and' ? expr.args.flatMap(conjunctsOf) : [expr]
}
