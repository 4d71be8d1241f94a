import { js } from '../../codegen/index.js'
import { BIGINT, VARCHAR, isInteger, type MapType } from '../../types/index.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { COMPARABLE, family, type Pattern } from '../overloads.js'
import { doubleAt, setDouble } from '../sketches/little-endian.js'
import { firstOf } from './accumulators.js'
import { fromBuffer } from './buffers.js'
import { collector, EntryReader } from './collector.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'
import { limitOf, open, settle, valueStart, type Compaction } from './entries.js'
import { addDouble, countsOf } from './maps.js'

/**
 * The summary of Misra and Gries. Each value has a standing, which is its count less what every value lost whenever
 * some were dropped, so that one which turns frequent late can still get in. Its count since it got in is what is reported.
 */
const [COUNT, STANDING] = [0, 8]

function inDescendingOrder(bytes: Uint8Array, entries: readonly number[], tally: number): number[] {
  return entries
    .map((entry) => ({ entry, rank: doubleAt(bytes, valueStart(bytes, entry) + tally) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ entry }) => entry)
}

const SUMMARY: Compaction = {
  distinct: true,
  combine(kept, into, later, from) {
    addDouble(kept, into + COUNT, later, from + COUNT)
    addDouble(kept, into + STANDING, later, from + STANDING)
  },
  trim(entries, capacity, bytes) {
    const ranked = inDescendingOrder(bytes, entries, STANDING)
    const loss = doubleAt(bytes, valueStart(bytes, ranked[capacity]) + STANDING)
    ranked.length = capacity
    for (const entry of ranked) {
      const standing = valueStart(bytes, entry) + STANDING
      setDouble(bytes, standing, doubleAt(bytes, standing) - loss)
    }
    return ranked
  },
}

function checkCapacity(buckets: number, capacity: number): number {
  if (buckets < 2) throw invalidArgument('approx_most_frequent bucket count must be greater than one')
  if (capacity < 1) throw invalidArgument('approx_most_frequent capacity must be positive')
  return Math.min(capacity, 2 ** 31 - 1)
}

const FREQUENT_VALUES = collector('frequent values', {
  compaction: SUMMARY,
  add([buckets, key, capacity], { g, state, append }) {
    g.run(g.call(open, state, g.call(checkCapacity, toNumber(g, buckets), toNumber(g, capacity))))
    append({ key, tallies: [js`1`, js`1`] })
  },
})

const asMostFrequent = fromBuffer(({ returns }) => (state, buckets: number | bigint) => {
  const { bytes, entries } = settle(state, SUMMARY)
  const most = inDescendingOrder(bytes, entries, COUNT).slice(0, Math.min(Number(buckets), limitOf(state)))
  const reader = new EntryReader(bytes, 0)
  return most.map((entry) => {
    const [count] = [reader.moveTo(entry).tally(), reader.tally()]
    return [reader.key((returns as MapType).key), count]
  })
})

const mostFrequent = (key: Pattern): AggregateOverload => ({
  args: [BIGINT, key, BIGINT],
  returns: countsOf(key),
  accumulators: [FREQUENT_VALUES, firstOf(0)],
  finish: asMostFrequent,
})

export const FREQUENCY_AGGREGATES = [
  aggregate(
    'approx_most_frequent',
    'Map of the most frequent values to about how often they occur.',
    mostFrequent(family('bigint', (type) => (isInteger(type) ? BIGINT : undefined))),
    mostFrequent(family('varchar', (type) => (type.kind === 'varchar' ? VARCHAR : undefined))),
  ),
  // Presto takes any type, and keeps it.
  hiddenAggregate('presto approx_most_frequent', mostFrequent(COMPARABLE)),
]
