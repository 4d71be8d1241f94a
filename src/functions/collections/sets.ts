import { SqlError } from '../../errors/index.js'
import { BIGINT, BOOLEAN, INTEGER, mapOf, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import { hidden, scalar, type Scalar, type ScalarOverload } from '../declare.js'
import { arrayPattern, derived, type Parameter } from '../overloads.js'
import { COMPARABLE_ARRAY, elementOf, holdsNull, type Items } from './lists.js'
import { identityOf, prestoIdentityOf, ValueSet, type Identity } from './value-set.js'

/** Arrays as sets and as bags. SQL promises no order for the results, but people see one, so it is Presto's. */

type Operation = (identify: Identity, first: Items, second: Items) => SqlValue

function unseen(seen: ValueSet, items: Items): SqlValue[] {
  const result: SqlValue[] = []
  for (const item of items) if (seen.add(item)) result.push(item)
  return result
}

const distinct = (identify: Identity, items: Items) => unseen(new ValueSet(identify), items)

const union: Operation = (identify, first, second) => distinct(identify, first.concat(second))

const except: Operation = (identify, first, second) => unseen(new ValueSet(identify, second), first)

/** Trino leaves the repeats in when there is nothing to take away. */
const trinoExcept: Operation = (identify, first, second) =>
  second.length > 0 ? except(identify, first, second) : first

function intersect(identify: Identity, first: Items, second: Items): Items {
  const [longer, shorter] = first.length < second.length ? [second, first] : [first, second]
  const wanted = new ValueSet(identify, shorter)
  return distinct(
    identify,
    longer.filter((item) => wanted.has(item)),
  )
}

const overlap: Operation = (identify, first, second) => {
  if (first.length === 0 || second.length === 0) return false
  const wanted = new ValueSet(identify, second)
  const shared = first.find((item) => item !== null && wanted.has(item))
  if (shared === undefined) return first.includes(null) || wanted.has(null) ? null : false
  if (holdsNull(shared)) throw new SqlError('NOT_SUPPORTED', 'Cannot compare elements that hold a NULL')
  return true
}

/** Each element but NULL with its count, in the order of first appearance. */
function histogram(identify: Identity, items: Items): [SqlValue, number][] {
  const seen = new ValueSet(identify)
  const counts: [SqlValue, number][] = []
  for (const item of items) if (item !== null) (counts[seen.intern(item)] ??= [item, 0])[1]++
  return counts
}

const frequencies = (identify: Identity, items: Items) => histogram(identify, items.toReversed())

function duplicates(identify: Identity, items: Items): Items {
  const repeated = frequencies(identify, items).flatMap(([item, count]) => (count > 1 ? [item] : []))
  return items.indexOf(null) === items.lastIndexOf(null) ? repeated : [null, ...repeated]
}

const hasDuplicates: Operation = (identify, items) => distinct(identify, items).length < items.length

function overload(
  arity: 1 | 2,
  returns: ScalarOverload['returns'],
  operate: Operation,
  identity = identityOf,
): ScalarOverload {
  return {
    args: Array<Parameter>(arity).fill(COMPARABLE_ARRAY),
    returns,
    nullable: true,
    prepare({ args: [type] }) {
      const identify = identity(elementOf(type))
      return (first: Items, second: Items) => operate(identify, first, second)
    },
  }
}

/** A function that both servers have, and in which they treat NaN differently. */
const inBothDialects = (name: string, doc: string, arity: 1 | 2, returns: Parameter, operate: Operation): Scalar[] => [
  scalar(name, doc, overload(arity, returns, operate)),
  hidden(`presto ${name}`, overload(arity, returns, operate, prestoIdentityOf)),
]

const countsAs = (count: Type) => derived(`map(K,${count.kind})`, ([array]) => mapOf(elementOf(array), count))

const INTERSECT_ALL: ScalarOverload = {
  args: [arrayPattern(COMPARABLE_ARRAY)],
  returns: COMPARABLE_ARRAY,
  nullable: true,
  prepare({ returns }) {
    const identify = prestoIdentityOf(elementOf(returns))
    // As in Presto, a NULL array makes it start over with the next.
    return (arrays: readonly (Items | null)[]) =>
      arrays.reduce((common, next) => (common && next ? intersect(identify, common, next) : next), null)
  },
}

export const SETS = [
  ...inBothDialects('array_distinct', 'The elements without repeats.', 1, COMPARABLE_ARRAY, distinct),
  ...inBothDialects('array_union', 'The distinct elements of either array.', 2, COMPARABLE_ARRAY, union),
  scalar('array_except', 'The distinct elements of only the first array.', overload(2, COMPARABLE_ARRAY, trinoExcept)),
  hidden('presto array_except', overload(2, COMPARABLE_ARRAY, except, prestoIdentityOf)),
  ...inBothDialects('array_intersect', 'The distinct elements of both arrays.', 2, COMPARABLE_ARRAY, intersect),
  ...inBothDialects('arrays_overlap', 'Whether two arrays have an element in common.', 2, BOOLEAN, overlap),
  scalar('array_intersect', 'The elements that all the arrays have.', INTERSECT_ALL),
  scalar('array_histogram', 'How often each element but NULL occurs.', overload(1, countsAs(BIGINT), histogram)),
  scalar(
    'array_frequency',
    'How often each element but NULL occurs.',
    overload(1, countsAs(INTEGER), frequencies, prestoIdentityOf),
  ),
  scalar(
    ['array_duplicates', 'array_dupes'],
    'The elements that occur more than once.',
    overload(1, COMPARABLE_ARRAY, duplicates, prestoIdentityOf),
  ),
  scalar(
    ['array_has_duplicates', 'array_has_dupes'],
    'Whether any element occurs more than once.',
    overload(1, BOOLEAN, hasDuplicates, prestoIdentityOf),
  ),
]
