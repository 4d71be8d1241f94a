import { FALLBACK, NO_ROW, windowImplementation, type Candidates, type WindowInput } from '../../../functions/index.js'
import type { SortKey, WindowCall } from '../../../planner/index.js'
import { physicalOf } from '../../../types/index.js'
import { concat, constantOf, isNullAt, narrowest, take, type Allocator, type Vector } from '../../../vector/index.js'
import type { Block } from './block.js'
import { framesOf } from './frames.js'

/** Gives some result columns for a block's rows, a range at a time and in order. */
export type ResultReader = (from: number, to: number, memory: Allocator) => Vector[]

export function functionResults(block: Block, call: WindowCall, order: SortKey | undefined): ResultReader {
  const { args, column } = call
  const input: WindowInput = {
    ...block,
    number: (arg) => block.numberReader(args[arg]),
    frame: () => framesOf(block, call.frame, order),
    candidates: call.ignoreNulls
      ? presentRows(block.vector(args[0]), block.memory)
      : { before: (row) => row, at: (row) => row },
  }
  const implementation = windowImplementation(
    call.name,
    args.map(({ type }) => type),
  )
  if ('computes' in implementation) return computed(implementation.computes(input), physicalOf(column.type) === 'float')

  // One vector holds all that can be picked: the values, then a NULL, then any fallbacks.
  const { length } = block
  const fallbacks = args.length > 2 ? [block.vector(args[2])] : []
  const source = concat([block.vector(args[0]), constantOf(column.type, null, 1), ...fallbacks], block.memory)
  const pick = implementation.picks(input)
  return (from, to, memory) => {
    const rows = memory.allocate(Int32Array, to - from)
    for (let row = from; row < to; row++) {
      const picked = pick(row)
      const isNull = picked === NO_ROW || (picked === FALLBACK && fallbacks.length === 0)
      rows[row - from] = isNull ? length : picked === FALLBACK ? length + 1 + row : picked
    }
    return [take(source, rows, memory)]
  }
}

function computed(compute: (row: number) => number | null, isFloat: boolean): ResultReader {
  return (from, to, memory) => {
    const length = to - from
    const values = memory.allocate(Float64Array, length)
    let nulls: Uint8Array | undefined
    for (let i = 0; i < length; i++) {
      const value = compute(from + i)
      values[i] = value ?? 0
      if (value === null) (nulls ??= memory.allocate(Uint8Array, length).fill(0))[i] = 1
    }
    return [isFloat ? { kind: 'float', length, nulls, values } : narrowest(values, nulls, memory)]
  }
}

function presentRows(values: Vector, memory: Allocator): Candidates {
  const [before, rows] = [memory.allocate(Int32Array, values.length + 1), memory.allocate(Int32Array, values.length)]
  let count = (before[0] = 0)
  for (let row = 0; row < values.length; row++) {
    if (!isNullAt(values, row)) rows[count++] = row
    before[row + 1] = count
  }
  return { before: (row) => before[row], at: (place) => rows[place] }
}
