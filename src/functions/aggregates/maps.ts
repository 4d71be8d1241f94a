import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, isInteger, mapOf, physicalOf, type ArrayType, type MapType, type Type } from '../../types/index.js'
import { fromLimbs, LIMB, ValueReader, type SqlValue } from '../../values/index.js'
import { checked } from '../numeric.js'
import { arrayPattern, COMPARABLE, mapPattern, V, variable, type Derived, type Pattern } from '../overloads.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { fromBuffer } from './buffers.js'
import { callOrder, collector, forEachItem, readEntries, readNullable } from './collector.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'
import { numberKeys, open, settle, valueStart, type Compaction } from './entries.js'

const FIRST_OF_EACH_KEY: Compaction = { distinct: true }

const FIRST_PAIRS = collector('first pairs', {
  acceptsNulls: true,
  compaction: FIRST_OF_EACH_KEY,
  add: ([key, value], { g, site, append }) =>
    g.when(c.not(key.isNull), () => append({ order: callOrder(site), key, values: [key, value] })),
})

const UNITED_PAIRS = collector('united pairs', {
  compaction: FIRST_OF_EACH_KEY,
  add([map], { g, state, site, append }) {
    g.run(g.call(open, state, c.ZERO))
    const order = callOrder(site)
    forEachItem(g, map, ([key, value]) => append({ order, key, values: [key, value] }))
  },
})

const asMap = (ofNoPairs: SqlValue) =>
  fromBuffer(({ returns }) => {
    const { key, value } = returns as MapType
    const readPair = (reader: ValueReader) => [readNullable(reader, key), readNullable(reader, value)]
    return (state) => {
      const map = readEntries(state, FIRST_OF_EACH_KEY, readPair)
      return map.length > 0 ? map : ofNoPairs
    }
  })

const asMultimap = fromBuffer(({ returns }) => (state) => {
  const { key: keyType, value: lists } = returns as MapType
  const { bytes, entries } = settle(state)
  const reader = new ValueReader(bytes, 0)
  const map: [SqlValue, SqlValue[]][] = []
  numberKeys(bytes, entries, (entry, key) => {
    reader.at = valueStart(bytes, entry)
    const value = readNullable(reader, (lists as ArrayType).element)
    map[key] ??= [readNullable(reader, keyType), []]
    map[key][1].push(value)
  })
  return map
})

/** The value comes first, so that a key is read only once. */
const ALL_PAIRS = collector('all pairs', {
  acceptsNulls: true,
  add: ([key, value], { g, site, append }) =>
    g.when(c.not(key.isNull), () => append({ order: callOrder(site), key, values: [value, key] })),
})

/** How the numbers of one key are summed, in the doubles at the start of its entry's value. */
interface Tally extends Compaction {
  readonly size: number
  of(g: Emitter, value: Value): Code<number>[]
  read(bytes: Uint8Array, at: number, type: Type): SqlValue
}

export function addDouble(bytes: Uint8Array, into: number, from: number): void {
  setDouble(bytes, into, doubleAt(bytes, into) + doubleAt(bytes, from))
}

const FLOATS: Tally = {
  distinct: true,
  size: 8,
  of: (_, value) => [c.asFloat(value).code],
  combine: addDouble,
  read: (bytes, at, type) => (type.kind === 'real' ? Math.fround(doubleAt(bytes, at)) : doubleAt(bytes, at)),
}

const COUNTS: Tally = { ...FLOATS, of: () => [js`1`] }

/** The low 32 bits, unsigned, and the rest. */
const INTEGERS: Tally = {
  distinct: true,
  size: 16,
  of(_, value) {
    const [low, high] = c.exact.limbsOf(c.asExact(value))
    return [js`${low} >>> 0`, high]
  },
  combine(bytes, into, from) {
    const low = doubleAt(bytes, into) + doubleAt(bytes, from)
    setDouble(bytes, into, low >>> 0)
    setDouble(bytes, into + 8, doubleAt(bytes, into + 8) + doubleAt(bytes, from + 8) + Math.floor(low / LIMB))
  },
  read(bytes, at, type) {
    const high = doubleAt(bytes, at + 8)
    return checked(fromLimbs(doubleAt(bytes, at) | 0, high | 0, Math.floor(high / LIMB) | 0, high < 0 ? -1 : 0), type)
  },
}

const asTotals = (tally: Tally) =>
  fromBuffer(({ returns }) => {
    const { key, value } = returns as MapType
    const readTotal = (reader: ValueReader) => {
      const total = tally.read(reader.bytes, reader.at, value)
      reader.at += tally.size
      return [readNullable(reader, key), total]
    }
    return (state) => readEntries(state, tally, readTotal)
  })

const COUNTED_VALUES = collector('counted values', {
  compaction: COUNTS,
  add: ([key], { g, append }) => append({ key, tallies: COUNTS.of(g, key), values: [key] }),
})

function unionOfSums(text: string, takes: (type: Type) => boolean, tally: Tally): AggregateOverload {
  const maps = mapPattern(
    COMPARABLE,
    variable(text, (type) => (takes(type) ? type : undefined)),
  )
  const sums = collector('summed pairs', {
    compaction: tally,
    add([map], { g, state, append }) {
      g.run(g.call(open, state, c.ZERO))
      forEachItem(g, map, ([key, value]) => {
        const tallies = tally.of(g, value).map((part) => js`${value.isNull ?? c.FALSE} ? 0 : ${part}`)
        append({ key, tallies, values: [key] })
      })
    },
  })
  return { args: [maps], returns: maps, accumulators: [sums], finish: asTotals(tally) }
}

export const countsOf = (key: Pattern): Derived => ({
  text: `map(${key.text},bigint)`,
  derive: (args, bindings) => mapOf(key.derive(args, bindings), BIGINT),
})

const ANY_MAP = mapPattern(COMPARABLE, V)

const union = (ofEmptyMaps: SqlValue): AggregateOverload => ({
  args: [ANY_MAP],
  returns: ANY_MAP,
  accumulators: [UNITED_PAIRS],
  finish: asMap(ofEmptyMaps),
})

export const MAP_AGGREGATES = [
  aggregate('map_agg', 'Map of each key to its first value.', {
    args: [COMPARABLE, V],
    returns: ANY_MAP,
    accumulators: [FIRST_PAIRS],
    finish: asMap(null),
  }),
  aggregate('multimap_agg', 'Map of each key to all its values.', {
    args: [COMPARABLE, V],
    returns: mapPattern(COMPARABLE, arrayPattern(V)),
    accumulators: [ALL_PAIRS],
    finish: asMultimap,
  }),
  aggregate('map_union', 'Union of the maps, with the first value of each key.', union(null)),
  hiddenAggregate('presto map_union', union([])),
  aggregate(
    'map_union_sum',
    'Union of the maps, with the sum of the values of each key.',
    unionOfSums('integral', isInteger, INTEGERS),
    unionOfSums('floating', (type) => physicalOf(type) === 'float', FLOATS),
  ),
  aggregate('histogram', 'Map of each value to the number of times that it occurs.', {
    args: [COMPARABLE],
    returns: countsOf(COMPARABLE),
    accumulators: [COUNTED_VALUES],
    finish: asTotals(COUNTS),
  }),
]
