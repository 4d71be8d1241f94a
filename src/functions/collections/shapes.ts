import { js } from '../../codegen/index.js'
import { arrayOf, BIGINT, INTEGER } from '../../types/index.js'
import { addExact, divideExact, subtractExact, type Exact, type SqlValue } from '../../values/index.js'
import { scalar, type Emit, type ScalarOverload } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { anyVariable, arrayPattern, rowPattern, T } from '../overloads.js'
import { fromEitherEnd } from './access.js'
import { ARRAY, checkedSize, collect, elementsOf, refuseSingle, sizeOf, WORD_BYTES, type Items } from './lists.js'

/** Making arrays, and cutting and joining them, whatever their elements. The limits are Presto's. */

const MAX_GENERATED = 10_000
const MAX_REPEATED_BYTES = 1_000_000
const MAX_COMBINATION_SIZE = 5
const MAX_COMBINED_ELEMENTS = 100_000
const MAX_ZIPPED = 7

const NESTED_ARRAY = arrayPattern(ARRAY)

function sequence(start: Exact, stop: Exact, step: Exact = start <= stop ? 1 : -1): Items {
  if (step === 0) throw invalidArgument('step must not be zero')
  if (step > 0 ? stop < start : stop > start) throw invalidArgument('sequence step must lead from start to stop')
  const steps = divideExact(subtractExact(stop, start), step)
  if (steps >= MAX_GENERATED)
    throw invalidArgument(`result of sequence function must not have more than ${MAX_GENERATED} entries`)
  const items = Array<Exact>(Number(steps) + 1)
  items[0] = start
  for (let i = 1; i < items.length; i++) items[i] = addExact(items[i - 1], step)
  return items
}

function repeat(element: SqlValue, count: number | null): Items | null {
  if (count === null) return null
  if (count < 0 || count > MAX_GENERATED)
    throw invalidArgument(`count argument of repeat function must be between 0 and ${MAX_GENERATED}`)
  if (count * sizeOf(element) > MAX_REPEATED_BYTES)
    throw invalidArgument(`result of repeat function must not take more than ${MAX_REPEATED_BYTES} bytes`)
  return Array<SqlValue>(count).fill(element)
}

function flatten(arrays: readonly (Items | null)[]): Items {
  let count = 0
  for (const array of arrays) if (array) count += array.length
  checkedSize(WORD_BYTES * count)
  const items = Array<SqlValue>(count)
  let at = 0
  for (const array of arrays) if (array) for (let i = 0; i < array.length; i++) items[at++] = array[i]
  return items
}

const emitSlice: Emit = (g, args, site) => {
  const list = elementsOf(g, args, site)
  const length = toNumber(g, args[2])
  g.when(js`${length} < 0`, () => g.throw(invalidArgument, g.bind('length must be greater than or equal to 0')))
  const start = g.constant(fromEitherEnd(g, toNumber(g, args[1]), list.length))
  const count = js`${start} < 0 ? 0 : Math.max(0, Math.min(${length}, ${list.length} - ${start}))`
  return collect(g, site.returns, count, (i, push) => push(list.boxedAt(js`${start} + ${i}`)))
}

function trim(items: Items, count: Exact): Items {
  if (count < 0) throw invalidArgument(`size must not be negative: ${count}`)
  if (count > items.length) throw invalidArgument(`size must not exceed array cardinality ${items.length}: ${count}`)
  return items.slice(0, items.length - Number(count))
}

function shuffle(items: Items): Items {
  const shuffled = [...items]
  for (let last = items.length - 1; last > 0; last--) {
    const chosen = Math.floor(Math.random() * (last + 1))
    ;[shuffled[last], shuffled[chosen]] = [shuffled[chosen], shuffled[last]]
  }
  return shuffled
}

function ngrams(items: Items, n: number): Items {
  if (n <= 0) throw invalidArgument('N must be positive')
  const count = Math.max(items.length - n + 1, 1)
  checkedSize(WORD_BYTES * count * Math.min(n, items.length))
  const grams: Items[] = []
  for (let start = 0; start < count; start++) grams.push(items.slice(start, start + n))
  return grams
}

