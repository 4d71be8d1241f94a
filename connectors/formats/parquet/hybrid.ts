import { viewOf, type Cursor } from '../cursor.js'
import { damaged } from '../fault.js'

/** Up to 32 bits, the lowest first, from `bit` bits past byte `at`. */
export function bitsAt(bytes: Uint8Array, at: number, bit: number, width: number): number {
  if (width === 0) return 0
  at += bit >>> 3
  let value = bytes[at] >>> (bit & 7)
  for (let filled = 8 - (bit & 7); filled < width; filled += 8) value |= bytes[++at] << filled
  return value & (-1 >>> (32 - width))
}

/** At least 25 bits, from `bit` bits past byte `at`. */
const wordAt = (view: DataView, at: number, bit: number) => view.getInt32((at + (bit >>> 3)) | 0, true) >> (bit & 7)

/** Fills `into` from `i` to `end` with numbers of `width` bits, which start `bit` bits past byte `at`. */
export function unpack(from: Cursor, at: number, bit: number, width: number, into: Int32Array, i: number, end: number) {
  const { view, bytes } = from
  const mask = ((1 << width) - 1) | 0
  const step = (4 * width) | 0
  // Near the end of the data there is no whole word to load, so the last loop goes by bytes.
  const spare = bytes.length - at - ((bit + (end - i) * width) >>> 3)
  const lastFour = ((spare >= 4 ? end : width === 0 ? i : end - Math.ceil(32 / width) - 1) - 4) | 0
  if (width <= 6) {
    for (; i <= lastFour; i += 4, bit = (bit + step) | 0) {
      const word = wordAt(view, at, bit)
      into[i] = word & mask
      into[i + 1] = (word >> width) & mask
      into[i + 2] = (word >> (2 * width)) & mask
      into[i + 3] = (word >> (3 * width)) & mask
    }
  } else if (width <= 12) {
    for (; i <= lastFour; i += 4, bit = (bit + step) | 0) {
      const first = wordAt(view, at, bit)
      const second = wordAt(view, at, bit + 2 * width)
      into[i] = first & mask
      into[i + 1] = (first >> width) & mask
      into[i + 2] = second & mask
      into[i + 3] = (second >> width) & mask
    }
  } else if (width <= 25) {
    for (; i <= lastFour; i += 4, bit = (bit + step) | 0) {
      into[i] = wordAt(view, at, bit) & mask
      into[i + 1] = wordAt(view, at, bit + width) & mask
      into[i + 2] = wordAt(view, at, bit + 2 * width) & mask
      into[i + 3] = wordAt(view, at, bit + 3 * width) & mask
    }
  }
  for (; i < end; i++, bit += width) into[i] = bitsAt(bytes, at, bit, width)
}

/** Whether all lie from 0 to `max`. */
function areAtMost(max: number, values: Int32Array, i: number, end: number): boolean {
  let signs = 0
  for (; i + 4 <= end; i += 4) {
    const a = values[i]
    const b = values[i + 1]
    const c = values[i + 2]
    const d = values[i + 3]
    signs |= a | b | c | d | (max - a) | (max - b) | (max - c) | (max - d)
  }
  for (; i < end; i++) signs |= values[i] | (max - values[i])
  return signs >= 0
}

const outOfRange = () => damaged('a level or a dictionary code is out of range')

/** Each of four bits as a byte. */
const bytesOfBits = (nibble: number) => Math.imul(nibble, 0x00204081) & 0x01010101

/** Below this many values a loop beats a call of `fill`. */
const SHORT_RUN = 48

/**
 * Reads the mix of repeated and bit-packed runs in which Parquet keeps levels, dictionary codes and booleans.
 * No number above `max` gets through, so they are safe to index by.
 */
export class Hybrid {
  /** Values left in the current run. */
  private left = 0
  private isPacked = false
  private repeated = 0
  /** Where the next packed value starts. */
  private at = 0
  private bit = 0
  private readonly mayExceed: boolean

  constructor(
    private readonly from: Cursor,
    private readonly width: number,
    private readonly max: number,
  ) {
    if (width > 32) throw damaged(`numbers of ${width} bits`)
    this.mayExceed = max < 2 ** width - 1
  }

  /** PLAIN booleans are one packed run without its header. */
  static ofBits(from: Cursor): Hybrid {
    const hybrid = new Hybrid(from, 1, 1)
    hybrid.startPackedRun(from.remaining)
    return hybrid
  }

  read(into: Int32Array, start: number, count: number): void {
    for (const end = start + count; start < end;) {
      while (this.left === 0) this.startRun()
      const taken = Math.min(this.left, end - start)
      const stop = start + taken
      if (this.isPacked) {
        unpack(this.from, this.at, this.bit, this.width, into, start, stop)
        if (this.mayExceed && !areAtMost(this.max, into, start, stop)) throw outOfRange()
        const bit = this.bit + taken * this.width
        this.at += bit >>> 3
        this.bit = bit & 7
      } else if (taken > SHORT_RUN) into.fill(this.repeated, start, stop)
      else for (let i = start, value = this.repeated; i < stop; i++) into[i] = value
      this.left -= taken
      start = stop
    }
  }

  /**
   * For values of one bit: sets the flag of each that is 0, and says how many those are. The flags must start clear,
   * and have room for eight more.
   */
  flagZeros(flags: Uint8Array, start: number, count: number): number {
    const view = viewOf(flags)
    const { bytes } = this.from
    let zeros = 0
    for (const end = start + count; start < end;) {
      while (this.left === 0) this.startRun()
      const taken = Math.min(this.left, end - start)
      const stop = start + taken
      if (this.isPacked) {
        let { at, bit } = this
        for (let i = start; i < stop;) {
          const bits = Math.min(8 - bit, stop - i)
          const inverted = (~bytes[at] >> bit) & ((1 << bits) - 1)
          const low = bytesOfBits(inverted & 0xf)
          const high = bytesOfBits(inverted >> 4)
          view.setInt32(i, low, true)
          view.setInt32(i + 4, high, true)
          zeros += Math.imul(low + high, 0x01010101) >>> 24
          i += bits
          at += (bit + bits) >> 3
          bit = (bit + bits) & 7
        }
        this.at = at
        this.bit = bit
      } else if (this.repeated === 0) {
        flags.fill(1, start, stop)
        zeros += taken
      }
      this.left -= taken
      start = stop
    }
    return zeros
  }

  /** Moves past the next `count` values if they are one run of `value`. */
  skipRun(value: number, count: number): boolean {
    while (this.left === 0) this.startRun()
    if (this.isPacked || this.repeated !== value || this.left < count) return false
    this.left -= count
    return true
  }

  private startRun(): void {
    const { from, width } = this
    const header = from.varint()
    if (header & 1) return this.startPackedRun(header >>> 1)
    this.isPacked = false
    this.left = header >>> 1
    const size = (width + 7) >>> 3
    this.repeated = bitsAt(from.bytes, from.take(size), 0, 8 * size)
    if (this.repeated >>> 0 > this.max) throw outOfRange()
  }

  private startPackedRun(groups: number): void {
    const { from, width } = this
    // Impala, among others, leaves out the padding of the last group of eight.
    const size = Math.min(groups * width, from.remaining)
    this.isPacked = true
    this.left = size === groups * width ? 8 * groups : Math.floor((8 * size) / width)
    this.at = from.take(size)
    this.bit = 0
  }
}
