/** Builds typed expressions, spelling out each coercion. Errors leave here without a position. */
import { SqlError } from '../errors/index.js'
import {
  castImplementation,
  kindOfFunction,
  resolveAggregate,
  resolveScalar,
  resolveWindowFunction,
  type Signature,
} from '../functions/index.js'
import { literal, type Expr, type Literal } from '../spi/index.js'
import {
  BOOLEAN,
  canCoerce,
  commonSuperType,
  isComparable,
  isInteger,
  rowOf,
  sameType,
  typeName,
  UNKNOWN,
  type Type,
} from '../types/index.js'
import { decimalToDouble, shiftDigits, type Exact } from '../values/index.js'
import { noSuchFunction } from './missing-functions.js'

/** A bare string in Postgres, or a parameter of no declared type. It has `type` only if its context wants no other. */
export class Untyped implements Literal {
  readonly kind = 'literal'
  readonly #read: (wanted: Type) => Expr

  constructor(
    readonly type: Type,
    readonly value: string | null,
    read: (wanted: Type) => Expr,
  ) {
    this.#read = read
  }

  /** Of the wanted kind, but with the length or scale that its own text needs, so that nothing is cut off. */
  readAs(wanted: Type): Expr {
    return wanted.kind === 'unknown' ? literal(this.type, this.value) : this.#read(wanted)
  }
}

/** Settles the type of an untyped expression, and leaves any other alone. */
export const adopt = (expr: Expr, wanted: Type = UNKNOWN): Expr =>
  expr instanceof Untyped ? expr.readAs(wanted) : expr

export const typesOf = (exprs: readonly Expr[]): Type[] => exprs.map(({ type }) => type)

/** Changes the type by a cast that is known to exist. */
export function convert(expr: Expr, type: Type): Expr {
  const typed = adopt(expr, type)
  if (sameType(typed.type, type)) return typed
  if (typed.kind === 'lambda' && type.kind === 'function') {
    const [body, ...variables] = typed.args
    return { kind: 'lambda', type, args: [convert(body, type.returns), ...variables] }
  }
  return (typed.kind === 'literal' ? widen(typed, type) : undefined) ?? { kind: 'cast', type, args: [typed] }
}

export function cast(expr: Expr, type: Type): Expr {
  const typed = adopt(expr, type)
  if (!canCoerce(typed.type, type) && !castImplementation(typed.type, type)) {
    throw new SqlError('TYPE_MISMATCH', `Cannot cast ${typeName(typed.type)} to ${typeName(type)}`)
  }
  return convert(typed, type)
}

/** Coerces to the type that a clause or an operand must have. */
export function expectType(expr: Expr, type: Type, what: string): Expr {
  const typed = adopt(expr, type)
  if (!canCoerce(typed.type, type)) {
    throw new SqlError('TYPE_MISMATCH', `${what} must be of type ${typeName(type)}, not ${typeName(typed.type)}`)
  }
  return convert(typed, type)
}

export function superType(types: readonly Type[], what: string): Type {
  return types.reduce((a, b) => {
    const common = commonSuperType(a, b)
    if (!common) throw new SqlError('TYPE_MISMATCH', `${what} have incompatible types: ${typeName(a)}, ${typeName(b)}`)
    return common
  }, UNKNOWN)
}

/** Coerces all to their common type. */
export function unify(exprs: readonly Expr[], what: string): Expr[] {
  const wanted = superType(typesOf(exprs.filter((expr) => !(expr instanceof Untyped))), what)
  const typed = exprs.map((expr) => adopt(expr, wanted))
  const type = superType(typesOf(typed), what)
  return typed.map((expr) => convert(expr, type))
}

/** A call of a declared function or operator, whatever the dialect would make of that name. */
export function call(name: string, ...args: readonly Expr[]): Expr {
  const resolved = resolveCall(name, args)
  return { kind: 'call', type: resolved.returns, name: resolved.name, args: resolved.args }
}

/** The name under which a dialect has its own form of a function for these arguments, or else the name itself. */
export function variantOf(variants: string | undefined, name: string, args: readonly Type[]): string {
  const variant = `${variants} ${name}`
  return variants && kindOfFunction(variant) && (signatureOf(variant, args) || !kindOfFunction(name)) ? variant : name
}

