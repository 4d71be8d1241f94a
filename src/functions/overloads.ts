import { SqlError } from '../errors/index.js'
import {
  arrayOf,
  asDecimal,
  canCoerce,
  char,
  commonSuperType,
  decimal,
  isComparable,
  isInteger,
  isOrderable,
  mapOf,
  rowOf,
  sameType,
  timestamp,
  TINYINT,
  typeName,
  UNKNOWN,
  varchar,
  type Type,
} from '../types/index.js'

/** How scalar and aggregate functions state what they take, and how a call finds its overload. */

/** What each pattern has come to stand for in one call. */
type Bindings = Map<Pattern, Type>

/** A result type that depends on the arguments. */
export interface Derived {
  readonly text: string
  derive(args: readonly Type[], bindings: Bindings): Type
}

/** A parameter that takes many types. As a result type, it is what it stood for among the parameters. */
export interface Pattern extends Derived {
  /** The type to which an argument must be cast; undefined if it does not fit. */
  accept(arg: Type, bindings: Bindings): Type | undefined
}

export type Parameter = Type | Pattern

const textOf = (type: Type | Derived) => ('text' in type ? type.text : typeName(type))

export const derived = (text: string, derive: (args: readonly Type[]) => Type): Derived => ({ text, derive })

/** Types of one sort, of which each argument keeps its own. As a result type, it is the first such argument's. */
export function family(text: string, nearestMember: (arg: Type) => Type | undefined): Pattern {
  const pattern: Pattern = {
    text,
    accept(arg, bindings) {
      const member = nearestMember(arg)
      if (member && !bindings.has(pattern)) bindings.set(pattern, member)
      return member
    },
    derive: (_, bindings) => bindings.get(pattern)!,
  }
  return pattern
}

/** One type wherever it appears in a signature: the common super type of those arguments. */
export function variable(text: string, nearestMember: (arg: Type) => Type | undefined): Pattern {
  const pattern: Pattern = {
    text,
    accept(arg, bindings) {
      const member = nearestMember(arg)
      const common = member && commonSuperType(bindings.get(pattern) ?? UNKNOWN, member)
      if (common) bindings.set(pattern, common)
      return common
    },
    derive: (_, bindings) => bindings.get(pattern)!,
  }
  return pattern
}

/** Takes the types of one kind as they are, and any other that converts to the kind's `narrowest` type. */
const ofKind = (narrowest: Type) => (arg: Type) =>
  arg.kind === narrowest.kind ? arg : canCoerce(arg, narrowest) ? narrowest : undefined

const anyValue = (arg: Type) => (arg.kind === 'function' ? undefined : arg)

/** Variables for a signature that needs more than those below. */
export const anyVariable = (text: string): Pattern => variable(text, anyValue)
export const comparableVariable = (text: string): Pattern =>
  variable(text, (arg) => (isComparable(arg) ? arg : undefined))

export const ANY = family('any', anyValue)
export const ANY_DECIMAL = family('decimal(p,s)', (arg) => (arg.kind === 'unknown' ? decimal(1, 0) : asDecimal(arg)))
export const ANY_VARCHAR = family('varchar(x)', ofKind(varchar(0)))
export const ANY_CHAR = family('char(x)', (arg) =>
  arg.kind === 'varchar' ? commonSuperType(arg, char(0)) : ofKind(char(0))(arg),
)
export const ANY_TIMESTAMP = family('timestamp(p)', ofKind(timestamp(0)))

export const T = anyVariable('T')
export const V = anyVariable('V')
export const U = anyVariable('U')
export const COMPARABLE = comparableVariable('K')
export const ORDERABLE = variable('E', (arg) => (isOrderable(arg) ? arg : undefined))
/** Tinyint, smallint, integer or bigint. */
export const INTEGRAL = variable('integral', (arg) => (isInteger(arg) ? arg : ofKind(TINYINT)(arg)))
export const ONE_TIMESTAMP = variable('timestamp(p)', ofKind(timestamp(0)))

