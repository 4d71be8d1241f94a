import { arrayLiteral, asLambda, box, isTrue, unbox, VectorRef, type Code, type Value } from '../../codegen/index.js'
import { mapOf, UNKNOWN, type Type } from '../../types/index.js'
import { formatValue, type SqlValue } from '../../values/index.js'
import type { ListVector } from '../../vector/index.js'
import { rememberLast, scalar, type CallSite, type Emit } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import {
  arrayPattern,
  COMPARABLE,
  comparableVariable,
  lambdaPattern,
  mapPattern,
  rowPattern,
  T,
  U,
  V,
} from '../overloads.js'
import { repeatedKey } from './access.js'
import { predicateOf } from './lambdas.js'
import {
  collect,
  COMPARABLE_ARRAY,
  elementOf,
  elementsOf,
  holdsNull,
  KEYS,
  MAP,
  refuseSingle,
  VALUES,
  type Elements,
  type Entries,
  type Entry,
  type Items,
} from './lists.js'
import { identityOf, ValueSet } from './value-set.js'

/** Making maps, and taking them apart. A boxed map is also the array of its entries. */

const NEW_KEY = comparableVariable('K2')
const ENTRIES = arrayPattern(rowPattern(COMPARABLE, V))

const nullKey = () => invalidArgument('map key cannot be null')

function checkDistinct(type: Type, keys: Items): void {
  const repeated = repeatedKey(type, keys)
  if (repeated !== undefined)
    throw invalidArgument(`Duplicate map keys (${formatValue(type, repeated)}) are not allowed`)
}

function keyOf(entry: Entry | null): SqlValue {
  if (entry === null) throw invalidArgument('map entry cannot be null')
  if (entry[KEYS] === null) throw nullKey()
  return entry[KEYS]
}

function checkedEntries(keyType: Type, entries: SqlValue): SqlValue {
  checkDistinct(keyType, (entries as Entries).map(keyOf))
  return entries
}

function prepareMap({ returns }: CallSite) {
  const keyType = elementOf(returns)
  // The keys are often a literal.
  const check = rememberLast((keys: Items) => {
    if (keys.includes(null)) throw nullKey()
    if (holdsNull(keys)) throw invalidArgument('map key cannot be indeterminate')
    checkDistinct(keyType, keys)
  })
  return (keys: Items, values: Items) => {
    if (keys.length !== values.length) throw invalidArgument('Key and value arrays must be the same length')
    check(keys)
    return keys.map((key, i) => [key, values[i]])
  }
}

function prepareMultimap({ returns }: CallSite) {
  const identify = identityOf(elementOf(returns))
  return (entries: Entries) => {
    const keys = new ValueSet(identify)
    const groups: [SqlValue, SqlValue[]][] = []
    for (const entry of entries) (groups[keys.intern(keyOf(entry))] ??= [entry[KEYS], []])[VALUES].push(entry[VALUES])
    return groups
  }
}

function prepareConcat({ returns }: CallSite) {
  const identify = identityOf(elementOf(returns))
  return (...maps: Entries[]) => {
    const keys = new ValueSet(identify)
    const entries: Entry[] = []
    for (const map of maps.reverse()) for (const entry of map) if (keys.add(entry[KEYS])) entries.push(entry)
    return entries
  }
}

function prepareZipWith({ returns }: CallSite) {
  const identify = identityOf(elementOf(returns))
  return (first: Entries, second: Entries, combine: (...parts: Items) => SqlValue) => {
    const keys = new ValueSet(identify)
    const triples: SqlValue[][] = []
    for (const [key, value] of first) triples[keys.intern(key)] = [key, value, null]
    for (const [key, value] of second) (triples[keys.intern(key)] ??= [key, null, null])[2] = value
    return triples.map(([key, left, right]) => [key, combine(key, left, right)])
  }
}

function prepareSubset({ returns }: CallSite) {
  const identify = identityOf(elementOf(returns))
  return (entries: Entries, keys: Items) => {
    const wanted = new ValueSet(identify, keys)
    return entries.filter(([key]) => wanted.has(key))
  }
}

const entryAt = (entries: Elements, i: Code<number>) =>
  arrayLiteral([entries.boxedAt(i, KEYS), entries.boxedAt(i, VALUES)])

/** What the call's lambda makes of an entry. */
const applyTo = (args: readonly Value[], entries: Elements, i: Code<number>) =>
  asLambda(args[1]).apply([entries.at(i, KEYS), entries.at(i, VALUES)])

