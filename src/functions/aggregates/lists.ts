import * as c from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { BOOLEAN, VARCHAR, type ArrayType } from '../../types/index.js'
import { ByteBuffer, decodeText, encodeText } from '../../values/index.js'
import { arrayPattern, COMPARABLE, T } from '../overloads.js'
import { firstOf } from './accumulators.js'
import { fromBuffer } from './buffers.js'
import { callOrder, collector, forEachItem, readEntries } from './collector.js'
import { aggregate } from './declare.js'
import { entryEnd, open, settle, valueStart, type Compaction } from './entries.js'

const DISTINCT: Compaction = { distinct: true }

const VALUES = collector('values', {
  acceptsNulls: true,
  add: ([value], { site, append }) => append({ order: callOrder(site), values: [value] }),
})

const DISTINCT_VALUES = collector('distinct values', {
  acceptsNulls: true,
  compaction: DISTINCT,
  add: ([value], { site, append }) => append({ order: callOrder(site), key: value }),
})

const DISTINCT_ELEMENTS = collector('distinct elements', {
  acceptsNulls: true,
  compaction: DISTINCT,
  add([array], { g, state, site, append }) {
    // The union of nothing but NULLs is empty, not NULL.
    g.run(g.call(open, state, c.ZERO))
    const order = callOrder(site)
    g.when(c.not(array.isNull), () => forEachItem(g, c.notNull(array), ([element]) => append({ order, key: element })))
  },
})

const asArray = fromBuffer(
  ({ returns }) =>
    (state) =>
      readEntries(state, undefined, (reader) => reader.value((returns as ArrayType).element)),
)

const asSet = fromBuffer(
  ({ returns }) =>
    (state) =>
      readEntries(state, DISTINCT, (reader) => reader.key((returns as ArrayType).element)),
)

const TEXTS = collector('texts', {
  add: ([text], { site, append }) => append({ order: callOrder(site), raw: c.asBytes(text) }),
})

const LONGEST_LIST = 2 ** 20

function joinTexts(state: Uint8Array, separator: string, failsOnOverflow: boolean, filler: string, counts: boolean) {
  const { bytes, entries } = settle(state)
  const between = encodeText(separator)
  const out = new ByteBuffer()
  let joined = 0
  for (const entry of entries) {
    const [start, end] = [valueStart(bytes, entry), entryEnd(bytes, entry)]
    const gap = joined > 0 ? between.length : 0
    if (out.length + gap + end - start > LONGEST_LIST) break
    out.append(between, 0, gap)
    out.append(bytes, start, end)
    joined++
  }
  const text = decodeText(out.bytes, 0, out.length)
  if (joined === entries.length) return text
  if (!failsOnOverflow)
    return text + (joined > 0 ? separator : '') + filler + (counts ? `(${entries.length - joined})` : '')
  throw new SqlError(
    'EXCEEDED_FUNCTION_MEMORY_LIMIT',
    `Concatenated string has the length in bytes larger than the maximum output length ${LONGEST_LIST}`,
  )
}

export const LIST_AGGREGATES = [
  aggregate('array_agg', 'Array of the values, NULLs included.', {
    args: [T],
    returns: arrayPattern(T),
    accumulators: [VALUES],
    finish: asArray,
  }),
  aggregate('set_agg', 'Array of the distinct values, NULL included.', {
    args: [COMPARABLE],
    returns: arrayPattern(COMPARABLE),
    accumulators: [DISTINCT_VALUES],
    finish: asSet,
  }),
  aggregate('set_union', 'Array of the distinct elements of the arrays.', {
    args: [arrayPattern(COMPARABLE)],
    returns: arrayPattern(COMPARABLE),
    accumulators: [DISTINCT_ELEMENTS],
    finish: asSet,
  }),
  aggregate('listagg', 'The values joined by a separator.', {
    args: [VARCHAR, VARCHAR, BOOLEAN, VARCHAR, BOOLEAN],
    returns: VARCHAR,
    accumulators: [TEXTS, firstOf(1), firstOf(2), firstOf(3), firstOf(4)],
    finish: fromBuffer(() => joinTexts),
  }),
]
