import {
  arrayLiteral,
  box,
  js,
  nullValue,
  onlyWhen,
  unbox,
  ZERO,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { childTypes, isNumeric, physicalOf, sameType, typeName, type MapType, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import { booleanToNumber, keepsNumber, numberToBoolean, numericCast } from './numbers.js'
import { keepsBytes, scalarToText, textToScalar, textToText } from './text.js'
import { repeatedKey } from '../collections/access.js'
import { datetimeCasts } from '../datetime/index.js'
import { jsonCasts } from '../json/index.js'
import { networkCasts } from '../network/index.js'
import { sketchCasts } from '../sketches/index.js'

/** Emits the cast of a value that is not NULL. */
export type Cast = (g: Emitter, value: Value, from: Type, to: Type) => Value

/** Finds a cast; undefined if there is none. */
export type CastFinder = (from: Type, to: Type) => Cast | undefined

const relabel: Cast = (_g, value, _from, to) => ({ ...value, type: to })

/** Whether every value of one type is held just so in the other, which makes the cast free. */
function keepsForm(from: Type, to: Type): boolean {
  if (physicalOf(from) === 'nested') return hasLikeParts(from, to, keepsForm)
  return (
    sameType(from, to) ||
    keepsNumber(from, to) ||
    keepsBytes(from, to) ||
    (from.kind === 'real' && to.kind === 'double')
  )
}

function hasLikeParts(from: Type, to: Type, test: (from: Type, to: Type) => unknown): boolean {
  const [sources, targets] = [childTypes(from), childTypes(to)]
  return (
    from.kind === to.kind && sources.length === targets.length && sources.every((part, i) => test(part, targets[i]))
  )
}

/** Trino's casts, but for those that a dialect's `variants` replace, which they then do inside nested values too. */
export function findCast(from: Type, to: Type, variants?: CastFinder): Cast | undefined {
  if (keepsForm(from, to)) return relabel
  if (from.kind === 'unknown') return (g) => nullValue(g, to)
  const find: CastFinder = (source, target) => findCast(source, target, variants)
  const own =
    variants?.(from, to) ??
    jsonCasts(from, to) ??
    datetimeCasts(from, to) ??
    networkCasts(from, to) ??
    sketchCasts(from, to)
  if (own || physicalOf(from) !== 'nested') return own ?? scalarCast(from, to)
  return hasLikeParts(from, to, find) ? nestedCast(find) : undefined
}

function scalarCast(from: Type, to: Type): Cast | undefined {
  if (from.kind === 'varchar' || from.kind === 'char') {
    if (to.kind === 'varchar' || to.kind === 'char') return textToText
    if (from.kind === 'char') return undefined
    if (to.kind === 'varbinary') return relabel
    return isNumeric(to) || to.kind === 'boolean' ? textToScalar : undefined
  }
  if (to.kind === 'varchar') return physicalOf(from) === 'bytes' ? undefined : scalarToText
  if (isNumeric(to))
    return isNumeric(from) ? numericCast(from, to) : from.kind === 'boolean' ? booleanToNumber : undefined
  return isNumeric(from) && to.kind === 'boolean' ? numberToBoolean : undefined
}

function checkKeys(type: MapType, entries: SqlValue): void {
  const keys = (entries as readonly (readonly SqlValue[])[]).map(([key]) => key)
  if (repeatedKey(type.key, keys) === undefined) return
  throw new SqlError('INVALID_CAST_ARGUMENT', `The cast to ${typeName(type)} gives duplicate keys`)
}

/** Casts each part of an array, a map or a row, with the very code that casts a column of such parts. */
function nestedCast(find: CastFinder): Cast {
  return (g, value, from, to) => {
    const [sources, targets] = [childTypes(from), childTypes(to)]
    const castPart = (boxed: Code<SqlValue>, i: number) => {
      const part = g.constant(boxed)
      const cast = () => find(sources[i], targets[i])!(g, unbox(g, sources[i], part), sources[i], targets[i])
      return g.constant(box(g, onlyWhen(g, targets[i], js`${part} !== null`, cast)))
    }
    const castTuple = (tuple: Code) => arrayLiteral(sources.map((_, i) => castPart(js`${tuple}[${i}]`, i)))
    const whole = g.constant(box(g, value))
    if (to.kind === 'row') return unbox(g, to, castTuple(whole))
    const result = g.constant(arrayLiteral<SqlValue>([]))
    g.forRange(ZERO, js`${whole}.length`, (index) => {
      const item = js<SqlValue>`${whole}[${index}]`
      g.run(js`${result}.push(${to.kind === 'map' ? castTuple(item) : castPart(item, 0)})`)
    })
    if (to.kind === 'map') g.run(g.call(checkKeys, g.bind(to), result))
    return unbox(g, to, result)
  }
}