export function arrayPattern(element: Pattern): Pattern {
  return {
    text: `array(${element.text})`,
    accept(arg, bindings) {
      if (arg.kind !== 'array' && arg.kind !== 'unknown') return undefined
      const accepted = element.accept(arg.kind === 'array' ? arg.element : arg, bindings)
      return accepted && arrayOf(accepted)
    },
    derive: (args, bindings) => arrayOf(element.derive(args, bindings)),
  }
}

export function mapPattern(key: Pattern, value: Pattern): Pattern {
  return {
    text: `map(${key.text},${value.text})`,
    accept(arg, bindings) {
      if (arg.kind !== 'map' && arg.kind !== 'unknown') return undefined
      const map = arg.kind === 'map' ? arg : mapOf(arg, arg)
      const [keys, values] = [key.accept(map.key, bindings), value.accept(map.value, bindings)]
      return keys && values && mapOf(keys, values)
    },
    derive: (args, bindings) => mapOf(key.derive(args, bindings), value.derive(args, bindings)),
  }
}

/** An argument keeps the names of its fields, and a result has none. */
export function rowPattern(...fields: readonly Pattern[]): Pattern {
  return {
    text: `row(${fields.map(textOf).join(',')})`,
    accept(arg, bindings) {
      const row = arg.kind === 'unknown' ? rowOf(fields.map(() => ({ type: arg }))) : arg
      if (row.kind !== 'row' || row.fields.length !== fields.length) return undefined
      const types = fields.map((field, i) => field.accept(row.fields[i].type, bindings))
      return types.every((type) => !!type) ? rowOf(types.map((type, i) => ({ ...row.fields[i], type }))) : undefined
    },
    derive: (args, bindings) => rowOf(fields.map((field) => ({ type: field.derive(args, bindings) }))),
  }
}

/** A lambda. Its variables take their types from the other arguments, and its body is cast to what `returns` asks. */
export function lambdaPattern(parameters: readonly Parameter[], returns: Parameter): Pattern {
  const settled = (parameter: Parameter, bindings: Bindings) => accept(parameter, UNKNOWN, bindings) ?? UNKNOWN
  return {
    text: `function(${[...parameters, returns].map(textOf).join(',')})`,
    accept(arg, bindings) {
      if (arg.kind !== 'function' || arg.parameters.length !== parameters.length) return undefined
      const result = accept(returns, arg.returns, bindings)
      return (
        result && { kind: 'function', parameters: parameters.map((type) => settled(type, bindings)), returns: result }
      )
    },
    derive: (_, bindings) => settled(returns, bindings),
  }
}

export interface Overload {
  readonly args: readonly Parameter[]
  /** The last parameter may be repeated. */
  readonly variadic?: boolean
  readonly returns: Type | Derived
  readonly volatile?: boolean
}

export interface Declaration<O extends Overload> {
  /** The function's own name, then its aliases. */
  readonly names: readonly string[]
  /** Absent for operators and dialects' variants, which are not listed. */
  readonly doc?: string
  /** Where none suits a call better than another, the first is taken. */
  readonly overloads: readonly O[]
}

/** A function as it applies to some argument types. */
export interface Signature {
  /** The declared name, where an alias was asked for. */
  readonly name: string
  /** What each argument must first be cast to. Resolving these types again gives the same signature. */
  readonly args: readonly Type[]
  readonly returns: Type
}

export interface FunctionInfo {
  readonly name: string
  readonly kind: 'scalar' | 'aggregate' | 'window'
  readonly args: string
  readonly returns: string
  readonly volatile: boolean
  readonly doc: string
}

interface Candidate<O> {
  readonly overload: O
  readonly args: readonly Type[]
  readonly bindings: Bindings
}

function accept(parameter: Parameter, arg: Type, bindings: Bindings): Type | undefined {
  if ('accept' in parameter) return parameter.accept(arg, bindings)
  if (!canCoerce(arg, parameter)) return undefined
  // A shorter varchar is held just as a longer one is, and a cast would hide its column from the planner.
  return arg.kind === 'varchar' && parameter.kind === 'varchar' ? arg : parameter
}

