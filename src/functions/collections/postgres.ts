import { INTEGER, VARCHAR, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import { hidden, type CallSite } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { COMPARABLE } from '../overloads.js'
import { ARRAY, checkedSize, COMPARABLE_ARRAY, elementOf, type Items } from './lists.js'
import { identityOf } from './value-set.js'

/** The names that mean something else in Postgres, where a NULL can be searched for. */

function preparePosition({ args: [, type] }: CallSite) {
  const identify = identityOf(type)
  return (items: Items | null, element: SqlValue, start: number | null = 1) => {
    if (items === null) return null
    if (start === null) throw invalidArgument('initial position must not be null')
    const wanted = identify(element)
    const index = items.findIndex((item, i) => i + 1 >= start && identify(item) === wanted)
    return index < 0 ? null : index + 1
  }
}

function prepareRemove({ args: [, type] }: CallSite) {
  const identify = identityOf(type)
  return (items: Items | null, element: SqlValue) => {
    const unwanted = identify(element)
    return items && items.filter((item) => identify(item) !== unwanted)
  }
}

/** Through all dimensions. */
function countElements(type: Type, items: Items | null): number {
  if (items === null) return 0
  if (type.kind !== 'array') return items.length
  return items.reduce<number>((count, inner) => count + countElements(type.element, inner as Items | null), 0)
}

function repeat(text: string, count: number): string {
  checkedSize(text.length * count)
  return text.repeat(Math.max(count, 0))
}

const SEARCHING = { acceptsNulls: true, nullable: true } as const

export const POSTGRES_MEANINGS = [
  hidden(
    'postgres array_position',
    { ...SEARCHING, args: [COMPARABLE_ARRAY, COMPARABLE], returns: INTEGER, prepare: preparePosition },
    { ...SEARCHING, args: [COMPARABLE_ARRAY, COMPARABLE, INTEGER], returns: INTEGER, prepare: preparePosition },
  ),
  hidden('postgres array_remove', {
    ...SEARCHING,
    args: [COMPARABLE_ARRAY, COMPARABLE],
    returns: COMPARABLE_ARRAY,
    prepare: prepareRemove,
  }),
  hidden('postgres cardinality', {
    args: [ARRAY],
    returns: INTEGER,
    prepare: (site) => (items: Items) => countElements(elementOf(site.args[0]), items),
  }),
  hidden('postgres repeat', { args: [VARCHAR, INTEGER], returns: VARCHAR, impl: repeat }),
]
