import { SqlError } from '../../../errors/index.js'
import type { Frame, FrameBound, SortKey } from '../../../planner/index.js'
import { compareValues } from '../../../values/index.js'
import type { Block } from './block.js'

/** Each row's frame. An end is one past the last row, and an empty frame ends at or before its start. */
export interface Frames {
  readonly start: Int32Array
  readonly end: Int32Array
}

type Side = keyof Frames
type OffsetBound = Extract<FrameBound, { offset: unknown }>

export function framesOf(block: Block, frame: Frame, order: SortKey | undefined): Frames {
  const edges = (side: Side): Int32Array => {
    const bound = frame[side]
    const isEnd = side === 'end'
    if (bound.kind === 'unbounded') return isEnd ? block.partitionEnd : block.partitionStart
    if (bound.kind === 'current' && frame.unit !== 'rows') return isEnd ? block.peerEnd : block.peerStart
    const edgeOf =
      'offset' in bound ? offsetEdge(block, frame, bound, side, order) : (row: number) => row + Number(isEnd)
    const result = block.memory.allocate(Int32Array, block.length)
    for (let row = 0; row < block.length; row++) {
      result[row] = Math.min(Math.max(edgeOf(row), block.partitionStart[row]), block.partitionEnd[row])
    }
    return result
  }
  return { start: edges('start'), end: edges('end') }
}

/** The edge that it gives may lie outside the partition. */
function offsetEdge(block: Block, { unit }: Frame, bound: OffsetBound, side: Side, order: SortKey | undefined) {
  const offsetAt = block.numberReader(bound.offset)
  const stepsAt = (row: number) => {
    const offset = offsetAt(row)
    if (offset === null || offset < 0)
      throw new SqlError('INVALID_WINDOW_FRAME', 'Window frame offset must not be negative or null')
    return (bound.kind === 'preceding' ? -offset : offset) + (side === 'end' ? 1 : 0)
  }
  if (unit === 'rows') return (row: number) => row + stepsAt(row)
  if (bound.range && order) {
    const search = rangeEdge(block, bound.range, side, order)
    return (row: number) => (stepsAt(row), search(row))
  }
  const starts = block.memory.allocate(Int32Array, block.length + 1)
  let groups = 0
  for (let row = 0; row < block.length; row = block.peerEnd[row]) starts[groups++] = row
  starts[groups] = block.length
  let group = -1
  return (row: number) => {
    if (block.peerStart[row] === row) group++
    return starts[Math.min(Math.max(group + stepsAt(row), 0), groups)]
  }
}

/** Moves on from the last row's edge, which for a constant offset makes one pass over the partition in all. */
function rangeEdge(
  block: Block,
  range: NonNullable<OffsetBound['range']>,
  side: Side,
  { descending, nullsFirst }: SortKey,
) {
  const [keyAt, boundaryAt] = [block.reader(range.key), block.reader(range.boundary)]
  let edge = 0
  return (row: number): number => {
    if (keyAt(row) === null) return side === 'end' ? block.peerEnd[row] : block.peerStart[row]
    const boundary = boundaryAt(row)
    const isBeforeEdge = (other: number) => {
      const key = keyAt(other)
      if (key === null) return nullsFirst
      const order = compareValues(range.key.type, key, boundary) * (descending ? -1 : 1)
      return side === 'end' ? order <= 0 : order < 0
    }
    edge = Math.max(edge, block.partitionStart[row])
    while (edge > block.partitionStart[row] && !isBeforeEdge(edge - 1)) edge--
    while (edge < block.partitionEnd[row] && isBeforeEdge(edge)) edge++
    return edge
  }
}
