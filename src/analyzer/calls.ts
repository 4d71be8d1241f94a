import { notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { aggregateCall, groupingCall } from './aggregates.js'
import type { Clause } from './clause.js'
import type { Dialect } from './dialects/index.js'
import { analyzeArguments } from './lambdas.js'
import { SESSION_FUNCTIONS, sessionValue } from './session-values.js'
import { specialForm } from './special-forms.js'
import { adopt, callVariant, Untyped } from './typing.js'
import { takesNullTreatment, windowCall } from './windows.js'

export function functionCall(clause: Clause, node: ast.Call): Expr {
  const { dialect } = clause.analysis
  const name = functionName(dialect, node)
  const kind = kindOf(dialect, name)
  if (node.withinGroup) throw notSupported(`WITHIN GROUP after ${name}`)
  if (name === 'grouping') return groupingCall(clause, node)
  if (node.nullTreatment && !takesNullTreatment(name) && !dialect.ignoresStrayNullTreatment) {
    throw new SqlError('NULL_TREATMENT_NOT_ALLOWED', `Cannot specify null treatment clause for ${name} function`)
  }
  if (kind === 'window' && !node.window) {
    throw new SqlError('MISSING_OVER', `Window function ${name} requires an OVER clause`)
  }
  if (kind === 'aggregate' || kind === 'window') {
    return node.window ? windowCall(clause, name, node, node.window) : aggregateCall(clause, name, node)
  }

  const args = analyzeArguments(clause, name, node.args)
  const isSessionValue = args.length === 0 && SESSION_FUNCTIONS.has(name)
  const result = isSessionValue ? sessionValue(clause.analysis, name) : applyFunction(clause, name, args)
  if (node.window) throw new SqlError('FUNCTION_NOT_WINDOW', `Not a window function: ${name}`)
  const isDistinct = node.distinct && !dialect.ignoresStrayDistinct
  const modifier = isDistinct ? 'DISTINCT' : node.filter ? 'FILTER' : node.orderBy ? 'ORDER BY' : undefined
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
    specialForm(name, args, clause.reuse, (other, ...operands) => applyFunction(clause, other, operands)) ??
    callVariant(variants, name, args)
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
