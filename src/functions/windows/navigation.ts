import { BIGINT } from '../../types/index.js'
import { invalidArgument } from '../numeric.js'
import { T } from '../overloads.js'
import { FALLBACK, NO_ROW, windowFunction, type WindowInput, type WindowOverload } from './declare.js'

/** `lead` and `lag`, which look along the partition whatever the frame. */
function neighbours(direction: 1 | -1): WindowOverload[] {
  const picks = (hasOffset: boolean) => (input: WindowInput) => {
    const { candidates, partitionStart, partitionEnd } = input
    const offsetAt = hasOffset ? input.number(1) : () => 1
    return (row: number) => {
      const offset = offsetAt(row)
      if (offset === null) return NO_ROW
      if (offset < 0) throw invalidArgument('Offset must be at least 0')
      if (offset === 0) return row
      const count = direction > 0 ? candidates.before(row + 1) + offset - 1 : candidates.before(row) - offset
      const isWithin = count >= candidates.before(partitionStart[row]) && count < candidates.before(partitionEnd[row])
      return isWithin ? candidates.at(count) : FALLBACK
    }
  }
  return [[T], [T, BIGINT], [T, BIGINT, T]].map((args) => ({ args, returns: T, picks: picks(args.length > 1) }))
}

/** `choose` gets the frame as a range of the candidates, and names one, which may lie outside it. */
function inFrame(input: WindowInput, choose: (first: number, end: number, row: number) => number) {
  const { candidates } = input
  const frame = input.frame()
  return (row: number) => {
    const first = candidates.before(frame.start[row])
    const end = candidates.before(frame.end[row])
    const count = choose(first, end, row)
    return count >= first && count < end ? candidates.at(count) : NO_ROW
  }
}

export const NAVIGATION = [
  windowFunction('lead', 'The value so many rows later, or the default.', ...neighbours(1)),
  windowFunction('lag', 'The value so many rows earlier, or the default.', ...neighbours(-1)),
  windowFunction('first_value', 'The first value in the frame.', {
    args: [T],
    returns: T,
    picks: (input) => inFrame(input, (first) => first),
  }),
  windowFunction('last_value', 'The last value in the frame.', {
    args: [T],
    returns: T,
    picks: (input) => inFrame(input, (_, end) => end - 1),
  }),
  windowFunction('nth_value', 'The value at a position in the frame, from 1.', {
    args: [T, BIGINT],
    returns: T,
    picks(input) {
      const positionAt = input.number(1)
      return inFrame(input, (first, end, row) => {
        const position = first < end ? positionAt(row) : null
        if (position !== null && position < 1) throw invalidArgument('Offset must be at least 1')
        return position === null ? end : first + position - 1
      })
    },
  }),
]
