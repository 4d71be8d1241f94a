import type { Type } from '../../src/types/index.js'
import type { Allocator, BytesVector } from '../../src/vector/index.js'
import { viewOf, type Cursor } from './cursor.js'
import { pack, withRoom } from './words.js'

/** Strings are copied this many bytes at a time, past their end if need be. */
const STRIDE = 16
/** From this length on, a call into the runtime beats the loop. */
const LONG = 192
const SPACE = 0x20

/** Strings being decoded, end to end. */
export class StringBuffer {
  length = 0
  private offsets = new Int32Array(1)
  private bytes = new Uint8Array(0)
  private view = viewOf(this.bytes)

  clear(): void {
    this.length = 0
  }

  /** Makes room for `count` more strings of at most `size` bytes in all. */
  reserve(count: number, size: number): void {
    const bytes = withRoom(this.bytes, this.offsets[this.length], size + STRIDE)
    if (bytes !== this.bytes) this.view = viewOf((this.bytes = bytes))
    this.offsets = withRoom(this.offsets, this.length && this.length + 1, count + 1)
  }

  /** There must be room for it. */
  append(from: Cursor, start: number, size: number): void {
    const at = this.offsets[this.length]
    this.offsets[++this.length] = at + size
    if (size >= LONG || start + size + STRIDE > from.bytes.length) {
      this.bytes.set(from.bytes.subarray(start, start + size), at)
      return
    }
    const source = from.view
    const target = this.view
    for (let i = 0; i < size; i += STRIDE) {
      target.setInt32(at + i, source.getInt32(start + i, true), true)
      target.setInt32(at + i + 4, source.getInt32(start + i + 4, true), true)
      target.setInt32(at + i + 8, source.getInt32(start + i + 8, true), true)
      target.setInt32(at + i + 12, source.getInt32(start + i + 12, true), true)
    }
  }

  /** Cuts strings to the length of a varchar(n) or char(n), and drops the spaces that pad a char(n). */
  fit(type: Type): void {
    if ((type.kind !== 'varchar' && type.kind !== 'char') || type.length === undefined) return
    const { offsets, bytes, length } = this
    const limit = type.length
    const isPadded = type.kind === 'char'
    for (let row = 0, start = 0; row < length; row++) {
      const next = offsets[row + 1]
      let end = next - start > limit ? skipCodePoints(bytes, start, next, limit) : next
      while (isPadded && end > start && bytes[end - 1] === SPACE) end--
      if (offsets[row] !== start) bytes.copyWithin(offsets[row], start, end)
      offsets[row + 1] = offsets[row] + end - start
      start = next
    }
  }

  /** A copy of the strings, with the NULLs put between. This uses the buffer up. */
  toVector(length: number, nulls: Uint8Array | undefined, memory: Allocator): BytesVector {
    this.reserve(length - this.length, 0)
    const { offsets } = this
    if (nulls) {
      for (let row = length, next = this.length; row > next; next -= 1 - nulls[--row]) offsets[row] = offsets[next]
    }
    const bytes = memory.allocate(Uint8Array, offsets[length])
    bytes.set(this.bytes.subarray(0, bytes.length))
    return { kind: 'bytes', length, nulls, offsets: pack(offsets, length + 1, Int32Array, memory), bytes }
  }
}

function skipCodePoints(bytes: Uint8Array, at: number, end: number, count: number): number {
  for (; at < end; at++) if ((bytes[at] & 0xc0) !== 0x80 && count-- === 0) break
  return at
}