function apply<O extends Overload>(overload: O, given: readonly Type[]): Candidate<O> | undefined {
  const count = overload.args.length
  if (overload.variadic ? given.length < count : given.length !== count) return undefined
  const bindings: Bindings = new Map()
  const cast = (arg: Type, i: number) => accept(overload.args[Math.min(i, count - 1)], arg, bindings)
  // The first pass settles the variables, so that the second casts every argument to their final types.
  return given.every(cast) ? { overload, bindings, args: given.map((arg, i) => cast(arg, i)!) } : undefined
}

const converts = (from: readonly Type[], to: readonly Type[]) => from.every((type, i) => canCoerce(type, to[i]))

const LAMBDA_ARITIES = [1, 2, 3]

/** The functions of one kind, by name. */
export class Registry<O extends Overload> {
  /** Families may share a name, as strings and arrays do `reverse`. */
  readonly #declarations = new Map<string, Declaration<O>[]>()

  constructor(
    private readonly kind: FunctionInfo['kind'],
    declarations: readonly Declaration<O>[],
  ) {
    for (const declaration of declarations) {
      for (const name of declaration.names)
        this.#declarations.set(name, [...(this.#declarations.get(name) ?? []), declaration])
    }
  }

  has(name: string): boolean {
    return this.#declarations.has(name)
  }

  /** Picks the most specific overload, as Presto does: the one whose arguments would convert to those of the others. */
  resolve(name: string, args: readonly Type[]): { signature: Signature; overload: O } | undefined {
    const declarations = this.#declarations.get(name) ?? []
    let best: Candidate<O> | undefined
    for (const overload of declarations.flatMap(({ overloads }) => overloads)) {
      const candidate = apply(overload, args)
      if (!candidate) continue
      const isExact = candidate.args.every((type, i) => sameType(type, args[i]))
      if (isExact || !best || (converts(candidate.args, best.args) && !converts(best.args, candidate.args)))
        best = candidate
      if (isExact) break
    }
    if (!best) return undefined
    const { overload } = best
    const returns = 'derive' in overload.returns ? overload.returns.derive(best.args, best.bindings) : overload.returns
    const [ownName] = declarations.find(({ overloads }) => overloads.includes(overload))!.names
    return { overload, signature: { name: ownName, args: best.args, returns } }
  }

  /** See `lambdaParameters` in the index. */
  lambdaParameters(name: string, args: readonly (Type | number)[], position: number): readonly Type[] | undefined {
    const lambda = this.#resolveWithLambdas(name, args)?.args[position]
    if (lambda?.kind === 'function') return lambda.parameters
    for (const [i, given] of args.entries()) {
      if (typeof given !== 'number') continue
      const wanted = LAMBDA_ARITIES.find((arity) => this.#resolveWithLambdas(name, args.with(i, arity)))
      if (wanted)
        throw new SqlError(
          'INVALID_PARAMETER_USAGE',
          `Expected a lambda that takes ${wanted} argument(s) but got ${given}`,
        )
    }
    return undefined
  }

  #resolveWithLambdas(name: string, args: readonly (Type | number)[]): Signature | undefined {
    const types = args.map((arg): Type =>
      typeof arg === 'number'
        ? { kind: 'function', parameters: Array<Type>(arg).fill(UNKNOWN), returns: UNKNOWN }
        : arg,
    )
    return this.resolve(name, types)?.signature
  }

  /** `resolve` for a call that has been analyzed, and so cannot fail to resolve. */
  overloadOf(name: string, args: readonly Type[]): O {
    const resolved = this.resolve(name, args)
    if (!resolved) throw new TypeError(`No function ${name}(${args.map(typeName).join(', ')})`)
    return resolved.overload
  }

  list(): FunctionInfo[] {
    const named = [...this.#declarations].flatMap(([name, all]) => all.map((declaration) => ({ name, ...declaration })))
    return named.flatMap(({ name, doc, overloads }) =>
      doc === undefined
        ? []
        : overloads.map(({ args, variadic, returns, volatile = false }) => ({
            name,
            kind: this.kind,
            args: args.map(textOf).join(', ') + (variadic ? '...' : ''),
            returns: textOf(returns),
            volatile,
            doc,
          })),
    )
  }
}
