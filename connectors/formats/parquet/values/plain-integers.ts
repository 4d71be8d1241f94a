import { LIMB, writeLimbs } from '../../../../src/values/index.js'
import type { Cursor } from '../../cursor.js'
import { damaged, unsupported } from '../../fault.js'
import { DIGITS_PER_STEP, multiplyAdd, type IntegerBuffer } from '../../integer-buffer.js'

/** The PLAIN layouts of whole numbers. Most values fit one limb whatever their size in the file, so that goes first. */

/** Writes one limb a value. Returns their `magnitude`, or `TOO_WIDE` if that lost something. */
type NarrowLoop = (view: DataView, at: number, size: number, limbs: Int32Array, start: number, end: number) => number

const TOO_WIDE = -1

function tryNarrow(into: IntegerBuffer, loop: NarrowLoop, view: DataView, at: number, size: number, count: number) {
  if (into.width > 1) return false
  const start = into.reserve(count, 1)
  const magnitude = loop(view, at, size, into.limbs, start, start + count)
  if (magnitude === TOO_WIDE) return false
  into.magnitude |= magnitude
  into.length += count
  return true
}

const narrowInt32: NarrowLoop = (view, at, _, limbs, start, end) => {
  let magnitude = 0
  for (let i = start; i < end; i++, at += 4) {
    const value = (limbs[i] = view.getInt32(at, true))
    magnitude |= value ^ (value >> 31)
  }
  return magnitude
}

const narrowInt64: NarrowLoop = (view, at, _, limbs, start, end) => {
  let magnitude = 0
  for (let i = start; i < end; i++, at += 8) {
    const low = (limbs[i] = view.getInt32(at, true))
    if (view.getInt32(at + 4, true) !== low >> 31) return TOO_WIDE
    magnitude |= low ^ (low >> 31)
  }
  return magnitude
}

const narrowBigEndianUpTo4: NarrowLoop = (view, at, size, limbs, start, end) => {
  const excess = 32 - 8 * size
  const lastWord = view.byteLength - 4
  let magnitude = 0
  for (let i = start; i < end; i++, at += size) {
    const value = (limbs[i] = at <= lastWord ? view.getInt32(at) >> excess : bigEndianLimb(view, at, at + size))
    magnitude |= value ^ (value >> 31)
  }
  return magnitude
}

const narrowBigEndianUpTo8: NarrowLoop = (view, at, size, limbs, start, end) => {
  const overlap = 64 - 8 * size
  let magnitude = 0
  for (let i = start; i < end; i++, at += size) {
    const low = (limbs[i] = view.getInt32(at + size - 4))
    if (view.getInt32(at) >> overlap !== low >> 31) return TOO_WIDE
    magnitude |= low ^ (low >> 31)
  }
  return magnitude
}

const narrowBigEndianOver8: NarrowLoop = (view, at, size, limbs, start, end) => {
  let magnitude = 0
  for (let i = start; i < end; i++, at += size) {
    const low = (limbs[i] = view.getInt32(at + size - 4))
    if (view.getInt32(at) !== low >> 31) return TOO_WIDE
    for (let word = size - 8; word > 0; word -= 4) if (view.getInt32(at + word) !== low >> 31) return TOO_WIDE
    magnitude |= low ^ (low >> 31)
  }
  return magnitude
}

/** INT32 and INT64. */
export function appendLittleEndian(into: IntegerBuffer, from: Cursor, count: number, size: number, unsigned: boolean) {
  const { view } = from
  let at = from.take(count * size)
  if (!unsigned && tryNarrow(into, size === 4 ? narrowInt32 : narrowInt64, view, at, size, count)) return
  const start = into.reserve(count, unsigned && size === 8 ? 4 : 2)
  const { limbs, width } = into
  for (let out = start, end = start + count * width; out < end; out += width, at += size) {
    limbs[out] = view.getInt32(at, true)
    limbs[out + 1] = size === 8 ? view.getInt32(at + 4, true) : 0
    if (width === 4) limbs[out + 2] = limbs[out + 3] = 0
  }
  into.length += count
}

