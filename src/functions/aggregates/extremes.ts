import * as c from '../../codegen/index.js'
import { js, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, type ArrayType } from '../../types/index.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { arrayPattern, ORDERABLE, V } from '../overloads.js'
import { replaces, whenPresent } from './accumulators.js'
import { fromBuffer } from './buffers.js'
import { collector, readEntries } from './collector.js'
import { aggregate, hiddenAggregate, theState, type Accumulator, type AggregateOverload, type Cell } from './declare.js'
import { isPastCutoff, limitOf, open, type Compaction } from './entries.js'

/** The value that goes with the least or the greatest key, and those that go with the `n` least or greatest. */

function valueBy(name: string, comparison: '<' | '>'): AggregateOverload {
  const offer = (g: Emitter, [valueCell, keyCell]: readonly Cell[], [value, given]: readonly Value[]) =>
    whenPresent(g, given, (key) =>
      g.when(replaces(g, key, comparison, keyCell), () => {
        keyCell.store(key)
        valueCell.store(value)
      }),
    )
  const best: Accumulator = {
    name,
    acceptsNulls: true,
    cells: (args) => args.map((type) => ({ kind: 'value', type })),
    add: offer,
    merge: offer,
  }
  return { args: [V, ORDERABLE], returns: V, accumulators: [best], finish: theState }
}

const MOST_VALUES = 10_000

function checkCount(count: number): number {
  if (count < 1) throw invalidArgument(`The number of values must be a positive integer; found ${count}`)
  if (count > MOST_VALUES)
    throw invalidArgument(`The number of values must be less than or equal to ${MOST_VALUES}; found ${count}`)
  return count
}

/** Gives what makes the best key sort first. */
type Ranking = (key: Value) => c.Ordering

const least: Ranking = (value) => ({ value, descending: false, nullsFirst: false })
const greatestWithNaN: Ranking = (value) => ({ ...least(value), descending: true })
/** Negated rather than reversed, so that NaN still comes last. */
const greatest: Ranking = (key) =>
  key.form === 'float' ? least(c.floatValue(key.type, js`-${key.code}`)) : greatestWithNaN(key)

const FIRST_FEW: Compaction = { trim: (entries, limit) => entries.slice(0, limit) }

const asFirstFew = fromBuffer(({ returns }) => (state) => {
  const { element } = returns as ArrayType
  return readEntries(state, FIRST_FEW, (reader) => reader.value(element)).slice(0, limitOf(state))
})

/** The value is the first argument, and the key and the count are the last two. */
function best(rank: Ranking, ...args: [typeof ORDERABLE] | [typeof V, typeof ORDERABLE]): AggregateOverload {
  const ranked = collector(`ranked by ${rank.name}`, {
    acceptsNulls: true,
    compaction: FIRST_FEW,
    add(args, { g, state, append }) {
      const [key, count] = args.slice(-2)
      g.when(c.not(c.or(key.isNull, count.isNull)), () => {
        g.when(js`${state}.length === 0`, () => g.run(g.call(open, state, g.call(checkCount, toNumber(g, count)))))
        const order = c.sortKey(g, [rank(c.notNull(key))])
        const isOut = g.call(isPastCutoff, state, order.bytes, order.start, order.end)
        g.when(c.not(isOut), () => append({ order, values: [args[0]] }))
      })
    },
  })
  return { args: [...args, BIGINT], returns: arrayPattern(args[0]), accumulators: [ranked], finish: asFirstFew }
}

export const EXTREME_AGGREGATES = [
  aggregate('min', 'The n least values, in ascending order.', best(least, ORDERABLE)),
  aggregate('max', 'The n greatest values, in descending order.', best(greatest, ORDERABLE)),
  aggregate(
    'min_by',
    'The value with the least key, or those with the n least.',
    valueBy('min by', '<'),
    best(least, V, ORDERABLE),
  ),
  aggregate(
    'max_by',
    'The value with the greatest key, or those with the n greatest.',
    valueBy('max by', '>'),
    best(greatest, V, ORDERABLE),
  ),
  hiddenAggregate('presto max', best(greatestWithNaN, ORDERABLE)),
  hiddenAggregate('presto max_by', best(greatestWithNaN, V, ORDERABLE)),
]
