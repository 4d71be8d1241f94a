import { notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import { literal, type Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { DATE, typeName, UNKNOWN } from '../types/index.js'
import { aggregateCall, groupingCall } from './aggregates.js'
import type { Clause } from './clause.js'
import type { Dialect, Reuse } from './dialects/index.js'
import { analyzeArguments } from './lambdas.js'
import { SESSION_FUNCTIONS, sessionValue } from './session-values.js'
import { adopt, call, caseOf, cast, coalesce, typesOf, Untyped, variantOf } from './typing.js'
import { windowCall } from './windows.js'

interface SpecialForm {
  readonly arity: readonly [min: number, max: number]
  lower(args: readonly Expr[], reuse: Reuse): Expr
}

/** What is written as a call, but is no function of the library's. */
const SPECIAL_FORMS = new Map<string, SpecialForm>([
  ['at time zone', { arity: [2, 2], lower: ([operand, zone]) => atTimeZone(operand, zone) }],
  ['coalesce', { arity: [1, Infinity], lower: (args) => coalesce(...args) }],
  ['date', { arity: [1, 1], lower: ([operand]) => cast(operand, DATE) }],
  ['if', { arity: [2, 3], lower: ([when, then, otherwise]) => caseOf([[when, then]], otherwise) }],
  ['nullif', { arity: [2, 2], lower: ([first, second], reuse) => nullIf(reuse(adopt(first, second.type)), second) }],
  ['position', { arity: [2, 2], lower: ([needle, text]) => call('strpos', text, needle) }],
  ['try', { arity: [1, 1], lower: ([attempt]) => ({ kind: 'try', type: attempt.type, args: [adopt(attempt)] }) }],
])

export function functionCall(clause: Clause, node: ast.Call): Expr {
  const { dialect } = clause.analysis
  const name = functionName(dialect, node)
  const kind = kindOf(dialect, name)
  if (node.withinGroup) throw notSupported(`WITHIN GROUP after ${name}`)
  if (name === 'grouping') return groupingCall(clause, node)
  if (node.nullTreatment && !takesNullTreatment(name)) {
    throw new SqlError('NULL_TREATMENT_NOT_ALLOWED', `Cannot specify null treatment clause for ${name} function`)
  }
  if (kind === 'window' && !node.window) {
    throw new SqlError('MISSING_OVER', `Window function ${name} requires an OVER clause`)
  }
  if (kind === 'aggregate' || kind === 'window') {
    return node.window ? windowCall(clause, name, node, node.window) : aggregateCall(clause, name, node)
  }

  const args = analyzeArguments(clause, name, node.args)
  const isSessionValue = args.length === 0 && SESSION_FUNCTIONS.includes(name)
  const result = isSessionValue ? sessionValue(clause.analysis, name) : applyFunction(clause, name, args)
  if (node.window) throw new SqlError('FUNCTION_NOT_WINDOW', `Not a window function: ${name}`)
  const modifier = node.distinct ? 'DISTINCT' : node.filter ? 'FILTER' : node.orderBy ? 'ORDER BY' : undefined
  if (modifier) throw new SqlError('FUNCTION_NOT_AGGREGATE', `${modifier} is only for aggregates, and ${name} is none`)
  return result
}

/** Calls what the name means in the session's dialect. */
export function applyFunction(clause: Clause, name: string, args: readonly Expr[]): Expr {
  const { functions, variants } = clause.analysis.dialect
  const override = functions.get(name)
  if (typeof override === 'string') return applyFunction(clause, override, args)
  return (
    override?.(args, clause.reuse) ??
    specialForm(name, args, clause.reuse) ??
    call(variantOf(variants, name, typesOf(args)), ...args)
  )
}

export function applyOperator(clause: Clause, operator: string, left: Expr, right: Expr): Expr {
  const typed = (operand: Expr, other: Expr) =>
    other instanceof Untyped ? operand : adopt(operand, clause.analysis.dialect.typeBeside(operator, other.type))
  return applyFunction(clause, operator, [typed(left, right), typed(right, left)])
}

function functionName(dialect: Dialect, node: ast.Call): string {
  const keys = node.name.map((part) => dialect.name(part).key)
  const isBuiltIn = keys.slice(0, -1).join('.') === dialect.functionSchema
  return keys.slice(isBuiltIn ? -1 : 0).join('.')
}

function kindOf({ aggregates, variants }: Dialect, name: string) {
  return aggregates.has(name) ? 'aggregate' : (kindOfFunction(`${variants} ${name}`) ?? kindOfFunction(name))
}

const takesNullTreatment = (name: string) => ['lead', 'lag', 'first_value', 'last_value', 'nth_value'].includes(name)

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

function atTimeZone(operand: Expr, zone: Expr): Expr {
  if (operand.type.kind.startsWith('time')) return call('at_timezone', operand, zone)
  throw new SqlError('TYPE_MISMATCH', `AT TIME ZONE takes a time or a timestamp, not ${typeName(operand.type)}`)
}