/** Decimals as FIXED_LEN_BYTE_ARRAY. */
export function appendBigEndian(into: IntegerBuffer, from: Cursor, count: number, size: number): void {
  const { view } = from
  const at = from.take(count * size)
  const loop = size <= 4 ? narrowBigEndianUpTo4 : size <= 8 ? narrowBigEndianUpTo8 : narrowBigEndianOver8
  if (tryNarrow(into, loop, view, at, size, count)) return
  if (!tryTwoLimbs(into, view, at, size, count)) {
    const start = into.reserve(count, size <= 8 ? 2 : 4)
    const { limbs, width } = into
    for (let i = 0; i < count; i++) readBigEndian(view, at + i * size, size, limbs, start + i * width, width)
  }
  into.length += count
}

/** Sums of money outgrow one limb far more often than two. */
function tryTwoLimbs(into: IntegerBuffer, view: DataView, at: number, size: number, count: number): boolean {
  if (into.width > 2 || size <= 4 || (size > 8 && size < 12)) return false
  const start = into.reserve(count, 2)
  const { limbs } = into
  const highAt = Math.max(size - 8, 0)
  const overlap = Math.max(64 - 8 * size, 0)
  for (let out = start, end = start + 2 * count; out < end; out += 2, at += size) {
    limbs[out] = view.getInt32(at + size - 4)
    const high = (limbs[out + 1] = view.getInt32(at + highAt) >> overlap)
    for (let rest = highAt; rest > 0; rest -= 4)
      if (view.getInt32(at + Math.max(rest - 4, 0)) !== high >> 31) return false
  }
  return true
}

/** Decimals as BYTE_ARRAY. */
export function appendSizedBigEndian(into: IntegerBuffer, from: Cursor, count: number): void {
  from.require(4 * count)
  const start = into.reserve(count, 4)
  for (let i = 0; i < count; i++) {
    const size = from.int32()
    // hyparquet-writer spends no bytes on zero.
    if (size === 0) into.limbs.fill(0, start + 4 * i, start + 4 * i + 4)
    else readBigEndian(from.view, from.take(size), size, into.limbs, start + 4 * i, 4)
  }
  into.length += count
}

function readBigEndian(view: DataView, start: number, size: number, limbs: Int32Array, at: number, width: number) {
  let end = start + size
  for (let l = 0; l < width; l++, end -= 4) limbs[at + l] = bigEndianLimb(view, start, end)
  for (; end > start; end--) {
    if (view.getInt8(end - 1) !== limbs[at + width - 1] >> 31) throw unsupported('a decimal of more than 128 bits')
  }
}

/** The four bytes before `end` of a number that begins at `start`, with its sign in place of those that it lacks. */
function bigEndianLimb(view: DataView, start: number, end: number): number {
  if (end - start >= 4) return view.getInt32(end - 4)
  let limb = view.getInt8(start) >> 7
  for (let at = start; at < end; at++) limb = (limb << 8) | view.getUint8(at)
  return limb
}

const JULIAN_DAY_OF_EPOCH = 2_440_588
const SECONDS_PER_DAY = 86_400

/** Nanoseconds of the day and a Julian day, as units of `10 ** -digits` seconds since 1970. */
export function appendInt96(into: IntegerBuffer, from: Cursor, count: number, digits: number): void {
  const { view } = from
  let at = from.take(count * 12)
  const start = into.reserve(count, digits <= 3 ? 2 : 4)
  const { limbs, width } = into
  const nanosPerUnit = 10 ** (9 - digits)
  const secondStep = 10 ** Math.min(digits, DIGITS_PER_STEP)
  const firstStep = 10 ** digits / secondStep
  for (let out = start, end = start + count * width; out < end; out += width, at += 12) {
    const nanos = view.getInt32(at + 4, true) * LIMB + view.getUint32(at, true)
    if (Math.abs(nanos) > SECONDS_PER_DAY * 1e9) throw damaged('a time of day is longer than a day')
    writeLimbs((view.getInt32(at + 8, true) - JULIAN_DAY_OF_EPOCH) * SECONDS_PER_DAY, limbs, out, width)
    if (firstStep > 1) multiplyAdd(limbs, out, width, firstStep, 0)
    multiplyAdd(limbs, out, width, secondStep, Math.floor(nanos / nanosPerUnit + 0.5))
  }
  into.length += count
}
