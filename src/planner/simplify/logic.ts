import { literal, type Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { implementationOf, isHarmless } from '../effects.js'
import { and, conjuncts, fingerprint, isLiteral, not, operandOf, or, predicate } from '../exprs.js'

/** f(NULL) → NULL, for a function that does not look at NULLs. */
export function propagateNull(expr: Expr): Expr | undefined {
  if (expr.kind !== 'call' || !expr.args.some((arg) => isLiteral(arg, null))) return undefined
  return implementationOf(expr).acceptsNulls ? undefined : literal(expr.type, null)
}

const OPPOSITE: ReadonlyMap<string, string> = new Map([
  ['=', '<>'],
  ['<>', '='],
  ['<', '>='],
  ['<=', '>'],
  ['>', '<='],
  ['>=', '<'],
])

/** De Morgan's laws, which hold with three values too, and NOT (a < b) → a >= b, which does not hold for NaN. */
export function pushNegation(expr: Expr): Expr | undefined {
  const operand = operandOf('not', expr)
  if (operand?.kind === 'and') return or(operand.args.map(not))
  if (operand?.kind === 'or') return and(operand.args.map(not))
  if (operand?.kind !== 'call') return undefined
  if (operand.name === 'not') return operand.args[0]
  const opposite = OPPOSITE.get(operand.name)
  const isOrdered = ({ type }: Expr) => physicalOf(type) === 'exact' || physicalOf(type) === 'bytes'
  return opposite && operand.args.every(isOrdered) ? predicate(opposite, ...operand.args) : undefined
}

/** (a AND b) AND TRUE → a AND b, and a AND FALSE → FALSE. Likewise for OR. */
export function flattenConnective(expr: Expr): Expr | undefined {
  if (expr.kind !== 'and' && expr.kind !== 'or') return undefined
  const isReducible = expr.args.some((arg) => arg.kind === expr.kind || isLiteral(arg, true) || isLiteral(arg, false))
  return isReducible ? (expr.kind === 'and' ? and : or)(expr.args) : undefined
}

/** (a AND b) OR (a AND c) → a AND (b OR c), unless `a` can fail, since it would come out from behind its guards. */
export function factorDisjunction(expr: Expr): Expr | undefined {
  if (expr.kind !== 'or') return undefined
  const branches = expr.args.map((arg) => new Map(conjuncts(arg).map((part) => [fingerprint(part), part])))
  const common = new Map(
    [...branches[0]].filter(([key, part]) => branches.every((branch) => branch.has(key)) && isHarmless(part)),
  )
  if (common.size === 0) return undefined
  const rests = expr.args.map((arg) => and(conjuncts(arg).filter((part) => !common.has(fingerprint(part)))))
  return and([...common.values(), or(rests)])
}

/** A CASE or COALESCE whose first test is a literal is either decided by it or can do without it. */
export function dropDecidedBranches(expr: Expr): Expr | undefined {
  if ((expr.kind !== 'case' && expr.kind !== 'coalesce') || expr.args[0].kind !== 'literal') return undefined
  const [first, second] = expr.args
  if (expr.kind === 'case' ? isLiteral(first, true) : !isLiteral(first, null))
    return expr.kind === 'case' ? second : first
  const args = expr.args.slice(expr.kind === 'case' ? 2 : 1)
  return args.length === 1 ? args[0] : { ...expr, args }
}