/** A call of the dialect's own form of a function, if that takes the arguments once the untyped ones are read. */
export function callVariant(variants: string | undefined, name: string, args: readonly Expr[]): Expr {
  const asTyped = variantOf(variants, name, typesOf(args))
  const isSettled = asTyped !== name || !args.some((arg) => arg instanceof Untyped)
  return call(isSettled ? asTyped : variantOf(variants, name, knownTypesOf(args)), ...args)
}

const knownTypesOf = (exprs: readonly Expr[]) => exprs.map((expr) => (expr instanceof Untyped ? UNKNOWN : expr.type))

export function signatureOf(name: string, args: readonly Type[]): Signature | undefined {
  return resolveScalar(name, args) ?? resolveAggregate(name, args) ?? resolveWindowFunction(name, args)
}

export function requireComparable<Typed extends Expr>(expr: Typed, what: string): Typed {
  if (isComparable(expr.type)) return expr
  throw new SqlError('TYPE_MISMATCH', `${typeName(expr.type)} is not comparable, and so cannot be used in ${what}`)
}

export const not = (operand: Expr): Expr => call('not', operand)

export const isPresent = (operand: Expr): Expr => not(call('is null', operand))

export function and(conditions: readonly Expr[]): Expr {
  return conditions.length === 1 ? conditions[0] : { kind: 'and', type: BOOLEAN, args: conditions }
}

export function or(conditions: readonly Expr[]): Expr {
  return conditions.length === 1 ? conditions[0] : { kind: 'or', type: BOOLEAN, args: conditions }
}

export function caseOf(branches: readonly (readonly [when: Expr, then: Expr])[], otherwise?: Expr): Expr {
  const results = unify([...branches.map(([, then]) => then), otherwise ?? literal(UNKNOWN, null)], 'CASE results')
  const args = branches.flatMap(([when], index) => [expectType(when, BOOLEAN, 'A CASE condition'), results[index]])
  return { kind: 'case', type: results[0].type, args: [...args, results[branches.length]] }
}

export function coalesce(...candidates: readonly Expr[]): Expr {
  const args = unify(candidates, 'COALESCE operands')
  return args.length === 1 ? args[0] : { kind: 'coalesce', type: args[0].type, args }
}

export function row(fields: readonly Expr[]): Expr {
  const args = fields.map((field) => adopt(field))
  return { kind: 'row', type: rowOf(args.map(({ type }) => ({ type }))), args }
}

/** The fields of a row, or undefined for any other type. */
export function fieldsOf(expr: Expr): readonly Expr[] | undefined {
  if (expr.type.kind !== 'row') return undefined
  if (expr.kind === 'row') return expr.args
  return expr.type.fields.map(({ type }, index) => ({ kind: 'field', type, index, args: [expr] }))
}

/** A function of any kind, with its arguments coerced. */
export function resolveCall(name: string, args: readonly Expr[]): { name: string; args: Expr[]; returns: Type } {
  let typed = args
  let signature = signatureOf(name, typesOf(args))
  if (args.some((arg) => arg instanceof Untyped)) {
    const wanted = (signature ?? signatureOf(name, knownTypesOf(args)))?.args
    typed = args.map((arg, index) => adopt(arg, wanted?.[index]))
    signature = signatureOf(name, typesOf(typed))
  }
  if (!signature) throw noSuchFunction(name, typesOf(typed))
  const { args: wanted } = signature
  return { ...signature, args: typed.map((arg, index) => convert(arg, wanted[index])) }
}

/** The planner folds any cast of a literal, but by generating code, which a list of thousands cannot afford. */
function widen({ type: from, value }: Literal, to: Type): Literal | undefined {
  if (value === null) return literal(to, null)
  if (!canCoerce(from, to)) return undefined
  if (isInteger(to) || (from.kind === 'varchar' && to.kind === 'varchar')) return literal(to, value)
  if (!isInteger(from) && from.kind !== 'decimal') return undefined
  const scale = from.kind === 'decimal' ? from.scale : 0
  if (to.kind === 'decimal') return literal(to, shiftDigits(value as Exact, to.scale - scale))
  return to.kind === 'double' ? literal(to, decimalToDouble(value as Exact, scale)) : undefined
}
