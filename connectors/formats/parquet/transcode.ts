import type { Encoding } from 'hyparquet'
import { copyBytes } from '../../../src/values/index.js'
import { MAX_BLOCK_SIZE } from '../codecs.js'
import { bytesOf, Cursor, viewOf } from '../cursor.js'
import { damaged, unsupported } from '../fault.js'
import { bitsAt, unpack } from './hybrid.js'
import type { Primitive } from './primitive.js'

/** Rewrites a page of at most `limit` values as PLAIN, so that each type is decoded from one layout. */
export function toPlain(from: Cursor, encoding: Encoding, { physical, size }: Primitive, limit: number): Cursor {
  if (encoding === 'PLAIN') return from
  if (encoding === 'BYTE_STREAM_SPLIT' && size > 0) return new Cursor(interleave(from.slice(from.remaining), size))
  if (encoding === 'DELTA_BINARY_PACKED' && (physical === 'INT32' || physical === 'INT64')) {
    return new Cursor(bytesOf(readDeltas(from, size / 4, limit)))
  }
  if (encoding === 'DELTA_LENGTH_BYTE_ARRAY' && physical === 'BYTE_ARRAY') {
    const lengths = readDeltas(from, 1, limit)
    return new Cursor(joinStrings(from, new Int32Array(lengths.length), lengths, size))
  }
  if (encoding === 'DELTA_BYTE_ARRAY' && physical.endsWith('BYTE_ARRAY')) {
    return new Cursor(joinStrings(from, readDeltas(from, 1, limit), readDeltas(from, 1, limit), size))
  }
  throw unsupported(`the encoding ${encoding} for ${physical}`)
}

function checkedSize(size: number): number {
  if (size > MAX_BLOCK_SIZE) throw unsupported(`a page of ${size} bytes`)
  return size
}

function interleave(streams: Uint8Array, size: number): Uint8Array {
  if (streams.length % size !== 0) throw damaged('byte streams differ in length')
  const plain = new Uint8Array(streams.length)
  for (let stream = 0, next = 0; stream < size; stream++) {
    for (let at = stream; at < plain.length; at += size) plain[at] = streams[next++]
  }
  return plain
}

/** Each string is a prefix of the one before, then a suffix. Unless all have a `fixedSize`, its length goes first. */
function joinStrings(from: Cursor, prefixes: Int32Array, suffixes: Int32Array, fixedSize: number): Uint8Array {
  if (prefixes.length !== suffixes.length) throw damaged('strings have more or fewer prefixes than suffixes')
  const header = fixedSize > 0 ? 0 : 4
  let next = from.at
  let total = 0
  for (let i = 0, length = 0; i < suffixes.length; i++) {
    if (prefixes[i] < 0 || prefixes[i] > length) throw damaged('a prefix is longer than its string')
    from.take(suffixes[i])
    length = prefixes[i] + suffixes[i]
    if (fixedSize > 0 && length !== fixedSize) throw damaged('a string is not of the fixed length')
    total += header + length
  }
  const plain = new Uint8Array(checkedSize(total))
  const view = viewOf(plain)
  for (let i = 0, at = 0, previous = 0; i < suffixes.length; i++) {
    if (header > 0) view.setInt32(at, prefixes[i] + suffixes[i], true)
    at += header
    copyBytes(plain, previous, previous + prefixes[i], plain, at)
    copyBytes(from.bytes, next, (next += suffixes[i]), plain, at + prefixes[i])
    previous = at
    at += prefixes[i] + suffixes[i]
  }
  return plain
}

/** DELTA_BINARY_PACKED numbers, as one or two `words` each. */
function readDeltas(from: Cursor, words: number, limit: number): Int32Array {
  const blockSize = from.varint()
  const miniblocks = from.varint()
  const count = from.varint()
  const miniblockSize = blockSize / miniblocks
  if (count > limit || !(miniblockSize > 0 && miniblockSize % 8 === 0)) throw damaged('invalid header of deltas')
  const values = new Int32Array(checkedSize(4 * words * count) / 4)
  const minDelta = readZigzag(from, new Int32Array(2))
  if (count > 0) values.set(minDelta.subarray(0, words))
  for (let i = 1; i < count;) {
    readZigzag(from, minDelta)
    const widths = from.take(miniblocks)
    for (let miniblock = 0; miniblock < miniblocks && i < count; miniblock++) {
      const width = from.bytes[widths + miniblock]
      if (width > 64) throw damaged(`deltas of ${width} bits`)
      const at = from.take((miniblockSize / 8) * width)
      const end = Math.min(i + miniblockSize, count)
      if (words === 1) addDeltas32(from, at, width, minDelta[0], values, i, end)
      else addDeltas64(from, at, width, minDelta, values, i, end)
      i = end
    }
  }
  return values
}

/** A signed number of 64 bits, into a low and a high word. */
function readZigzag(from: Cursor, into: Int32Array): Int32Array {
  let low = 0
  let high = 0
  for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
    if (shift > 63) throw damaged('a number is too long')
    byte = from.byte()
    if (shift < 32) low |= (byte & 0x7f) << shift
    if (shift >= 28) high |= shift === 28 ? (byte & 0x7f) >>> 4 : (byte & 0x7f) << (shift - 32)
  }
  into[0] = ((low >>> 1) | (high << 31)) ^ -(low & 1)
  into[1] = (high >>> 1) ^ -(low & 1)
  return into
}

function addDeltas32(from: Cursor, at: number, width: number, min: number, values: Int32Array, i: number, end: number) {
  // DuckDB has written deltas of 33 bits, whose top bit wraps away.
  if (width > 32) for (let j = i; j < end; j++) values[j] = bitsAt(from.bytes, at, (j - i) * width, 32)
  else unpack(from, at, 0, width, values, i, end)
  for (let value = values[i - 1]; i < end; i++) values[i] = value = (value + min + values[i]) | 0
}

function addDeltas64(
  from: Cursor,
  at: number,
  width: number,
  min: Int32Array,
  values: Int32Array,
  start: number,
  end: number,
): void {
  // Deltas that fit a word wait in the upper half of the space that their sums will fill.
  const isShort = width <= 32
  if (isShort) unpack(from, at, 0, width, values, start + end, 2 * end)
  let low = values[2 * start - 2]
  let high = values[2 * start - 1]
  for (let i = start, bit = 0; i < end; i++, bit += width) {
    const deltaLow = isShort ? values[end + i] : bitsAt(from.bytes, at, bit, 32)
    const deltaHigh = isShort ? 0 : bitsAt(from.bytes, at, bit + 32, width - 32)
    const partial = (low + min[0]) | 0
    low = (partial + deltaLow) | 0
    const carry = Number(partial >>> 0 < min[0] >>> 0) + Number(low >>> 0 < deltaLow >>> 0)
    high = (high + min[1] + deltaHigh + carry) | 0
    values[2 * i] = low
    values[2 * i + 1] = high
  }
}
