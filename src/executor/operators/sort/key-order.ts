import { compareBytes } from '../../../values/index.js'
import { countingFrom, type Allocator, type BytesVector } from '../../../vector/index.js'

/** Ranges this short are sorted by insertion. */
const SHORT = 20

/** The rows of sort keys in rising order, by a stable radix sort from the first byte on. No key may start another. */
export function orderOfKeys({ length, offsets, bytes }: BytesVector, memory: Allocator): Int32Array {
  const order = countingFrom(0, length, memory)
  const moved = memory.allocate(Int32Array, length)
  const digits = memory.allocate(Uint8Array, length)
  const ends = new Int32Array(257)

  const pending = [0, length, 0]
  while (pending.length > 0) {
    const [from, to, known] = pending.splice(-3)
    if (to - from <= SHORT) {
      insertionSort(order, from, to, known, offsets, bytes)
      continue
    }
    const depth = commonPrefix(order, from, to, known, offsets, bytes)
    if (offsets[order[from]] + depth === offsets[order[from] + 1]) continue

    ends.fill(0)
    for (let i = from; i < to; i++) ends[(digits[i] = bytes[offsets[order[i]] + depth]) + 1]++
    ends[0] = from
    for (let digit = 0; digit < 256; digit++) {
      if (ends[digit + 1] > 1) pending.push(ends[digit], ends[digit] + ends[digit + 1], depth + 1)
      ends[digit + 1] += ends[digit]
    }
    for (let i = from; i < to; i++) moved[ends[digits[i]]++] = order[i]
    for (let i = from; i < to; i++) order[i] = moved[i]
  }
  return order
}

/** How many bytes all the keys share, given that they share `known`. */
function commonPrefix(
  order: Int32Array,
  from: number,
  to: number,
  known: number,
  offsets: Int32Array,
  bytes: Uint8Array,
) {
  const first = offsets[order[from]]
  let shared = offsets[order[from] + 1] - first
  for (let i = from + 1; i < to && shared > known; i++) {
    const start = offsets[order[i]]
    let same = known
    while (same < shared && bytes[start + same] === bytes[first + same]) same++
    shared = same
  }
  return shared
}

function insertionSort(
  order: Int32Array,
  from: number,
  to: number,
  known: number,
  offsets: Int32Array,
  bytes: Uint8Array,
) {
  for (let i = from + 1; i < to; i++) {
    const row = order[i]
    const start = offsets[row] + known
    const end = offsets[row + 1]
    let place = i
    for (; place > from; place--) {
      const other = order[place - 1]
      if (compareBytes(bytes, offsets[other] + known, offsets[other + 1], bytes, start, end) <= 0) break
      order[place] = other
    }
    order[place] = row
  }
}
