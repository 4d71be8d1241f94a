/**
 * A 64-bit word that is changed in place, so that hashing needs no BigInt and allocates nothing. The libraries that
 * have these hashes load their WebAssembly asynchronously, which a function in a loop cannot wait for.
 */
export class Word64 {
  high = 0
  low = 0

  static of(value: bigint): Word64 {
    return new Word64().setHalves(Number(value >> 32n), Number(BigInt.asUintN(32, value)))
  }

  setHalves(high: number, low: number): this {
    this.high = high | 0
    this.low = low | 0
    return this
  }

  set(other: Word64): this {
    return this.setHalves(other.high, other.low)
  }

  /** Reads eight bytes, the lowest first. Those from `end` on count as zeros. */
  load(bytes: Uint8Array, at: number, end: number): this {
    return this.setHalves(loadHalf(bytes, at + 4, end), loadHalf(bytes, at, end))
  }

  add({ high, low }: Word64): this {
    const sum = (this.low + low) | 0
    const carry = ((this.low & low) | ((this.low | low) & ~sum)) >>> 31
    return this.setHalves(this.high + high + carry, sum)
  }

  multiply({ high, low }: Word64): this {
    const a0 = this.low & 0xffff
    const a1 = this.low >>> 16
    const b0 = low & 0xffff
    const b1 = low >>> 16
    const middle = (Math.imul(a1, b0) + (Math.imul(a0, b0) >>> 16)) | 0
    const carry = Math.imul(a1, b1) + (middle >>> 16) + ((Math.imul(a0, b1) + (middle & 0xffff)) >>> 16)
    return this.setHalves(carry + Math.imul(this.high, low) + Math.imul(this.low, high), Math.imul(this.low, low))
  }

  xor({ high, low }: Word64): this {
    return this.setHalves(this.high ^ high, this.low ^ low)
  }

  /** `word ^= word >>> bits`, for 1 to 63 bits. */
  xorShifted(bits: number): this {
    const { high, low } = this
    if (bits >= 32) return this.setHalves(high, low ^ (high >>> (bits - 32)))
    return this.setHalves(high ^ (high >>> bits), low ^ ((low >>> bits) | (high << (32 - bits))))
  }

  rotateLeft(bits: number): this {
    const high = bits < 32 ? this.high : this.low
    const low = bits < 32 ? this.low : this.high
    if (bits === 32) return this.setHalves(high, low)
    // A shift takes its count modulo 32.
    return this.setHalves((high << bits) | (low >>> -bits), (low << bits) | (high >>> -bits))
  }
}

function loadHalf(bytes: Uint8Array, at: number, end: number): number {
  if (at + 4 <= end) return bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24)
  let half = 0
  for (let i = end - 1; i >= at; i--) half = (half << 8) | bytes[i]
  return half
}

export const words = (count: number): Word64[] => Array.from({ length: count }, () => new Word64())
