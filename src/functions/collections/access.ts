import {
  box,
  isTrue,
  js,
  literalValue,
  narrowValue,
  not,
  notNull,
  onlyWhen,
  ZERO,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { BIGINT, typeName, VARCHAR, type Type } from '../../types/index.js'
import { formatValue, type SqlValue } from '../../values/index.js'
import { emitEquality } from '../comparison.js'
import { hidden, scalar, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { ANY, COMPARABLE, T, V } from '../overloads.js'
import { ARRAY, elementsOf, holdsNull, KEYS, MAP, VALUES, type Elements, type Items } from './lists.js'
import { identityOf, ValueSet } from './value-set.js'

/** Reading one element, or one key's value. */

const emitCardinality: Emit = (g, args, site) => narrowValue(BIGINT, elementsOf(g, args, site).length, 31)

function badSubscript(position: number, length: number) {
  if (position === 0) return invalidArgument('SQL array indices start at 1')
  if (position < 0) return invalidArgument(`Array subscript is negative: ${position}`)
  return invalidArgument(`Array subscript must be less than or equal to array length: ${position} > ${length}`)
}

/** Turns a position into an index from 0, which may lie outside the array, or emits a throw. */
type Locate = (g: Emitter, position: Code<number>, length: Code<number>) => Code<number>

const fromStart: Locate = (g, position, length) => {
  g.when(js`${position} < 1 || ${position} > ${length}`, () => g.throw(badSubscript, position, length))
  return js`${position} - 1`
}

export const fromEitherEnd: Locate = (g, position, length) => {
  g.when(js`${position} === 0`, () => g.throw(badSubscript, position, length))
  return js`${position} < 0 ? ${length} + ${position} : ${position} - 1`
}

function arrayLookup(locate: Locate): ScalarOverload {
  return {
    args: [ARRAY, BIGINT],
    returns: T,
    emit(g, args, site) {
      const list = elementsOf(g, args, site)
      const index = g.constant(locate(g, toNumber(g, args[1]), list.length))
      return onlyWhen(g, site.returns, js`${index} >= 0 && ${index} < ${list.length}`, () => list.at(index))
    },
  }
}

const LARGE_MAP = 32
const SCANS_BEFORE_HASHING = 4

/** The keys of a large map that is searched again and again, as a literal is, or a column from within a lambda. */
class HashedKeys {
  #map: unknown
  #searches = 0
  keys: ValueSet | undefined

  constructor(private readonly type: Type) {}

  /** `map` is anything that tells one map from the next. */
  isWorthwhile(map: unknown): boolean {
    if (map !== this.#map) this.moveTo(map)
    return ++this.#searches > SCANS_BEFORE_HASHING
  }

  moveTo(map: unknown): void {
    this.#map = map
    this.#searches = 0
    this.keys = undefined
  }

  start(): void {
    this.keys = new ValueSet(identityOf(this.type))
  }

  /** By `=`, which nothing with a NULL in it satisfies, nor NaN. */
  indexOf(key: SqlValue): number {
    return key !== key || holdsNull(key) ? -1 : this.keys!.numberOf(key)
  }
}

/** The index of the key's entry, or -1. */
function findKey(g: Emitter, map: Value, entries: Elements, key: Value, keyType: Type): Code<number> {
  const hashedKeys = new HashedKeys(keyType)
  // A row's number stands for a map only as long as the vector stays.
  if (map.form === 'nested') g.beforeEachRun(() => hashedKeys.moveTo(undefined))
  const hashed = g.bind(hashedKeys)
  const found = g.variable(js`-1`)
  const lookUp = () => {
    g.when(js`${hashed}.keys === undefined`, () => {
      g.run(js`${hashed}.start()`)
      g.forRange(ZERO, entries.length, (i) => g.run(js`${hashed}.keys.intern(${entries.boxedAt(i, KEYS)})`))
    })
    g.set(found, js`${hashed}.indexOf(${box(g, key)})`)
  }
  const scan = (exit: () => void) =>
    g.forRange(ZERO, entries.length, (i) =>
      g.when(isTrue(emitEquality(g, keyType, notNull(entries.at(i, KEYS)), '===', key)), () => {
        g.set(found, i)
        exit()
      }),
    )
  const which = map.form === 'nested' ? map.index : box(g, map)
  g.when(js`${entries.length} > ${LARGE_MAP} && ${hashed}.isWorthwhile(${which})`, lookUp, () => g.block(scan))
  return found
}

const absentKey = (type: Type, key: SqlValue) => invalidArgument(`Key not present in map: ${formatValue(type, key)}`)

function mapLookup(whenAbsent: 'null' | 'error'): ScalarOverload {
  return {
    args: [MAP, COMPARABLE],
    returns: V,
    emit(g, args, site) {
      const [[map, key], [, keyType]] = [args, site.args]
      const entries = elementsOf(g, args, site)
      const index = findKey(g, map, entries, key, keyType)
      const isPresent = js<boolean>`${index} >= 0`
      if (whenAbsent === 'null') return onlyWhen(g, site.returns, isPresent, () => entries.at(index, VALUES))
      g.when(not(isPresent), () => g.throw(absentKey, g.bind(keyType), box(g, key)))
      return entries.at(index, VALUES)
    },
  }
}

/** A key that occurs twice, if any does. */
export function repeatedKey(type: Type, keys: Items): SqlValue | undefined {
  const seen = new ValueSet(identityOf(type))
  return keys.find((key) => !seen.add(key))
}

export const ACCESS = [
  hidden('[]', arrayLookup(fromStart), mapLookup('error')),
  scalar(
    'element_at',
    'The element at a position, from the end if negative, or the value for a key; NULL if there is none.',
    arrayLookup(fromEitherEnd),
    mapLookup('null'),
  ),
  scalar(
    'cardinality',
    'How many elements an array has, or entries a map.',
    ...[ARRAY, MAP].map((type) => ({ args: [type], returns: BIGINT, emit: emitCardinality })),
  ),
  scalar('typeof', 'The name of the type of an expression.', {
    args: [ANY],
    returns: VARCHAR,
    acceptsNulls: true,
    emit: (g, _, { args: [type] }) => literalValue(g, VARCHAR, typeName(type)),
  }),
]
