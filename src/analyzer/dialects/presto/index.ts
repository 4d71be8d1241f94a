import { SqlError } from '../../../errors/index.js'
import { literal, someExpr, type Expr } from '../../../spi/index.js'
import type * as ast from '../../../sql/index.js'
import {
  BIGINT,
  childTypes,
  DOUBLE,
  arrayOf,
  isInteger,
  physicalOf,
  typeName,
  UNKNOWN,
  VARCHAR,
  VARBINARY,
  varchar,
  type Type,
} from '../../../types/index.js'
import { textLength } from '../../../values/index.js'
import type { Name } from '../../scope.js'
import { and, call, caseOf, cast, isPresent } from '../../typing.js'
import type { Dialect, Lowering } from '../dialect.js'
import { extractField, requireField } from '../extract.js'
import { decimalLiteral, fieldInterval, integerLiteral, invalidLiteral } from '../literals.js'
import { commonTypeNames, resolveTypeName } from '../type-names.js'
import { typedLiteral } from './typed-literals.js'

const MILLISECONDS = 3
const TYPE_NAMES = commonTypeNames(MILLISECONDS)

const name = ({ value }: ast.Identifier): Name => ({ text: value, key: value.toLowerCase() })
const type = (node: ast.TypeNode): Type => resolveTypeName(TYPE_NAMES, node)
const prestoType = (node: ast.TypeNode): Type => resolveTypeName(TYPE_NAMES, node, (field) => name(field).key)
const string = (text: string): Expr => literal(varchar(textLength(text)), text)

export const TRINO: Dialect = {
  name,
  columnName: (node) => (node.kind === 'name' ? name(node.parts[node.parts.length - 1]) : undefined),
  valuesColumnName: () => undefined,
  functionSchema: 'system.builtin',
  userKeywords: [],

  nullsAreLargest: false,
  sortExpressionsSeeAliases: true,
  groupsByAlias: false,
  qualifiesUsingColumns: false,
  namesFunctionColumns: false,
  sortedWhenDistinct: [],
  allowsFewerAliases: false,
  checksNeighbourWindows: true,
  ignoresStrayNullTreatment: false,

  type,
  timestampPrecision: MILLISECONDS,
  number,
  string,
  binary: (hex) => literal(VARBINARY, Uint8Array.from(Buffer.from(hex, 'hex'))),
  typedLiteral: (text, node) => typedLiteral(text, node, type(node)),
  interval(node) {
    if (!node.from)
      throw new SqlError('SYNTAX_ERROR', "An interval needs a unit after its value, as in INTERVAL '1' DAY")
    return fieldInterval(node)
  },

  untypedParameter: UNKNOWN,
  typeBeside: (_, other) => other,
  read: (text, wanted) => cast(string(text), wanted),

  cast: (operand, node) => cast(operand, type(node)),
  between: (comparisons) => comparisons,
  extract: (field, operand) => extractField(field, requireField(field, operand)),
  functions: new Map<string, string | Lowering>([
    ['||', 'concat'],
    ['coalesce', refuseLoneOperand],
    ['concat', concatWithNull],
  ]),
  aggregates: new Map(),
}

export const PRESTO: Dialect = {
  ...TRINO,
  columnName(node) {
    const own = TRINO.columnName(node)
    // It keeps the case of `Id`, but not of `t.Id`.
    return own && node.kind === 'name' && node.parts.length > 1 ? { ...own, text: own.key } : own
  },
  functionSchema: 'presto.default',
  checksNeighbourWindows: false,
  ignoresStrayNullTreatment: true,
  ignoresStrayDistinct: true,
  type: prestoType,
  // Its sign is no part of a literal, and the digits alone are too many for an integer.
  number: (text) => (/^-0*2147483648$/.test(text) ? literal(BIGINT, Number(text)) : number(text)),
  typedLiteral: (text, node) => typedLiteral(text, node, type(node), MILLISECONDS),
  cast(operand, node) {
    const target = prestoType(node)
    const trinos = cast(operand, target)
    const differs = trinos.kind === 'cast' && castsItsOwnWay(operand.type, target)
    return differs ? call('presto cast', operand, literal(target, null)) : trinos
  },
  extract: (field, operand) => extractField(field, operand, 'presto'),
  between(comparisons, bounds) {
    // A NULL bound makes it NULL, even where the other bound alone would make it false.
    const doubtful = bounds.filter((bound) => someExpr(bound, mayBeNull))
    return doubtful.length > 0 ? caseOf([[and(doubtful.map(isPresent)), comparisons]]) : comparisons
  },
  variants: 'presto',
  functions: new Map([...TRINO.functions, ['typeof', typeOf]]),
}

function refuseLoneOperand(args: readonly Expr[]): undefined {
  if (args.length < 2) throw new SqlError('SYNTAX_ERROR', "The 'coalesce' function must have at least two arguments")
}

/** In `'a' || NULL`, both take the NULL for an array, since that needs no cast of the bounded varchar. */
function concatWithNull(args: readonly Expr[]): Expr | undefined {
  const text = args.find(({ type }) => type.kind === 'varchar' && type.length !== undefined)
  if (args.length !== 2 || !text || !args.some(({ type }) => type.kind === 'unknown')) return undefined
  return call('concat', ...args.map((arg) => (arg === text ? arg : cast(arg, arrayOf(text.type)))))
}

const mayBeNull = (part: Expr) => (part.kind === 'literal' ? part.value === null : !('args' in part))

function typeOf(args: readonly Expr[]): Expr | undefined {
  return args.length === 1 ? literal(VARCHAR, prestoName(args[0].type)) : undefined
}

/** Times have no precision, and the names of fields are quoted. */
function prestoName(type: Type): string {
  if (type.kind.startsWith('time')) return type.kind
  const labels = type.kind === 'row' ? type.fields.map((field) => (field.name ? `"${field.name}" ` : '')) : []
  const parts = childTypes(type).map((part, index) => (labels[index] ?? '') + prestoName(part))
  return parts.length > 0 ? `${type.kind}(${parts.join(', ')})` : typeName(type)
}

/** Other casts stay `cast` forms, which the planner can see through. */
function castsItsOwnWay(from: Type, to: Type): boolean {
  if (from.kind === to.kind && childTypes(to).length === 0) return false
  if (from.kind === 'json' || to.kind === 'json') return true
  if (isInteger(to)) return physicalOf(from) === 'float'
  if (to.kind.startsWith('time')) return from.kind !== 'date'
  if (to.kind === 'varchar') return physicalOf(from) !== 'bytes'
  const sources = childTypes(from)
  return childTypes(to).some((part, index) => index < sources.length && castsItsOwnWay(sources[index], part))
}

function number(text: string): Expr {
  if (/e/i.test(text)) return literal(DOUBLE, Number(text))
  if (text.includes('.')) return decimalLiteral(text) ?? invalidLiteral(text, 'decimal')
  const integer = integerLiteral(text)
  if (!integer) throw new SqlError('SYNTAX_ERROR', `Invalid numeric literal: ${text}`)
  return integer
}
