import type { ByteBuffer } from './bytes.js'

const ZERO = 0x30
const POWERS = Array.from({ length: 11 }, (_, digits) => 10 ** digits)

/** A safe integer that is not negative, after as many zeros as make `minDigits`. */
export function writeDigits(out: ByteBuffer, value: number, minDigits: number): void {
  if (value > 0x7fffffff) {
    const high = Math.floor(value / 1e9)
    writeDigits(out, high, minDigits - 9)
    return writeDigits(out, value - high * 1e9, 9)
  }
  let count = 1
  while (value >= POWERS[count]) count++
  if (count < minDigits) count = minDigits
  out.reserve(count)
  const { bytes, length } = out
  for (let at = length + count - 1, rest = value | 0; at >= length; at--) {
    const tens = (rest / 10) | 0
    bytes[at] = ZERO + rest - 10 * tens
    rest = tens
  }
  out.length += count
}
