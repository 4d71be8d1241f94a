import { arrayOf, BIGINT, mapOf, VARCHAR } from '../../types/index.js'
import { nextCodePoint, skipCodePoints, type Exact } from '../../values/index.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import { ANY_VARCHAR, arrayPattern, lambdaPattern } from '../overloads.js'
import { slice, slicing } from './kernels.js'
import { indexOf, NOT_FOUND } from './search.js'

const MAX_PARTS = 2 ** 31 - 1

function checkLimit(limit: Exact): number {
  checkArgument(limit > 0, 'Limit must be positive')
  checkArgument(limit <= MAX_PARTS, 'Limit is too large')
  return Number(limit)
}

/** The last part holds all that the limit leaves over. */
function split(text: string, delimiter: string, limit: Exact = MAX_PARTS): string[] {
  const most = checkLimit(limit)
  checkArgument(delimiter !== '', 'The delimiter may not be the empty string')
  const parts: string[] = []
  let start = 0
  for (let at; parts.length < most - 1 && (at = text.indexOf(delimiter, start)) >= 0; start = at + delimiter.length) {
    parts.push(text.slice(start, at))
  }
  parts.push(text.slice(start))
  return parts
}

/** Presto finds an empty delimiter after each character. */
function prestoSplit(text: string, delimiter: string, limit: Exact = MAX_PARTS): string[] {
  if (delimiter !== '') return split(text, delimiter, limit)
  const [characters, last] = [[...text], checkLimit(limit) - 1]
  return [...characters.slice(0, last), characters.slice(last).join('')]
}

const splitting = (impl: typeof split): ScalarOverload[] =>
  [[], [BIGINT]].map((limit) => ({ args: [ANY_VARCHAR, VARCHAR, ...limit], returns: arrayPattern(ANY_VARCHAR), impl }))

/** With an empty delimiter, each character is a part. */
function splitPart(
  bytes: Uint8Array,
  start: number,
  end: number,
  delimiter: Uint8Array,
  from: number,
  to: number,
  index: number,
): boolean {
  checkArgument(index > 0, 'Index must be greater than zero')
  if (from === to) {
    const at = skipCodePoints(bytes, start, end, index - 1)
    return at < end && slice(at, nextCodePoint(bytes, at, end))
  }
  for (let part = 1; ; part++) {
    const at = indexOf(bytes, start, end, delimiter, from, to)
    if (part === index) return slice(start, at === NOT_FOUND ? end : at)
    if (at === NOT_FOUND) return false
    start = at + (to - from)
  }
}

/** Postgres counts from the end too, splits nothing at an empty delimiter, and gives '' for a part that is not there. */
const postgresSplitPart: typeof splitPart = (bytes, start, end, delimiter, from, to, index) => {
  checkArgument(index !== 0, 'field position must not be zero')
  if (from === to) return slice(start, Math.abs(index) === 1 ? end : start)
  if (index < 0) {
    index += 2
    for (let at = start; (at = indexOf(bytes, at, end, delimiter, from, to)) !== NOT_FOUND; at += to - from) index++
  }
  return (index > 0 && splitPart(bytes, start, end, delimiter, from, to, index)) || slice(start, start)
}

function entriesOf(text: string, entryDelimiter: string, keyDelimiter: string): string[][] {
  checkArgument(entryDelimiter !== '', 'entryDelimiter is empty')
  checkArgument(keyDelimiter !== '', 'keyValueDelimiter is empty')
  checkArgument(entryDelimiter !== keyDelimiter, 'entryDelimiter and keyValueDelimiter must not be the same')
  const entries = split(text, entryDelimiter)
  if (entries.at(-1) === '') entries.pop()
  return entries.map((entry) => {
    const pair = split(entry, keyDelimiter)
    if (pair.length === 2) return pair
    throw invalidArgument(`Key-value delimiter must appear exactly once in each entry. Bad input: '${entry}'`)
  })
}

type Merge = (key: string, earlier: string | null, later: string) => string | null

const refuseDuplicate: Merge = (key) => {
  throw invalidArgument(`Duplicate keys (${key}) are not allowed`)
}

function splitToMap(text: string, entryDelimiter: string, keyDelimiter: string, merge = refuseDuplicate) {
  const map = new Map<string, string | null>()
  for (const [key, value] of entriesOf(text, entryDelimiter, keyDelimiter)) {
    const earlier = map.get(key)
    map.set(key, earlier === undefined ? value : merge(key, earlier, value))
  }
  return [...map]
}

function splitToMultimap(text: string, entryDelimiter: string, keyDelimiter: string) {
  const map = new Map<string, string[]>()
  for (const [key, value] of entriesOf(text, entryDelimiter, keyDelimiter)) {
    if (map.has(key)) map.get(key)!.push(value)
    else map.set(key, [value])
  }
  return [...map]
}

const THREE_STRINGS = [VARCHAR, VARCHAR, VARCHAR]

export const SPLITS = [
  scalar('split', 'The parts of a string between delimiters, up to a number of them.', ...splitting(split)),
  hidden('presto split', ...splitting(prestoSplit)),
  scalar('split_part', 'One part of a string between delimiters, counted from 1; NULL if there are fewer.', {
    args: [ANY_VARCHAR, VARCHAR, BIGINT],
    returns: ANY_VARCHAR,
    emit: slicing(splitPart, { nullable: true }),
  }),
  hidden('postgres split_part', {
    args: [VARCHAR, VARCHAR, BIGINT],
    returns: VARCHAR,
    emit: slicing(postgresSplitPart),
  }),
  scalar(
    'split_to_map',
    'Splits a string into entries, and each into a key and a value. A lambda may merge the values of one key.',
    { args: THREE_STRINGS, returns: mapOf(VARCHAR, VARCHAR), impl: splitToMap },
    {
      args: [...THREE_STRINGS, lambdaPattern(THREE_STRINGS, VARCHAR)],
      returns: mapOf(VARCHAR, VARCHAR),
      impl: splitToMap,
    },
  ),
  scalar('split_to_multimap', 'Splits a string into entries, and lists the values of each key.', {
    args: THREE_STRINGS,
    returns: mapOf(VARCHAR, arrayOf(VARCHAR)),
    impl: splitToMultimap,
  }),
]
