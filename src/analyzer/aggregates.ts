import { isDeepStrictEqual } from 'node:util'
import { notSupported, SqlError } from '../errors/index.js'
import { columnsIn, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { isOrderable } from '../types/index.js'
import type { Clause } from './clause.js'
import { condition, value } from './expressions.js'
import { INSIDE_AGGREGATE, type Grouping } from './grouping.js'
import { analyzeArguments } from './lambdas.js'
import { ordering } from './ordering.js'
import { requireComparable, resolveCall, typesOf, variantOf } from './typing.js'

export function aggregateCall(clause: Clause, name: string, node: ast.Call): Expr {
  const grouping = groupingOf(clause, `the aggregate ${name}`)
  const inside = grouping.argumentClause
  const args = analyzeArguments(inside, name, node.args)
  const filter = node.filter && condition(inside, node.filter, 'FILTER')
  const distinct = node.distinct === true
  const isSorted = distinct && isOrderable(args[0].type) && clause.analysis.dialect.sortedWhenDistinct.includes(name)
  const implied = isSorted ? [{ key: node.args[0], descending: false }] : undefined
  const orderBy = (node.orderBy ?? implied)?.map((item) => ordering(inside, item))

  // By the standard such an aggregate belongs to the enclosing query, and turns that one into an aggregation.
  const read = columnsIn(filter ? [...args, filter] : args)
  if (read.length > 0 && read.every((column) => inside.scope.outer?.provides(column))) {
    throw notSupported("An aggregate over only an enclosing query's columns")
  }
  if (distinct) {
    for (const arg of args) requireComparable(arg, 'DISTINCT')
    if (orderBy?.some(({ expr }) => !args.some((arg) => isDeepStrictEqual(arg, expr)))) {
      const message = 'For aggregate function with DISTINCT, ORDER BY expressions must appear in arguments'
      throw new SqlError('EXPRESSION_NOT_IN_DISTINCT', message)
    }
  }
  return lowerAggregate(inside, name, args, ({ returns, ...call }) =>
    grouping.add({ ...call, filter, distinct, ...(orderBy && { orderBy }) }, returns),
  )
}

/** What the name means in the session's dialect, made of the declared functions that `add` turns into columns. */
export function lowerAggregate(
  { analysis: { dialect }, reuse }: Clause,
  name: string,
  args: readonly Expr[],
  add: (call: ReturnType<typeof resolveCall>) => Expr,
): Expr {
  const aggregate = (declared: string, ...operands: readonly Expr[]) => add(resolveCall(declared, operands))
  const lowered = dialect.aggregates.get(name)?.(args, aggregate, reuse)
  return lowered ?? aggregate(variantOf(dialect.variants, name, typesOf(args)), ...args)
}

export function groupingCall(clause: Clause, node: ast.Call): Expr {
  const { keyClause, sets } = groupingOf(clause, 'GROUPING')
  if (!sets) throw new SqlError('MISSING_GROUP_BY', 'GROUPING can only be used with a GROUP BY')
  return sets.absence(node.args.map((arg) => value(keyClause, arg)))
}

function groupingOf({ allowed, name }: Clause, what: string): Grouping {
  if (allowed.grouping) return allowed.grouping
  const code = name === INSIDE_AGGREGATE ? 'NESTED_AGGREGATION' : 'EXPRESSION_NOT_SCALAR'
  throw new SqlError(code, `${name} cannot contain ${what}`)
}
