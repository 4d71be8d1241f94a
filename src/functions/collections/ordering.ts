import { and, FALSE, js, not, notNull, onlyWhen, TRUE, ZERO } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { BIGINT, childTypes, INTEGER, isZoned, physicalOf, type FunctionType, type Type } from '../../types/index.js'
import { compareText, type Exact, type SqlValue } from '../../values/index.js'
import { beats, beatsInPresto, isNan, strictOrder } from '../comparison.js'
import { hidden, scalar, type CallSite, type Emit, type Scalar, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import {
  arrayPattern,
  COMPARABLE,
  lambdaPattern,
  mapPattern,
  ORDERABLE,
  T,
  V,
  type Parameter,
  type Pattern,
} from '../overloads.js'
import { ARRAY, elementOf, elementsOf, KEYS, MAP, VALUES, type Entries, type Entry, type Items } from './lists.js'

/** Sorting, and the least and greatest elements. */

type Order<Item = SqlValue> = (a: Item, b: Item) => number
type Comparator = (a: SqlValue, b: SqlValue) => SqlValue

const ORDERABLE_ARRAY = arrayPattern(ORDERABLE)
const comparatorOf = (element: Pattern) => lambdaPattern([element, element], INTEGER)

const byNumber: Order = (a, b) => (a! < b! ? -1 : a! > b! ? 1 : 0)

/** Of values that are not NULL. */
function orderOf(type: Type): Order {
  if (type.kind === 'varchar') return compareText as Order
  return physicalOf(type) === 'exact' && !isZoned(type) ? byNumber : (a, b) => strictOrder(type, a, b)
}

/** Up to this length, calling the runtime's sort costs more than sorting by insertion. */
const SHORT = 16

function sortInPlace<Item>(items: Item[], order: Order<Item>): Item[] {
  if (items.length > SHORT) return items.sort(order)
  for (let next = 1; next < items.length; next++) {
    const item = items[next]
    let at = next
    for (; at > 0 && order(items[at - 1], item) > 0; at--) items[at] = items[at - 1]
    items[at] = item
  }
  return items
}

/** NULLs come last in either direction. */
function sorter(type: Type, direction: 'ascending' | 'descending'): (items: Items) => Items {
  const order = orderOf(type)
  return (items) => {
    const present = items.includes(null) ? items.filter((item) => item !== null) : items.slice()
    const sorted = sortInPlace(present, order)
    if (direction === 'descending') sorted.reverse()
    while (sorted.length < items.length) sorted.push(null)
    return sorted
  }
}

function preparePrestoSort({ returns }: CallSite) {
  const sort = sorter(elementOf(returns), 'ascending')
  return (items: Items) => {
    try {
      return sort(items)
    } catch (error) {
      throw error instanceof SqlError && error.code === 'NOT_SUPPORTED' ? invalidArgument(error.message) : error
    }
  }
}

/** Always the runtime's Timsort, so that a comparator that contradicts itself gives what it gives in Java. */
function sortWith(items: Items, comparator: Comparator): SqlValue[] {
  return items.toSorted((a, b) => {
    const order = comparator(a, b)
    if (order === 0 || order === 1 || order === -1) return order
    throw invalidArgument('Lambda comparator must return either -1, 0, or 1')
  })
}

const descendingWith = (items: Items, comparator: Comparator): Items => sortWith(items, comparator).reverse()

/** The comparator never sees a NULL. */
function descendingBeforeNulls(items: Items, comparator: Comparator): Items {
  const present = items.filter((item) => item !== null)
  return [...descendingWith(present, comparator), ...items.filter((item) => item === null)]
}

function firstOf<Item>(items: readonly Item[], count: Exact): Item[] {
  if (count < 0) throw new SqlError('GENERIC_USER_ERROR', `n must be greater than or equal to 0, not ${count}`)
  return items.slice(0, Number(count))
}

/** The overloads by natural order and by a comparator, for what `pick` takes from the first argument. */
function topN<Source>(
  sources: readonly [ordered: Pattern, compared: Pattern],
  element: Pattern,
  count: Parameter,
  pick: (source: Source) => Items,
  rank = descendingWith,
): ScalarOverload[] {
  return [
    {
      args: [sources[0], count],
      returns: ORDERABLE_ARRAY,
      prepare({ returns }) {
        const sort = sorter(elementOf(returns), 'descending')
        return (source: Source, n: Exact) => firstOf(sort(pick(source)), n)
      },
    },
    {
      args: [sources[1], count, comparatorOf(element)],
      returns: arrayPattern(element),
      impl: (source: Source, n: Exact, comparator: Comparator) => firstOf(rank(pick(source), comparator), n),
    },
  ]
}

const partsOf = (part: typeof KEYS | typeof VALUES) => (entries: Entries) => entries.map((entry) => entry[part])

function prepareMapTopN({ returns }: CallSite) {
  const order = orderOf(childTypes(returns)[VALUES])
  const descending: Order<Entry> = ([, a], [, b]) =>
    a === null || b === null ? Number(a === null) - Number(b === null) : order(b, a)
  return (entries: Entries, n: Exact) => firstOf(entries.toSorted(descending), n)
}

/** NULL if the array is empty or has a NULL. In Presto a double NaN is the answer, even then. */
function emitExtreme(comparison: '<' | '>', dialect: 'trino' | 'presto'): Emit {
  const wins = dialect === 'presto' ? beatsInPresto : beats
  return (g, args, site) => {
    const list = elementsOf(g, args, site)
    const best = g.variable(ZERO)
    const isKnown = g.variable(js<boolean>`${list.length} > 0`)
    g.block((exit) =>
      g.forRange(ZERO, list.length, (i) => {
        const next = list.at(i)
        if (next.isNull) g.when(next.isNull, () => g.set(isKnown, FALSE))
        if (dialect === 'presto' && site.returns.kind === 'double') {
          g.when(and(not(next.isNull), isNan(next)), () => {
            g.set(best, i)
            g.set(isKnown, TRUE)
            exit()
          })
        }
        g.when(js`${isKnown} && ${i} > 0`, () =>
          g.when(wins(g, site.returns, notNull(next), comparison, notNull(list.at(best))), () => g.set(best, i)),
        )
      }),
    )
    return onlyWhen(g, site.returns, isKnown, () => list.at(best))
  }
}

function extremes(name: string, doc: string, comparison: '<' | '>'): Scalar[] {
  const signature = { args: [ORDERABLE_ARRAY], returns: ORDERABLE }
  return [
    scalar(name, doc, { ...signature, emit: emitExtreme(comparison, 'trino') }),
    hidden(`presto ${name}`, { ...signature, emit: emitExtreme(comparison, 'presto') }),
  ]
}

/** `replaces` says, from how an element's key compares with the best so far, whether it is better. */
function extremeBy(replaces: (order: number) => boolean): ScalarOverload {
  return {
    args: [ARRAY, lambdaPattern([T], ORDERABLE)],
    returns: T,
    nullable: true,
    prepare({ args: [, lambda] }) {
      const order = orderOf((lambda as FunctionType).returns)
      return (items: Items, keyOf: (item: SqlValue) => SqlValue) => {
        const keys = items.map((item) => keyOf(item))
        if (keys.length === 0 || keys.includes(null)) return null
        return items[keys.reduce<number>((best, key, i) => (replaces(order(key, keys[best])) ? i : best), 0)]
      }
    },
  }
}

export const ORDERING = [
  scalar(
    'array_sort',
    'The elements in ascending order with NULLs last, or in the order of a comparator.',
    {
      args: [ORDERABLE_ARRAY],
      returns: ORDERABLE_ARRAY,
      prepare: (site) => sorter(elementOf(site.returns), 'ascending'),
    },
    { args: [ARRAY, comparatorOf(T)], returns: ARRAY, impl: sortWith },
  ),
  hidden('presto array_sort', { args: [ORDERABLE_ARRAY], returns: ORDERABLE_ARRAY, prepare: preparePrestoSort }),
  scalar('array_sort_desc', 'The elements in descending order, with NULLs last.', {
    args: [ORDERABLE_ARRAY],
    returns: ORDERABLE_ARRAY,
    prepare: (site) => sorter(elementOf(site.returns), 'descending'),
  }),
  scalar(
    'array_top_n',
    'The n greatest elements, in descending order.',
    ...topN([ORDERABLE_ARRAY, ARRAY], T, INTEGER, (items: Items) => items),
  ),
  scalar(
    'map_top_n_keys',
    'The n greatest keys, in descending order.',
    ...topN([mapPattern(ORDERABLE, V), MAP], COMPARABLE, BIGINT, partsOf(KEYS)),
  ),
  scalar(
    'map_top_n_values',
    'The n greatest values, in descending order.',
    ...topN([mapPattern(COMPARABLE, ORDERABLE), MAP], V, BIGINT, partsOf(VALUES), descendingBeforeNulls),
  ),
  scalar('map_top_n', 'The n entries with the greatest values.', {
    args: [mapPattern(COMPARABLE, ORDERABLE), BIGINT],
    returns: mapPattern(COMPARABLE, ORDERABLE),
    prepare: prepareMapTopN,
  }),
  ...extremes('array_min', 'The least element; NULL if any is.', '<'),
  ...extremes('array_max', 'The greatest element; NULL if any is.', '>'),
  scalar(
    'array_min_by',
    'The first element for which a function gives the least result.',
    extremeBy((order) => order < 0),
  ),
  scalar(
    'array_max_by',
    'The last element for which a function gives the greatest result.',
    extremeBy((order) => order >= 0),
  ),
]
