import {
  box,
  js,
  literalValue,
  narrowValue,
  onlyWhen,
  unbox,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import { BIGINT, childTypes, mapOf, typeName, UNKNOWN, VARCHAR, type MapType, type Type } from '../../types/index.js'
import { compareValues, formatValue, type SqlValue } from '../../values/index.js'
import { equalValues } from '../comparison.js'
import { hidden, scalar, type CallSite, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { ANY, arrayPattern, COMPARABLE, mapPattern, T, V } from '../overloads.js'

type Items = readonly SqlValue[]

const ARRAY = arrayPattern(T)
const MAP = mapPattern(COMPARABLE, V)

/** An array or a map, read where it lies. */
interface List {
  readonly length: Code<number>
  /** An array's element, counted from 0. */
  at(index: Code<number>): Value
}

function listOf(g: Emitter, value: Value, type: Type): List {
  if (value.form === 'nested') {
    const { start, end } = value.vector.range(value.index)
    return {
      length: g.constant(js`${end} - ${start}`),
      at: (i) => value.vector.child(0).load(g.constant(js`${start} + ${i}`)),
    }
  }
  const items = box(g, value)
  const [elementType] = childTypes(type)
  const at = (i: Code<number>) => {
    const element = g.constant(js<SqlValue>`${items}[${i}]`)
    return onlyWhen(g, elementType, js`${element} !== null`, () => unbox(g, elementType, element))
  }
  return { length: js`${items}.length`, at }
}

const emitCardinality: Emit = (g, [list], site) => narrowValue(BIGINT, listOf(g, list, site.args[0]).length, 31)

function badSubscript(position: number, length: number) {
  if (position === 0) return invalidArgument('SQL array indices start at 1')
  if (position < 0) return invalidArgument(`Array subscript is negative: ${position}`)
  return invalidArgument(`Array subscript must be less than or equal to array length: ${position} > ${length}`)
}

/** `locate` turns a position into an index from 0, or emits a throw. An index outside the array gives NULL. */
function arrayLookup(
  locate: (g: Emitter, position: Code<number>, length: Code<number>) => Code<number>,
): ScalarOverload {
  return {
    args: [ARRAY, BIGINT],
    returns: T,
    emit(g, [array, position], { args, returns }) {
      const list = listOf(g, array, args[0])
      const index = g.constant(locate(g, toNumber(g, position), list.length))
      return onlyWhen(g, returns, js`${index} >= 0 && ${index} < ${list.length}`, () => list.at(index))
    },
  }
}

const ARRAY_SUBSCRIPT = arrayLookup((g, position, length) => {
  g.when(js`${position} < 1 || ${position} > ${length}`, () => g.throw(badSubscript, position, length))
  return js`${position} - 1`
})

const ARRAY_ELEMENT_AT = arrayLookup((g, position, length) => {
  g.when(js`${position} === 0`, () => g.throw(badSubscript, position, length))
  return js`${position} < 0 ? ${length} + ${position} : ${position} - 1`
})

function mapLookup(whenAbsent: (keyType: Type, key: SqlValue) => null): ScalarOverload {
  return {
    args: [MAP, COMPARABLE],
    returns: V,
    nullable: true,
    prepare:
      ({ args: [, keyType] }) =>
      (entries: readonly Items[], key: SqlValue) => {
        const entry = entries.find(([candidate]) => equalValues(keyType, candidate, key))
        return entry ? entry[1] : whenAbsent(keyType, key)
      },
  }
}

const MAP_ELEMENT_AT = mapLookup(() => null)

const MAP_SUBSCRIPT = mapLookup((keyType, key) => {
  throw invalidArgument(`Key not present in map: ${formatValue(keyType, key)}`)
})

/** A key that occurs twice, if any does. */
export function repeatedKey(type: Type, keys: Items): SqlValue | undefined {
  const sorted = keys.toSorted((a, b) => compareValues(type, a, b))
  return sorted.find((key, i) => i > 0 && equalValues(type, sorted[i - 1], key))
}

const holdsNull = (value: SqlValue): boolean => value === null || (Array.isArray(value) && value.some(holdsNull))

function prepareMap(site: CallSite) {
  const keyType = (site.returns as MapType).key
  return (keys: Items, values: Items) => {
    if (keys.length !== values.length) throw invalidArgument('Key and value arrays must be the same length')
    if (holdsNull(keys)) throw invalidArgument('map key cannot be null or hold a null')
    const repeated = repeatedKey(keyType, keys)
    if (repeated !== undefined)
      throw invalidArgument(`Duplicate map keys (${formatValue(keyType, repeated)}) are not allowed`)
    return keys.map((key, i) => [key, values[i]])
  }
}

export const ARRAY_CONCATENATIONS: ScalarOverload[] = [
  { args: [ARRAY, ARRAY], variadic: true, returns: ARRAY, impl: (...arrays: Items[]) => arrays.flat() },
  { args: [ARRAY, T], returns: ARRAY, impl: (array: Items, last: SqlValue) => [...array, last] },
  { args: [T, ARRAY], returns: ARRAY, impl: (first: SqlValue, array: Items) => [first, ...array] },
]

export const COLLECTIONS = [
  hidden('[]', ARRAY_SUBSCRIPT, MAP_SUBSCRIPT),
  scalar(
    'element_at',
    'The element at a position, from the end if negative, or the value for a key; NULL if there is none.',
    ARRAY_ELEMENT_AT,
    MAP_ELEMENT_AT,
  ),
  scalar(
    'cardinality',
    'How many elements an array has, or entries a map.',
    ...[ARRAY, MAP].map((type) => ({ args: [type], returns: BIGINT, emit: emitCardinality })),
  ),
  scalar(
    'map',
    'A map of the given keys and values.',
    { args: [], returns: mapOf(UNKNOWN, UNKNOWN), impl: () => [] },
    { args: [arrayPattern(COMPARABLE), arrayPattern(V)], returns: MAP, prepare: prepareMap },
  ),
  scalar('typeof', 'The name of the type of an expression.', {
    args: [ANY],
    returns: VARCHAR,
    acceptsNulls: true,
    emit: (g, _, { args: [type] }) => literalValue(g, VARCHAR, typeName(type)),
  }),
]
