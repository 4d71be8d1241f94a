import { LIMB } from '../../values/index.js'
import { int32At } from './little-endian.js'

/** 64 bits that wrap around, changed in place: hashing a row must make neither a BigInt nor an object. */
export class Word {
  constructor(
    public high = 0,
    public low = 0,
  ) {
    this.set(high, low)
  }

  set(high: number, low: number): this {
    this.high = high | 0
    this.low = low | 0
    return this
  }

  copy(other: Word): this {
    return this.set(other.high, other.low)
  }

  /** The little-endian number in the first eight of these bytes, or in as many as there are. */
  read(bytes: Uint8Array, start: number, end: number): this {
    if (end - start >= 8) return this.set(int32At(bytes, start + 4), int32At(bytes, start))
    this.set(0, 0)
    for (let at = end - 1; at >= start; at--)
      this.set((this.high << 8) | (this.low >>> 24), (this.low << 8) | bytes[at])
    return this
  }

  add({ high, low }: Word): this {
    const sum = (this.low >>> 0) + (low >>> 0)
    return this.set(this.high + high + (sum >= LIMB ? 1 : 0), sum)
  }

  multiply({ high, low }: Word): this {
    const product = Math.imul(this.low, low)
    // The double is off by far less than the 2^32 that it is divided by, so rounding recovers the carry.
    const carry = ((this.low >>> 0) * (low >>> 0) - (product >>> 0)) / LIMB + 0.5
    return this.set((carry | 0) + Math.imul(this.high, low) + Math.imul(this.low, high), product)
  }

  xor({ high, low }: Word): this {
    return this.set(this.high ^ high, this.low ^ low)
  }

  /** By 1 to 63 bits, but not by 32. */
  rotateLeft(bits: number): this {
    const upper = bits < 32 ? this.high : this.low
    const lower = bits < 32 ? this.low : this.high
    return this.set((upper << bits) | (lower >>> -bits), (lower << bits) | (upper >>> -bits))
  }

  /** `word ^= word >>> bits`, for 1 to 63 bits. */
  xorShifted(bits: number): this {
    const { high, low } = this
    return bits < 32
      ? this.set(high ^ (high >>> bits), low ^ ((low >>> bits) | (high << -bits)))
      : this.set(high, low ^ (high >>> bits))
  }
}
