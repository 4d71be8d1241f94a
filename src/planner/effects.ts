import { scalarImplementation, type Implementation } from '../functions/index.js'
import { argsOf, someExpr, type Call, type Expr } from '../spi/index.js'
import { BOOLEAN, isInteger, MAX_DECIMAL_PRECISION, physicalOf, type Type } from '../types/index.js'
import { and, coalesce, isLiteral, memoized, MIRRORED, operandOf, or, TRUE } from './exprs.js'
import { readsColumns, readsOnly, type ColumnIds } from './exprs.js'
import { widening } from './widening.js'

/** What an expression may do besides giving a value, which limits where it may be moved. */

export const implementationOf: (call: Call) => Implementation = memoized((call) =>
  scalarImplementation(
    call.name,
    call.args.map(({ type }) => type),
  ),
)

/** Functions that are known to have one answer for any arguments. All others are taken to be able to fail. */
const TOTAL_FUNCTIONS = new Set([
  ...MIRRORED.keys(),
  ...['not', 'is null', 'is distinct from'],
  ...['length', 'lower', 'upper', 'trim', 'ltrim', 'rtrim', 'substr', 'substring', 'starts_with', 'cardinality'],
  ...['year', 'quarter', 'month', 'week', 'day', 'day_of_week', 'day_of_year', 'hour', 'minute', 'second'],
])

export const isVolatile = (expr: Expr): boolean =>
  someExpr(expr, (part) => part.kind === 'call' && !TOTAL_FUNCTIONS.has(part.name) && !!implementationOf(part).volatile)

/** Whether some row might make the expression raise an error. */
export function canFail(expr: Expr): boolean {
  if (expr.kind === 'try') return false
  if (expr.kind === 'call' && !isTotalCall(expr)) return true
  if (expr.kind === 'cast' && !isTotalCast(expr.args[0].type, expr.type)) return true
  return argsOf(expr).some(canFail)
}

function isTotalCall({ name, args, type }: Call): boolean {
  const hasLiteralOperands = args.every((arg, i) => i === 0 || arg.kind === 'literal')
  switch (name) {
    case '+':
    case '-':
    case '*':
    case 'negate':
      return physicalOf(type) === 'float' || isRoomyDecimal(type)
    case '/':
    case '%':
      if (physicalOf(type) === 'float') return true
      if (!hasLiteralOperands || isLiteral(args[1], 0)) return false
      return isInteger(type) ? !isLiteral(args[1], -1) : isRoomyDecimal(type)
    case '<':
    case '<=':
    case '>':
    case '>=':
      return physicalOf(args[0].type) !== 'nested'
    case 'like':
      return args.length === 2 || hasLiteralOperands
    default:
      return TOTAL_FUNCTIONS.has(name)
  }
}

/** The type of a result has digits enough for any operands, unless it was cut off at the limit. */
const isRoomyDecimal = (type: Type): boolean => type.kind === 'decimal' && type.precision < MAX_DECIMAL_PRECISION

function isTotalCast(from: Type, to: Type): boolean {
  const isNumber = isInteger(from) || from.kind === 'decimal' || from.kind === 'real'
  return (isNumber && to.kind === 'double') || widening(from, to) !== undefined
}

/** Whether it makes no difference on which other rows the expression runs, or how often. */
export const isHarmless = (expr: Expr): boolean => !canFail(expr) && !isVolatile(expr)

/** The condition, but true where it would fail: such a row is left for the original to judge. */
export const lenient = (condition: Expr): Expr => coalesce({ kind: 'try', type: BOOLEAN, args: [condition] }, TRUE)

/** The condition of which this is the `lenient` form. */
export function strictFormOf(expr: Expr): Expr | undefined {
  if (expr.kind !== 'coalesce' || !isLiteral(expr.args[1], true)) return undefined
  return expr.args[0].kind === 'try' ? expr.args[0].args[0] : undefined
}

/**
 * A harmless condition on the given columns alone that is true wherever this one is true or fails, so that it may run
 * early as well: `(a = 1 AND b = 2) OR (a = 3 AND b = 4)` implies `a = 1 OR a = 3`.
 */
export function implied(condition: Expr, ids: ColumnIds): Expr {
  if (readsOnly(condition, ids) && isHarmless(condition)) return condition
  if (condition.kind === 'and') return and(condition.args.map((arg) => implied(arg, ids)))
  if (condition.kind === 'or') return or(condition.args.map((arg) => implied(arg, ids)))
  return readsOnly(condition, ids) && readsColumns(condition) && !isVolatile(condition) ? lenient(condition) : TRUE
}

/** Whether the expression is NULL whenever all of these columns are. */
export function propagatesNulls(expr: Expr, ids: ColumnIds): boolean {
  const propagates = (arg: Expr) => propagatesNulls(arg, ids)
  switch (expr.kind) {
    case 'column':
      return ids.has(expr.id)
    case 'literal':
      return expr.value === null
    case 'call':
      return expr.args.some(propagates) && !implementationOf(expr).acceptsNulls
    case 'cast':
    case 'try':
    case 'field':
    case 'in':
      return propagates(expr.args[0])
    case 'and':
    case 'or':
    case 'coalesce':
      return expr.args.every(propagates)
    case 'case':
      return expr.args.every((arg, i) => (i % 2 === 0 && i < expr.args.length - 1) || propagates(arg))
    case 'array':
    case 'row':
    case 'lambda':
    case 'variable':
      return false
  }
}

/** Whether the condition cannot be true when all of these columns are NULL. */
export function rejectsNulls(condition: Expr, ids: ColumnIds): boolean {
  if (condition.kind === 'and') return condition.args.some((arg) => rejectsNulls(arg, ids))
  if (condition.kind === 'or') return condition.args.every((arg) => rejectsNulls(arg, ids))
  return propagatesNulls(operandOf('is null', operandOf('not', condition)) ?? condition, ids)
}
