import { argsOf, conjunctsOf, literal, type Column, type Expr, type Literal } from '../spi/index.js'
import { BOOLEAN, childTypes, isZoned, sameType, typeName, type Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'

/** Making, comparing and taking apart expressions. */

export const TRUE = literal(BOOLEAN, true)
export const FALSE = literal(BOOLEAN, false)

export const isLiteral = (expr: Expr, value: SqlValue): boolean => expr.kind === 'literal' && expr.value === value

export const predicate = (name: string, ...args: Expr[]): Expr => ({ kind: 'call', type: BOOLEAN, name, args })
export const not = (operand: Expr): Expr => predicate('not', operand)
export const notDistinct = (left: Expr, right: Expr): Expr => not(predicate('is distinct from', left, right))
export const coalesce = (...args: Expr[]): Expr => ({ kind: 'coalesce', type: args[0].type, args })

export const cast = (value: Expr, type: Type): Expr =>
  sameType(value.type, type) ? value : { kind: 'cast', type, args: [value] }

/** The value where the condition is true, and NULL elsewhere, where the value is not evaluated. */
export function onlyWhen(condition: Expr, value: Expr): Expr {
  if (isLiteral(condition, true)) return value
  return { kind: 'case', type: value.type, args: [condition, value, literal(value.type, null)] }
}

/** The first argument, if this is a call of the named function. */
export const operandOf = (name: string, expr: Expr | undefined): Expr | undefined =>
  expr?.kind === 'call' && expr.name === name ? expr.args[0] : undefined

export const and = (args: readonly Expr[]): Expr => connect('and', args, TRUE, FALSE)
export const or = (args: readonly Expr[]): Expr => connect('or', args, FALSE, TRUE)

function connect(kind: 'and' | 'or', operands: readonly Expr[], neutral: Literal, decisive: Literal): Expr {
  const args: Expr[] = []
  for (const operand of operands) {
    if (isLiteral(operand, decisive.value)) return decisive
    if (operand.kind === kind) operand.args.forEach((arg) => args.push(arg))
    else if (!isLiteral(operand, neutral.value)) args.push(operand)
  }
  return args.length > 1 ? { kind, type: BOOLEAN, args } : (args[0] ?? neutral)
}

/** None for a condition that is missing or TRUE. */
export const conjuncts = (condition: Expr | undefined): Expr[] =>
  !condition || isLiteral(condition, true) ? [] : conjunctsOf(condition)

/** Each comparison, and the one that holds with its operands swapped. */
export const MIRRORED: ReadonlyMap<string, string> = new Map([
  ['=', '='],
  ['<>', '<>'],
  ['<', '>'],
  ['<=', '>='],
  ['>', '<'],
  ['>=', '<='],
])

/** Varchars of any length are compared with no cast. */
export const areHeldAlike = (a: Type, b: Type): boolean =>
  (a.kind === 'varchar' && b.kind === 'varchar') || sameType(a, b)

/** Whether equal values can be told apart, by their zones, so that one may not stand in for another. */
export const hasZones = (type: Type): boolean => isZoned(type) || childTypes(type).some(hasZones)

/** The same array if the function changes no item. */
export function mapShared<T>(items: readonly T[], change: (item: T) => T): readonly T[] {
  const changed = items.map(change)
  return changed.every((item, i) => item === items[i]) ? items : changed
}

export function mapArgs(expr: Expr, change: (arg: Expr) => Expr): Expr {
  if (!('args' in expr)) return expr
  const args = mapShared(expr.args, change)
  if (args === expr.args) return expr
  return expr.kind === 'field' ? { ...expr, args: [args[0]] } : { ...expr, args }
}

/** What replaces each column, by id. */
export type Substitution = ReadonlyMap<number, Expr>

export function substitute(expr: Expr, substitution: Substitution): Expr {
  if (expr.kind === 'column') return substitution.get(expr.id) ?? expr
  return mapArgs(expr, (arg) => substitute(arg, substitution))
}

/** Some columns, by id. */
export type ColumnIds = Pick<ReadonlySet<number>, 'has'>

export const idsOf = (columns: readonly Column[]): Set<number> => new Set(columns.map(({ id }) => id))

export function readsAny(expr: Expr, ids: ColumnIds): boolean {
  return expr.kind === 'column' ? ids.has(expr.id) : argsOf(expr).some((arg) => readsAny(arg, ids))
}

export function readsOnly(expr: Expr, ids: ColumnIds): boolean {
  return expr.kind === 'column' ? ids.has(expr.id) : argsOf(expr).every((arg) => readsOnly(arg, ids))
}

export const readsColumns = (expr: Expr): boolean => expr.kind === 'column' || argsOf(expr).some(readsColumns)

/** Remembers a fact about an expression or plan, which never changes, for as long as that lives. */
export function memoized<Node extends object, Fact>(find: (node: Node) => Fact): (node: Node) => Fact {
  const known = new WeakMap<Node, Fact>()
  return (node) => {
    let fact = known.get(node)
    if (fact === undefined) known.set(node, (fact = find(node)))
    return fact
  }
}

/** Equal for expressions that are written alike. */
export function fingerprint(expr: Expr): string {
  if (expr.kind === 'column' || expr.kind === 'variable') return `#${expr.id}`
  if (expr.kind === 'literal') return `${typeName(expr.type)} ${valueFingerprint(expr.value)}`
  const head = expr.kind === 'call' ? expr.name : expr.kind === 'field' ? expr.index : expr.kind
  return `${head}:${typeName(expr.type)}(${expr.args.map(fingerprint).join()})`
}

function valueFingerprint(value: SqlValue): string {
  if (Array.isArray(value)) return `[${value.map(valueFingerprint).join()}]`
  if (typeof value === 'string') return JSON.stringify(value)
  return Object.is(value, -0) ? '-0' : String(value)
}

/** The items that pass the test, and the others. */
export function partition<T>(items: readonly T[], test: (item: T) => boolean): [T[], T[]] {
  const parts: [T[], T[]] = [[], []]
  for (const item of items) parts[test(item) ? 0 : 1].push(item)
  return parts
}

/** The items that have the same key, for each key. */
export function groupedBy<T>(items: readonly T[], keyOf: (item: T) => string): T[][] {
  const groups = new Map<string, T[]>()
  for (const item of items) {
    const key = keyOf(item)
    groups.set(key, [...(groups.get(key) ?? []), item])
  }
  return [...groups.values()]
}