/** Ordered by their last element first. */
function combinations(items: Items, size: number): Items {
  if (size < 0 || size > MAX_COMBINATION_SIZE)
    throw invalidArgument(`combination size must be between 0 and ${MAX_COMBINATION_SIZE}: ${size}`)
  let count = 1
  for (let i = 0; i < size; i++) count = (count * (items.length - i)) / (i + 1)
  if (count * size > MAX_COMBINED_ELEMENTS) throw invalidArgument('combinations exceed max size')

  const all: Items[] = []
  const chosen = Array<SqlValue>(size).fill(null)
  const fill = (slot: number, end: number) => {
    if (slot < 0) return void all.push(chosen.slice())
    for (let i = slot; i < end; i++) {
      chosen[slot] = items[i]
      fill(slot - 1, i)
    }
  }
  fill(size - 1, items.length)
  return all
}

function zip(...arrays: Items[]): Items {
  const length = arrays.reduce((most, array) => Math.max(most, array.length), 0)
  const rows: Items[] = []
  for (let i = 0; i < length; i++) rows.push(arrays.map((array) => (i < array.length ? array[i] : null)))
  return rows
}

const ZIPS = Array.from({ length: MAX_ZIPPED - 1 }, (_, extra): ScalarOverload => {
  const elements = Array.from({ length: 2 + extra }, (_, i) => anyVariable(`T${i + 1}`))
  return { args: elements.map(arrayPattern), returns: arrayPattern(rowPattern(...elements)), impl: zip }
})

export const SHAPES = [
  scalar(
    'sequence',
    'The integers from start to stop, by a step that is 1 or -1 unless given.',
    { args: [BIGINT, BIGINT], returns: arrayOf(BIGINT), impl: sequence },
    { args: [BIGINT, BIGINT, BIGINT], returns: arrayOf(BIGINT), impl: sequence },
  ),
  scalar('repeat', 'An array of one element, so many times.', {
    args: [T, INTEGER],
    returns: ARRAY,
    acceptsNulls: true,
    nullable: true,
    impl: repeat,
  }),
  scalar(
    'concat',
    'Joins arrays end to end, or adds an element at either end.',
    { args: [ARRAY, ARRAY], variadic: true, returns: ARRAY, impl: (...arrays: Items[]) => flatten(arrays) },
    { args: [ARRAY, T], returns: ARRAY, impl: (items: Items, last: SqlValue) => [...items, last] },
    { args: [T, ARRAY], returns: ARRAY, impl: (first: SqlValue, items: Items) => [first, ...items] },
  ),
  refuseSingle('concat', ARRAY),
  scalar('flatten', 'Joins the arrays in an array end to end.', {
    args: [NESTED_ARRAY],
    returns: ARRAY,
    impl: flatten,
  }),
  scalar('slice', 'So many elements from a position, which counts from the end if negative.', {
    args: [ARRAY, BIGINT, BIGINT],
    returns: ARRAY,
    emit: emitSlice,
  }),
  scalar('trim_array', 'An array without its last n elements.', { args: [ARRAY, BIGINT], returns: ARRAY, impl: trim }),
  scalar('remove_nulls', 'The elements that are not NULL.', {
    args: [ARRAY],
    returns: ARRAY,
    impl: (items: Items) => items.filter((item) => item !== null),
  }),
  scalar('reverse', 'The elements from last to first.', {
    args: [ARRAY],
    returns: ARRAY,
    impl: (items: Items) => items.toReversed(),
  }),
  scalar('shuffle', 'The elements in a random order.', {
    args: [ARRAY],
    returns: ARRAY,
    volatile: true,
    impl: shuffle,
  }),
  scalar('ngrams', 'Every run of n adjacent elements.', {
    args: [ARRAY, INTEGER],
    returns: NESTED_ARRAY,
    impl: ngrams,
  }),
  scalar('combinations', 'Every choice of n elements.', {
    args: [ARRAY, INTEGER],
    returns: NESTED_ARRAY,
    impl: combinations,
  }),
  scalar('zip', 'A row of the elements at each position; shorter arrays are padded with NULLs.', ...ZIPS),
]
