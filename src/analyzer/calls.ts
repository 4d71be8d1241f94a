import { notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import { columnsIn, literal, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { DATE, UNKNOWN } from '../types/index.js'
import type { Clause } from './clause.js'
import type { Reuse } from './dialects/index.js'
import { analyze, condition } from './expressions.js'
import { INSIDE_AGGREGATE } from './grouping.js'
import { SESSION_FUNCTIONS, sessionValue } from './session-values.js'
import { adopt, call, caseOf, cast, coalesce, resolveAggregateCall, Untyped } from './typing.js'

const WINDOW_FUNCTIONS = new Set(
  'cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number'.split(' '),
)

interface SpecialForm {
  readonly arity: readonly [min: number, max: number]
  lower(args: readonly Expr[], reuse: Reuse): Expr
}

/** What is written as a call, but is no function of the library's. */
const SPECIAL_FORMS = new Map<string, SpecialForm>([
  ['coalesce', { arity: [1, Infinity], lower: (args) => coalesce(...args) }],
  ['date', { arity: [1, 1], lower: ([operand]) => cast(operand, DATE) }],
  ['if', { arity: [2, 3], lower: ([when, then, otherwise]) => caseOf([[when, then]], otherwise) }],
  ['nullif', { arity: [2, 2], lower: ([first, second], reuse) => nullIf(reuse(adopt(first, second.type)), second) }],
  ['position', { arity: [2, 2], lower: ([needle, text]) => call('strpos', text, needle) }],
  ['try', { arity: [1, 1], lower: ([attempt]) => ({ kind: 'try', type: attempt.type, args: [adopt(attempt)] }) }],
])

export function functionCall(clause: Clause, node: ast.Call): Expr {
  const name = functionName(clause, node)
  refuseUnsupported(name, node)
  const aggregate = clause.analysis.dialect.aggregates.has(name) || kindOfFunction(name) === 'aggregate'
  if (aggregate) return aggregateCall(clause, name, node)

  const args = node.args.map((arg) => analyze(clause, arg))
  const isSessionValue = args.length === 0 && SESSION_FUNCTIONS.includes(name)
  const result = isSessionValue ? sessionValue(clause.analysis, name) : applyFunction(clause, name, args)
  const modifier = node.distinct ? 'DISTINCT' : node.filter ? 'FILTER' : undefined
  if (modifier) throw new SqlError('FUNCTION_NOT_AGGREGATE', `${modifier} is only for aggregates, and ${name} is none`)
  return result
}

/** Calls what the name means in the session's dialect. */
export function applyFunction(clause: Clause, name: string, args: readonly Expr[]): Expr {
  const override = clause.analysis.dialect.functions.get(name)
  if (typeof override === 'string') return call(override, ...args)
  return override?.(args, clause.reuse) ?? specialForm(name, args, clause.reuse) ?? call(name, ...args)
}

export function applyOperator(clause: Clause, operator: string, left: Expr, right: Expr): Expr {
  const typed = (operand: Expr, other: Expr) =>
    other instanceof Untyped ? operand : adopt(operand, clause.analysis.dialect.typeBeside(operator, other.type))
  return applyFunction(clause, operator, [typed(left, right), typed(right, left)])
}

function functionName({ analysis: { dialect } }: Clause, node: ast.Call): string {
  const keys = node.name.map((part) => dialect.name(part).key)
  const isBuiltIn = keys.slice(0, -1).join('.') === dialect.functionSchema
  return keys.slice(isBuiltIn ? -1 : 0).join('.')
}

function refuseUnsupported(name: string, node: ast.Call): void {
  if (node.window) throw notSupported(`The window function ${name}`)
  if (WINDOW_FUNCTIONS.has(name)) throw new SqlError('MISSING_OVER', `Window function ${name} requires an OVER clause`)
  if (name === 'grouping') throw notSupported('GROUPING')
  if (node.orderBy) throw notSupported('ORDER BY inside an aggregate')
  if (node.withinGroup) throw notSupported('WITHIN GROUP')
  if (node.nullTreatment) throw notSupported(`${node.nullTreatment.toUpperCase()} NULLS`)
}

function specialForm(name: string, args: readonly Expr[], reuse: Reuse): Expr | undefined {
  const form = SPECIAL_FORMS.get(name)
  if (form && (args.length < form.arity[0] || args.length > form.arity[1])) {
    throw new SqlError('SYNTAX_ERROR', `Invalid number of arguments for '${name}' function`)
  }
  return form?.lower(args, reuse)
}

function nullIf(first: Expr, second: Expr): Expr {
  return caseOf([[call('=', first, adopt(second, first.type)), literal(UNKNOWN, null)]], first)
}

function aggregateCall({ analysis, grouping, name: clauseName }: Clause, name: string, node: ast.Call): Expr {
  if (!grouping) {
    const code = clauseName === INSIDE_AGGREGATE ? 'NESTED_AGGREGATION' : 'EXPRESSION_NOT_SCALAR'
    throw new SqlError(code, `${clauseName} cannot contain the aggregate ${name}`)
  }
  const inside = grouping.argumentClause
  const args = node.args.map((arg) => analyze(inside, arg))
  const filter = node.filter && condition(inside, node.filter, 'FILTER')

  // By the standard such an aggregate belongs to the enclosing query, and turns that one into an aggregation.
  const read = columnsIn(filter ? [...args, filter] : args)
  if (read.length > 0 && read.every((column) => inside.scope.outer?.provides(column))) {
    throw notSupported("An aggregate over only an enclosing query's columns")
  }

  const aggregate = (declared: string, ...operands: readonly Expr[]) => {
    const { returns, ...resolved } = resolveAggregateCall(declared, operands)
    return grouping.add({ ...resolved, filter, distinct: node.distinct === true }, returns)
  }
  return analysis.dialect.aggregates.get(name)?.(args, aggregate, inside.reuse) ?? aggregate(name, ...args)
}
