import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, isInteger, mapOf, physicalOf, type ArrayType, type MapType, type Type } from '../../types/index.js'
import { fromLimbs, LIMB, type SqlValue } from '../../values/index.js'
import { checked } from '../numeric.js'
import { arrayPattern, COMPARABLE, mapPattern, V, variable, type Derived, type Pattern } from '../overloads.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { fromBuffer } from './buffers.js'
import { callOrder, collector, EntryReader, forEachItem, readEntries } from './collector.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'
import { numberKeys, open, settle, type Compaction } from './entries.js'

const FIRST_OF_EACH_KEY: Compaction = { distinct: true }

/** Rows whose key is NULL are left out. */
const pairs = (name: string, compaction?: Compaction) =>
  collector(name, {
    acceptsNulls: true,
    compaction,
    add: ([key, value], { g, site, append }) =>
      g.when(c.not(key.isNull), () => append({ order: callOrder(site), key, values: [value] })),
  })

const UNITED_PAIRS = collector('united pairs', {
  compaction: FIRST_OF_EACH_KEY,
  add([map], { g, state, site, append }) {
    g.run(g.call(open, state, c.ZERO))
    const order = callOrder(site)
    forEachItem(g, map, ([key, value]) => append({ order, key, values: [value] }))
  },
})

const asMap = (ofNoPairs: SqlValue) =>
  fromBuffer(({ returns }) => {
    const { key, value } = returns as MapType
    const readPair = (reader: EntryReader) => {
      const item = reader.value(value)
      return [reader.key(key), item]
    }
    return (state) => {
      const map = readEntries(state, FIRST_OF_EACH_KEY, readPair)
      return map.length > 0 ? map : ofNoPairs
    }
  })

const asMultimap = fromBuffer(({ returns }) => (state) => {
  const { key: keyType, value: lists } = returns as MapType
  const { bytes, entries } = settle(state)
  const reader = new EntryReader(bytes, 0)
  const map: [SqlValue, SqlValue[]][] = []
  numberKeys(bytes, entries, (entry, key) => {
    const value = reader.moveTo(entry).value((lists as ArrayType).element)
    map[key] ??= [reader.key(keyType), []]
    map[key][1].push(value)
  })
  return map
})

/** How the numbers of one key are summed, in the doubles at the start of its entry's value. */
interface Tally extends Compaction {
  of(g: Emitter, value: Value): Code<number>[]
  read(reader: EntryReader, type: Type): SqlValue
}

export function addDouble(kept: Uint8Array, into: number, later: Uint8Array, from: number): void {
  setDouble(kept, into, doubleAt(kept, into) + doubleAt(later, from))
}

const FLOATS: Tally = {
  distinct: true,
  of: (_, value) => [c.asFloat(value).code],
  combine: addDouble,
  read: (reader, type) => (type.kind === 'real' ? Math.fround(reader.tally()) : reader.tally()),
}

/** The low 32 bits, unsigned, and the rest. */
const INTEGERS: Tally = {
  distinct: true,
  of(_, value) {
    const [low, high] = c.exact.limbsOf(c.asExact(value))
    return [js`${low} >>> 0`, high]
  },
  combine(kept, into, later, from) {
    const low = doubleAt(kept, into) + doubleAt(later, from)
    setDouble(kept, into, low >>> 0)
    setDouble(kept, into + 8, doubleAt(kept, into + 8) + doubleAt(later, from + 8) + Math.floor(low / LIMB))
  },
  read(reader, type) {
    const [low, high] = [reader.tally(), reader.tally()]
    return checked(fromLimbs(low | 0, high | 0, Math.floor(high / LIMB) | 0, high < 0 ? -1 : 0), type)
  },
}

const asTotals = (tally: Tally) =>
  fromBuffer(({ returns }) => {
    const { key, value } = returns as MapType
    const readTotal = (reader: EntryReader) => {
      const total = tally.read(reader, value)
      return [reader.key(key), total]
    }
    return (state) => readEntries(state, tally, readTotal)
  })

const COUNTED_VALUES = collector('counted values', {
  compaction: FLOATS,
  add: ([key], { append }) => append({ key, tallies: [js`1`] }),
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
        append({ key, tallies })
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
    accumulators: [pairs('first pairs', FIRST_OF_EACH_KEY)],
    finish: asMap(null),
  }),
  aggregate('multimap_agg', 'Map of each key to all its values.', {
    args: [COMPARABLE, V],
    returns: mapPattern(COMPARABLE, arrayPattern(V)),
    accumulators: [pairs('all pairs')],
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
    finish: asTotals(FLOATS),
  }),
]
