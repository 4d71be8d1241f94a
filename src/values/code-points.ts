import type { ByteBuffer } from './bytes.js'

/** SQL counts and orders text by code points, which neither UTF-8's bytes nor JavaScript's UTF-16 units are. */

export const MAX_CODE_POINT = 0x10ffff

export const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80

export const isValidCodePoint = (point: number): boolean =>
  point >= 0 && point <= MAX_CODE_POINT && (point < 0xd800 || point > 0xdfff)

/** The offset of the code point after the one at `at`. */
export function nextCodePoint(bytes: Uint8Array, at: number, end: number): number {
  do at++
  while (at < end && isContinuation(bytes[at]))
  return at
}

/** The offset of the code point that ends at `at`. */
export function previousCodePoint(bytes: Uint8Array, start: number, at: number): number {
  do at--
  while (at > start && isContinuation(bytes[at]))
  return at
}

/** The code point whose bytes are exactly these. */
export function decodeCodePoint(bytes: Uint8Array, start: number, end: number): number {
  if (end - start === 1) return bytes[start]
  let point = bytes[start] & (0x7f >> (end - start))
  for (let at = start + 1; at < end; at++) point = (point << 6) | (bytes[at] & 0x3f)
  return point
}

export function appendCodePoint(out: ByteBuffer, point: number): void {
  if (point < 0x80) return out.appendByte(point)
  const following = point < 0x800 ? 1 : point < 0x10000 ? 2 : 3
  out.appendByte((0xff80 >> following) | (point >> (6 * following)))
  for (let i = following - 1; i >= 0; i--) out.appendByte(0x80 | ((point >> (6 * i)) & 0x3f))
}

export function countCodePoints(bytes: Uint8Array, start: number, end: number): number {
  let count = end - start
  let at = start
  // ASCII is passed over four bytes at a time.
  while (at + 4 <= end && (bytes[at] | bytes[at + 1] | bytes[at + 2] | bytes[at + 3]) < 0x80) at += 4
  for (; at < end; at++) if (isContinuation(bytes[at])) count--
  return count
}

/** The offset `count` code points after `start`, or `end` if there are fewer. */
export function skipCodePoints(bytes: Uint8Array, start: number, end: number, count: number): number {
  if (count >= end - start) return end
  let at = start
  for (let left = count; left > 0 && at < end; left--) at = nextCodePoint(bytes, at, end)
  return at
}

/** The offset `count` code points before `end`, or -1 if there are fewer after `start`. */
export function skipCodePointsBack(bytes: Uint8Array, start: number, end: number, count: number): number {
  let at = end
  for (let left = count; left > 0; left--) {
    if (at === start) return -1
    at = previousCodePoint(bytes, start, at)
  }
  return at
}

export const isLowSurrogate = (unit: number): boolean => (unit & 0xfc00) === 0xdc00

export function textLength(text: string): number {
  let count = text.length
  for (let i = 0; i < text.length; i++) if (isLowSurrogate(text.charCodeAt(i))) count--
  return count
}

/** The first `length` code points. */
export function truncateText(text: string, length: number): string {
  return text.length <= length ? text : Array.from(text).slice(0, length).join('')
}

/** A char(n) as it is shown: with the trailing spaces that it is held without. */
export const padChar = (text: string, length: number): string =>
  text + ' '.repeat(Math.max(0, length - textLength(text)))

/** Text as a char(n) holds it. */
export function toChar(text: string, length: number): string {
  const kept = truncateText(text, length)
  let end = kept.length
  while (kept[end - 1] === ' ') end--
  return kept.slice(0, end)
}

export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length)
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return a.codePointAt(i)! - b.codePointAt(i)!
  }
  return a.length - b.length
}