function emitParts(part: number): Emit {
  return (g, args, site) => {
    const [map] = args
    if (map.form === 'nested') {
      // A vector of maps with one of its children is a vector of arrays.
      const arrays = (maps: ListVector): ListVector => ({ ...maps, children: [maps.children[part]] })
      return { ...map, vector: new VectorRef(g, site.returns, () => arrays(map.vector.get() as ListVector)) }
    }
    const entries = elementsOf(g, args, site)
    return collect(g, site.returns, entries.length, (i, push) => push(entries.boxedAt(i, part)))
  }
}

const emitFilter: Emit = (g, args, site) => {
  const entries = elementsOf(g, args, site)
  return collect(g, site.returns, entries.length, (i, push) =>
    g.when(isTrue(applyTo(args, entries, i)), () => push(entryAt(entries, i))),
  )
}

function emitReplacing(replaced: number): Emit {
  return (g, args, site) => {
    const entries = elementsOf(g, args, site)
    const partAt = (i: Code<number>, part: number) =>
      part === replaced ? g.constant(box(g, applyTo(args, entries, i))) : entries.boxedAt(i, part)
    return collect(g, site.returns, entries.length, (i, push) =>
      push(arrayLiteral([partAt(i, KEYS), partAt(i, VALUES)])),
    )
  }
}

const emitTransformKeys: Emit = (g, args, site) => {
  const entries = box(g, emitReplacing(KEYS)(g, args, site))
  return unbox(g, site.returns, g.call(checkedEntries, g.bind(elementOf(site.returns)), entries))
}

export const MAPS = [
  scalar(
    'map',
    'A map of the given keys and values.',
    { args: [], returns: mapOf(UNKNOWN, UNKNOWN), impl: () => [] },
    { args: [COMPARABLE_ARRAY, arrayPattern(V)], returns: MAP, prepare: prepareMap },
  ),
  scalar('map_from_entries', 'A map of the given pairs.', {
    args: [ENTRIES],
    returns: MAP,
    prepare: (site) => (entries: Entries) => checkedEntries(elementOf(site.returns), entries) as Entries,
  }),
  scalar('multimap_from_entries', 'A map from each key of the given pairs to all its values.', {
    args: [ENTRIES],
    returns: mapPattern(COMPARABLE, arrayPattern(V)),
    prepare: prepareMultimap,
  }),
  scalar('map_keys', 'The keys of a map.', { args: [MAP], returns: COMPARABLE_ARRAY, emit: emitParts(KEYS) }),
  scalar('map_values', 'The values of a map.', { args: [MAP], returns: arrayPattern(V), emit: emitParts(VALUES) }),
  scalar('map_entries', 'The pairs of a map.', { args: [MAP], returns: ENTRIES, impl: (entries: Entries) => entries }),
  scalar('map_concat', 'The entries of all the maps. Of those with one key, the last counts.', {
    args: [MAP, MAP],
    variadic: true,
    returns: MAP,
    prepare: prepareConcat,
  }),
  refuseSingle('map_concat', MAP),
  scalar('map_subset', 'The entries with the given keys.', {
    args: [MAP, COMPARABLE_ARRAY],
    returns: MAP,
    prepare: prepareSubset,
  }),
  scalar('map_remove_null_values', 'The entries whose values are not NULL.', {
    args: [MAP],
    returns: MAP,
    impl: (entries: Entries) => entries.filter(([, value]) => value !== null),
  }),
  scalar('map_filter', 'The entries for which a predicate is true.', {
    args: [MAP, predicateOf(COMPARABLE, V)],
    returns: MAP,
    emit: emitFilter,
  }),
  scalar('transform_keys', 'A map with each key replaced by what a function makes of its entry.', {
    args: [MAP, lambdaPattern([COMPARABLE, V], NEW_KEY)],
    returns: mapPattern(NEW_KEY, V),
    emit: emitTransformKeys,
  }),
  scalar('transform_values', 'A map with each value replaced by what a function makes of its entry.', {
    args: [MAP, lambdaPattern([COMPARABLE, V], U)],
    returns: mapPattern(COMPARABLE, U),
    emit: emitReplacing(VALUES),
  }),
  scalar('map_zip_with', 'A map from each key of either map to what a function makes of the key and its two values.', {
    args: [MAP, mapPattern(COMPARABLE, U), lambdaPattern([COMPARABLE, V, U], T)],
    returns: mapPattern(COMPARABLE, T),
    prepare: prepareZipWith,
  }),
]
