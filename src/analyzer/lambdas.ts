import { isDeepStrictEqual } from 'node:util'
import { notSupported, SqlError } from '../errors/index.js'
import { lambdaParameters } from '../functions/index.js'
import { mapArgs } from '../planner/exprs.js'
import type { Expr, Variable } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { sameType, UNKNOWN, type Type } from '../types/index.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { analyze, containsQuery, value } from './expressions.js'
import { noSuchFunction } from './missing-functions.js'
import { typesOf, variantOf } from './typing.js'

/** A decimal state may gain one digit in each round, up to its 38. */
const MAX_ROUNDS = 40

/** Rounds multiply where lambdas are nested. */
const MAX_LAMBDAS = 5000

/**
 * The arguments of a call. A lambda's variables take their types from the other arguments, and its result may widen
 * those in turn, as in `reduce(bigints, 0, (sum, x) -> sum + x, ...)`. So it is analyzed until they hold still.
 */
export function analyzeArguments(clause: Clause, name: string, nodes: readonly ast.Expression[]): Expr[] {
  const args = nodes.map((node) => (node.kind === 'lambda' ? node.parameters.length : analyze(clause, node)))
  const known = () => args.map((arg) => (typeof arg === 'number' ? arg : arg.type))

  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = [...args]
    nodes.forEach((node, index) => {
      if (node.kind !== 'lambda') return
      const types = parameterTypes(clause.analysis, name, known(), index)
      if (!takes(args[index], types)) args[index] = at(node, () => lambda(clause, node, types))
    })
    if (args.every((arg, index) => arg === before[index])) return args.filter((arg) => typeof arg !== 'number')
  }
  throw new SqlError('TYPE_MISMATCH', `The types of the lambdas of ${name} keep growing`)
}

function parameterTypes({ dialect }: Analysis, name: string, args: readonly (Type | number)[], index: number) {
  const types = args.map((arg): Type =>
    typeof arg === 'number' ? { kind: 'function', parameters: Array<Type>(arg).fill(UNKNOWN), returns: UNKNOWN } : arg,
  )
  const parameters = lambdaParameters(variantOf(dialect.variants, name, types), args, index)
  if (!parameters) throw noSuchFunction(name, types)
  return parameters
}

function takes(arg: Expr | number, types: readonly Type[]): boolean {
  if (typeof arg === 'number' || arg.type.kind !== 'function') return false
  return arg.type.parameters.every((type, index) => sameType(type, types[index]))
}

function lambda({ analysis, scope, allowed }: Clause, node: ast.Lambda, types: readonly Type[]): Expr {
  if (containsQuery(node.body)) throw notSupported('A subquery inside a lambda')
  const keys = node.parameters.map((parameter) => analysis.dialect.name(parameter).key)
  const variables = keys.map((key, index): Variable => {
    if (keys.indexOf(key) < index) throw new SqlError('AMBIGUOUS_NAME', `Variable '${key}' is ambiguous`)
    return { ...analysis.context.columns.create(key, types[index]), kind: 'variable' }
  })
  const inside = new Clause(analysis, 'A lambda', scope, { variables: [...(allowed.variables ?? []), ...variables] })
  const body = value(inside, node.body)
  if (inside.steps.length > 0) throw notSupported('A random value that a lambda reads twice')
  const type: Type = { kind: 'function', parameters: typesOf(variables), returns: body.type }
  return interned(analysis, { kind: 'lambda', type, args: [body, ...variables] })
}

/** A lambda that is written again is the same expression, so that SELECT can repeat a key of GROUP BY. */
function interned({ lambdas }: Analysis, lambda: Expr): Expr {
  if (lambdas.length >= MAX_LAMBDAS) throw new SqlError('QUERY_TEXT_TOO_LARGE', 'Query has too many lambdas')
  const bound: Expr[] = []
  const anonymous = (expr: Expr): Expr => {
    if (expr.kind === 'lambda') bound.push(...expr.args.slice(1))
    if (expr.kind !== 'variable' || !bound.includes(expr)) return mapArgs(expr, anonymous)
    return { ...expr, name: '', id: -1 - bound.indexOf(expr) }
  }
  const shape = anonymous(lambda)
  const earlier = lambdas.find((known) => isDeepStrictEqual(known.shape, shape))?.lambda
  lambdas.push({ shape, lambda })
  return earlier ?? lambda
}
