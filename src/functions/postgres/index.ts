import { SqlError } from '../../errors/index.js'
import { arrayOf, BIGINT, BOOLEAN, INTEGER, VARCHAR, type Type } from '../../types/index.js'
import { addExact, compareValues, textLength, truncateText, type Exact } from '../../values/index.js'
import { checkedSize } from '../collections/lists.js'
import { hidden, type ScalarOverload } from '../declare.js'
import { checkArgument } from '../numeric.js'
import { ANY } from '../overloads.js'

/** Functions that only Postgres has, and the checks that only it makes. */

/** A negative count says how many characters to leave out. */
const left = (text: string, count: number) =>
  truncateText(text, count < 0 ? Math.max(0, textLength(text) + count) : count)

const right = (text: string, count: number) => (count === 0 ? '' : text.slice(left(text, -count).length))

function series(start: Exact, stop: Exact, step: Exact = 1): Exact[] {
  checkArgument(step !== 0, 'step size cannot equal zero')
  const beyond = step > 0 ? 1 : -1
  const items: Exact[] = []
  for (let item = start; Math.sign(compareValues(BIGINT, item, stop)) !== beyond; item = addExact(item, step)) {
    checkedSize(items.push(item))
  }
  return items
}

const seriesOf = (type: Type): ScalarOverload[] =>
  [2, 3].map((count) => ({ args: Array<Type>(count).fill(type), returns: arrayOf(type), impl: series, slow: true }))

function jsonArrayLength(text: string): number {
  let document: unknown
  try {
    document = JSON.parse(text)
  } catch (cause) {
    throw new SqlError('INVALID_CAST_ARGUMENT', 'invalid input syntax for type json', undefined, { cause })
  }
  checkArgument(Array.isArray(document), 'cannot get array length of a non-array')
  return (document as unknown[]).length
}

function substringLength(length: Exact): Exact {
  checkArgument(length >= 0, 'negative substring length not allowed')
  return length
}

function outOfRange(_: unknown, type: string): never {
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', `Value is out of range for ${type}`)
}

export const POSTGRES_FUNCTIONS = [
  hidden('postgres left', { args: [VARCHAR, INTEGER], returns: VARCHAR, impl: left }),
  hidden('postgres right', { args: [VARCHAR, INTEGER], returns: VARCHAR, impl: right }),
  hidden('postgres json_array_length', { args: [VARCHAR], returns: INTEGER, impl: jsonArrayLength }),
  hidden('postgres rows of generate_series', ...seriesOf(INTEGER), ...seriesOf(BIGINT)),
  hidden('substring length', { args: [BIGINT], returns: BIGINT, impl: substringLength }),
  // Fails unless the value is NULL.
  hidden('out of range', { args: [ANY, VARCHAR], returns: BOOLEAN, impl: outOfRange }),
]
