import { box, js, onlyWhen, unbox, type Code, type Emitter, type Value } from '../codegen/index.js'
import type { Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import type { Declaration, Overload } from './overloads.js'

export type { Signature } from './overloads.js'

/** One place in a query where a function is called. */
export interface CallSite {
  readonly args: readonly Type[]
  readonly returns: Type
  /** The value of each argument that is a literal, so that a pattern is compiled once. */
  readonly literals: readonly (SqlValue | undefined)[]
  /** The session's, as a name or an offset. */
  readonly timeZone: string
}

/** A function or cast, ready for the executor. The registry makes this of a plain function too. */
export interface Implementation {
  /** Unless this is set, a NULL argument gives NULL and `emit` sees only values that are not. */
  readonly acceptsNulls?: boolean
  /** Gives another value each time, so it is neither folded, repeated nor moved. */
  readonly volatile?: boolean
  /** May take long on small arguments, so it is not folded on the main thread. */
  readonly slow?: boolean
  emit(g: Emitter, args: readonly Value[], site: CallSite): Value
}

export type Emit = Implementation['emit']

/** Each function annotates its own parameters, with the `SqlValue` forms of the types that it declares. */
type Plain<Result> = (...args: never[]) => Result

/** Ordinary TypeScript: the function itself, or what makes it once for each call site. */
type PlainForms<Result> =
  | { readonly impl: Plain<Result>; readonly prepare?: never }
  | { readonly prepare: (site: CallSite) => Plain<Result>; readonly impl?: never }

type PlainBody = (
  | (PlainForms<NonNullable<SqlValue>> & { readonly nullable?: false })
  | (PlainForms<SqlValue> & { readonly nullable: true })
) & {
  /** Promises `-(2 ** bits) <= result < 2 ** bits`, which keeps a bigint in a narrow lane. */
  readonly bits?: number
  readonly emit?: never
}

/** A function is either plain or, if it is hot, an emitter. */
export type Body = Omit<Implementation, 'emit'> &
  (PlainBody | { readonly emit: Emit; readonly impl?: never; readonly prepare?: never })

export type ScalarOverload = Overload & Body
export type Scalar = Declaration<ScalarOverload>

/** A function that users call by its name, or by any of the names given. */
export function scalar(names: string | readonly string[], doc: string, ...overloads: ScalarOverload[]): Scalar {
  return { names: [names].flat(), doc, overloads }
}

/** An operator, or a function that only the analyzer calls. */
export const hidden = (name: string, ...overloads: ScalarOverload[]): Scalar => ({ names: [name], overloads })

export function implementationOf(body: Body): Implementation {
  if (body.emit) return body
  const { acceptsNulls, volatile, slow } = body
  return { acceptsNulls, volatile, slow, emit: (g, args, site) => emitPlain(g, body, args, site) }
}

function emitPlain(g: Emitter, body: PlainBody, args: readonly Value[], site: CallSite): Value {
  const impl = (body.impl ?? body.prepare(site)) as (...args: SqlValue[]) => SqlValue
  const result = g.constant(g.call(impl, ...boxArguments(g, args, site)))
  const value = () => unbox(g, site.returns, result, body.bits)
  return body.nullable ? onlyWhen(g, site.returns, js`${result} !== null`, value) : value()
}

/** A literal is handed over as it is, rather than made anew for each row. */
export function boxArguments(g: Emitter, args: readonly Value[], site: CallSite): Code<SqlValue>[] {
  return args.map((arg, i) => (site.literals[i] === undefined ? box(g, arg) : g.bind(site.literals[i])))
}

/** Repeats `compile` only when its arguments change, so a pattern or a unit that is a literal is compiled once. */
export function rememberLast<A, B, Compiled>(compile: (a: A, b?: B) => Compiled): (a: A, b?: B) => Compiled {
  let last: { a: A; b?: B; compiled: Compiled } | undefined
  return (a, b) => {
    if (!last || last.a !== a || last.b !== b) last = { a, b, compiled: compile(a, b) }
    return last.compiled
  }
}
