import { BIGINT, BOOLEAN, VARCHAR } from '../../types/index.js'
import { countCodePoints, nextCodePoint, type ByteBuffer } from '../../values/index.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { checkArgument } from '../numeric.js'
import { ANY_VARCHAR } from '../overloads.js'
import { building, checkSize, counting, testing } from './kernels.js'
import { endsWith, indexOf, lastIndexOf, NOT_FOUND, startsWith } from './search.js'
import { varcharOf } from './signatures.js'

/** Finding and replacing one string in another. */

/** Occurrences may overlap. A negative instance counts them from the end. */
function strpos(
  bytes: Uint8Array,
  start: number,
  end: number,
  sought: Uint8Array,
  from: number,
  to: number,
  instance = 1,
) {
  checkArgument(instance !== 0, "'instance' must be a positive or negative number.")
  if (from === to) return 1
  let at = instance > 0 ? start - 1 : end - (to - from) + 1
  for (let left = Math.abs(instance); left > 0; left--) {
    if (instance > 0) at = indexOf(bytes, at + 1, end, sought, from, to)
    else at = lastIndexOf(bytes, start, at - 1 + (to - from), sought, from, to)
    if (at === NOT_FOUND) return 0
  }
  return countCodePoints(bytes, start, at) + 1
}

/** Presto's functions count in one direction each. */
function positionFrom(direction: 1 | -1): typeof strpos {
  return function position(bytes, start, end, sought, from, to, instance = 1) {
    checkArgument(instance > 0, "'instance' must be a positive number.")
    return strpos(bytes, start, end, sought, from, to, direction * instance)
  }
}

const positions = (kernel: typeof strpos): ScalarOverload[] =>
  [[], [BIGINT]].map((instance) => ({ args: [VARCHAR, VARCHAR, ...instance], returns: BIGINT, emit: counting(kernel) }))

/** An empty string occurs before, between and after all characters. */
function replacer(most: number) {
  return function replace(
    out: ByteBuffer,
    bytes: Uint8Array,
    start: number,
    end: number,
    sought: Uint8Array,
    from: number,
    to: number,
    replacement = sought,
    replacementStart = 0,
    replacementEnd = 0,
  ): void {
    let copied = start
    for (let count = 0; count < most; count++) {
      let at = start
      if (from < to) at = indexOf(bytes, copied, end, sought, from, to)
      else if (count > 0) at = copied < end ? nextCodePoint(bytes, copied, end) : NOT_FOUND
      if (at === NOT_FOUND) break
      out.append(bytes, copied, at)
      out.append(replacement, replacementStart, replacementEnd)
      checkSize(out.length)
      copied = at + (to - from)
    }
    out.append(bytes, copied, end)
  }
}

const emitReplace = building(replacer(Infinity))

const REPLACED = varcharOf('varchar(u)', (text, _, replacement) => text + replacement * (text + 1))

export const OCCURRENCES = [
  scalar(
    'strpos',
    'Where a string first occurs, or occurs for the n-th time, counted from 1; 0 if it does not.',
    ...positions(strpos),
  ),
  hidden('presto strpos', positions(positionFrom(1))[1]),
  scalar(
    'strrpos',
    'Where a string last occurs, or occurs for the n-th time from the end; 0 if it does not.',
    ...positions(positionFrom(-1)),
  ),
  scalar('starts_with', 'Whether a string starts with another.', {
    args: [VARCHAR, VARCHAR],
    returns: BOOLEAN,
    emit: testing(startsWith),
  }),
  scalar('ends_with', 'Whether a string ends with another.', {
    args: [VARCHAR, VARCHAR],
    returns: BOOLEAN,
    emit: testing(endsWith),
  }),
  scalar(
    'replace',
    'Removes or replaces every occurrence of a string.',
    { args: [ANY_VARCHAR, VARCHAR], returns: ANY_VARCHAR, emit: emitReplace },
    { args: [VARCHAR, VARCHAR, VARCHAR], returns: REPLACED, emit: emitReplace },
  ),
  scalar('replace_first', 'Replaces the first occurrence of a string.', {
    args: [VARCHAR, VARCHAR, VARCHAR],
    returns: VARCHAR,
    emit: building(replacer(1)),
  }),
]
