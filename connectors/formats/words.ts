import { HEAP, type Allocator, type ArrayClass, type Codes, type Lane } from '../../src/vector/index.js'
import { viewOf } from './cursor.js'
import { Fault } from './fault.js'

/**
 * Decoders gather a batch's values in scratch arrays of 32-bit words, without the NULLs, and only then choose a lane.
 * So each of their loops meets one kind of array, and V8 compiles it for that kind alone.
 */

const MAX_SCRATCH_SIZE = 2 ** 30
/** A scratch array that one unusual batch made larger than this is not kept for the next. */
const MAX_IDLE_SIZE = 2 ** 25

/** The array, or another that starts with the same `used` elements, with room for `more` after them. */
export function withRoom<A extends Uint8Array | Int32Array | Float64Array>(array: A, used: number, more: number): A {
  const needed = used + more
  const isOversized = used === 0 && array.byteLength > MAX_IDLE_SIZE && array.length > 4 * needed
  if (needed <= array.length && !isOversized) return array
  if (needed * array.BYTES_PER_ELEMENT > MAX_SCRATCH_SIZE) {
    throw new Fault('EXCEEDED_LOCAL_MEMORY_LIMIT', 'one batch of its values exceeds 1GB')
  }
  const larger = HEAP.allocate(array.constructor as ArrayClass<A>, Math.max(needed, 2 * used))
  larger.set(array.subarray(0, used))
  return larger
}

/** Moves `count` values of `width` words each to the rows that are not NULL, in place, and zeroes the other rows. */
export function spread(words: Int32Array, width: number, count: number, nulls: Uint8Array): void {
  for (let word = 0; word < width; word++)
    spreadWord(words, nulls, nulls.length * width + word, count * width + word, width)
}

/** No branch, as NULLs are unpredictable. Once `from` meets `to`, the rows before it are in place. */
function spreadWord(words: Int32Array, nulls: Uint8Array, to: number, from: number, width: number): void {
  for (let row = nulls.length | 0; to > from;) {
    const keep = (nulls[(row = (row - 1) | 0)] - 1) | 0
    to = (to - width) | 0
    from = (from - (width & keep)) | 0
    words[to] = words[from] & keep
  }
}

/** Copies words into a lane of integers that they are known to fit. */
export function pack<A extends Lane | Codes>(
  words: Int32Array,
  length: number,
  lane: ArrayClass<A>,
  memory: Allocator,
) {
  const target = memory.allocate(lane, length)
  let done = 0
  if (lane.BYTES_PER_ELEMENT === 1) done = packBytes(words, length, viewOf(target))
  else if (lane.BYTES_PER_ELEMENT === 2) done = packShorts(words, length, viewOf(target))
  target.set(words.subarray(done, length), done)
  return target
}

function packBytes(words: Int32Array, length: number, target: DataView): number {
  const end = length & ~3
  for (let i = 0; i < end; i += 4) {
    const low = (words[i] & 0xff) | ((words[i + 1] & 0xff) << 8)
    target.setInt32(i, low | ((words[i + 2] & 0xff) << 16) | (words[i + 3] << 24), true)
  }
  return end
}

function packShorts(words: Int32Array, length: number, target: DataView): number {
  const end = length & ~3
  for (let i = 0; i < end; i += 4) {
    target.setInt32(i << 1, (words[i] & 0xffff) | (words[i + 1] << 16), true)
    target.setInt32((i << 1) + 4, (words[i + 2] & 0xffff) | (words[i + 3] << 16), true)
  }
  return end
}
