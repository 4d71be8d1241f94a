import {
  and,
  asBoolean,
  booleanValue,
  box,
  choose,
  compare,
  FALSE,
  js,
  not,
  onlyWhen,
  or,
  relate,
  TRUE,
  ZERO,
  type Code,
  type Comparison,
  type Emitter,
  type Value,
} from '../codegen/index.js'
import { SqlError } from '../errors/index.js'
import { BOOLEAN, isZoned, physicalOf, VARCHAR, type Type } from '../types/index.js'
import { compareValues, sortedEntries, type SqlValue } from '../values/index.js'
import { hidden, scalar, type Emit, type Scalar } from './declare.js'
import { invalidArgument } from './numeric.js'
import { ANY, COMPARABLE, ORDERABLE, type Pattern } from './overloads.js'

type Parts = readonly SqlValue[]

/** `=` on boxed values: false if any two parts differ, or else unknown if any part is NULL. */
export function equalValues(type: Type, a: SqlValue, b: SqlValue): boolean | null {
  if (a === null || b === null) return null
  switch (type.kind) {
    case 'array':
      return equalParts(a as Parts, b as Parts, () => type.element)
    case 'row':
      return equalParts(a as Parts, b as Parts, (i) => type.fields[i].type)
    case 'map': {
      const flat = (map: SqlValue) => sortedEntries(type.key, map).flat()
      return equalParts(flat(a), flat(b), (i) => (i % 2 === 0 ? type.key : type.value))
    }
    default:
      return a instanceof Uint8Array || isZoned(type) ? compareValues(type, a, b) === 0 : a === b
  }
}

function equalParts(a: Parts, b: Parts, typeAt: (index: number) => Type): boolean | null {
  if (a.length !== b.length) return false
  let result: boolean | null = true
  for (let i = 0; i < a.length; i++) {
    const equal = equalValues(typeAt(i), a[i], b[i])
    if (equal === false) return false
    if (equal === null) result = null
  }
  return result
}

/** The order of `<` on boxed values, which fails if it comes to a NULL before it is decided. */
export function strictOrder(type: Type, a: SqlValue, b: SqlValue): number {
  if (type.kind !== 'array' && type.kind !== 'row') return compareValues(type, a, b)
  const [left, right] = [a as Parts, b as Parts]
  for (let i = 0; i < Math.min(left.length, right.length); i++) {
    if (left[i] === null || right[i] === null) {
      throw new SqlError('NOT_SUPPORTED', `${type.kind.toUpperCase()} comparison not supported for null elements`)
    }
    const order = strictOrder(type.kind === 'array' ? type.element : type.fields[i].type, left[i], right[i])
    if (order !== 0) return order
  }
  return left.length - right.length
}

const isNested = (type: Type) => physicalOf(type) === 'nested'

function emitOrder(g: Emitter, type: Type, a: Value, comparison: Comparison, b: Value): Code<boolean> {
  // A char is ordered as if padded, which the bytes that hold it are not.
  if (!isNested(type) && type.kind !== 'char') return compare(g, a, comparison, b)
  return relate(g.call(strictOrder, g.bind(type), box(g, a), box(g, b)), comparison, ZERO)
}

function comparisonOperator(name: string, operand: Pattern, emit: Emit, acceptsNulls = false): Scalar {
  return hidden(
    name,
    ...[VARCHAR, operand].map((type) => ({ args: [type, type], returns: BOOLEAN, acceptsNulls, emit })),
  )
}

/** Of two values that are not NULL. The result may be, if they hold a NULL. */
export function emitEquality(g: Emitter, type: Type, a: Value, comparison: '===' | '!==', b: Value): Value {
  if (!isNested(type)) return booleanValue(g.constant(compare(g, a, comparison, b)))
  const equal = g.constant(g.call(equalValues, g.bind(type), box(g, a), box(g, b)))
  return onlyWhen(g, BOOLEAN, js`${equal} !== null`, () => booleanValue(relate(equal, comparison, TRUE)))
}

const equality = (name: string, comparison: '===' | '!==') =>
  comparisonOperator(name, COMPARABLE, (g, [a, b], { args: [type] }) => emitEquality(g, type, a, comparison, b))

const ordering = (comparison: Comparison) =>
  comparisonOperator(comparison, ORDERABLE, (g, [a, b], { args: [type] }) =>
    booleanValue(g.constant(emitOrder(g, type, a, comparison, b))),
  )

export const isNan = (value: Value): Code<boolean> =>
  value.form === 'float' ? relate(value.code, '!==', value.code) : FALSE

const emitDistinct: Emit = (g, [a, b], { args: [type] }) => {
  if (isNested(type))
    return booleanValue(g.constant(js`${g.call(compareValues, g.bind(type), box(g, a), box(g, b))} !== 0`))
  const same = or(compare(g, a, '===', b), a.form === 'float' ? and(isNan(a), isNan(b)) : undefined)
  const bothNull = and(a.isNull ?? FALSE, b.isNull ?? FALSE)
  return booleanValue(g.constant(not(or(and(not(a.isNull), not(b.isNull), same), bothNull))))
}

/** Whether `next` replaces `best` in a search for the least or the greatest. */
export type Contest = (g: Emitter, type: Type, next: Value, comparison: '<' | '>', best: Value) => Code<boolean>

/** NaN loses to any number. */
export const beats: Contest = (g, type, next, comparison, best) =>
  or(emitOrder(g, type, next, comparison, best), isNan(best))

/** NaN neither wins nor loses. */
export const beatsInPresto: Contest = emitOrder

function emitWinner(g: Emitter, type: Type, args: readonly Value[], comparison: '<' | '>', wins: Contest): Value {
  return args.reduce((best, next) =>
    choose(g, type, (give) =>
      g.when(
        wins(g, type, next, comparison, best),
        () => give(next),
        () => give(best),
      ),
    ),
  )
}

function extremes(name: string, doc: string, comparison: '<' | '>'): Scalar[] {
  const signature = { args: [ORDERABLE], variadic: true, returns: ORDERABLE }
  const trinos: Emit = (g, args, { returns }) => emitWinner(g, returns, args, comparison, beats)
  const prestos: Emit = (g, args, { returns }) => {
    if (returns.kind === 'double')
      g.when(or(...args.map(isNan)), () => g.throw(invalidArgument, g.bind(`Invalid argument to ${name}(): NaN`)))
    return emitWinner(g, returns, args, comparison, beatsInPresto)
  }
  return [scalar(name, doc, { ...signature, emit: trinos }), hidden(`presto ${name}`, { ...signature, emit: prestos })]
}

export const COMPARISONS = [
  equality('=', '==='),
  equality('<>', '!=='),
  ...(['<', '<=', '>', '>='] as const).map(ordering),
  comparisonOperator('is distinct from', COMPARABLE, emitDistinct, true),
  hidden('is null', {
    args: [ANY],
    returns: BOOLEAN,
    acceptsNulls: true,
    emit: (_, [a]) => booleanValue(a.isNull ?? FALSE),
  }),
  hidden('not', { args: [BOOLEAN], returns: BOOLEAN, emit: (_, [a]) => booleanValue(not(asBoolean(a).code)) }),
  ...extremes('greatest', 'The largest of the values; NULL if any is.', '>'),
  ...extremes('least', 'The smallest of the values; NULL if any is.', '<'),
]
