/** SQL counts and orders text by code points, which neither UTF-8's bytes nor JavaScript's UTF-16 units are. */

const isContinuation = (byte: number) => (byte & 0xc0) === 0x80

export function countCodePoints(bytes: Uint8Array, start: number, end: number): number {
  let count = end - start
  for (let i = start; i < end; i++) if (isContinuation(bytes[i])) count--
  return count
}

/** The offset `count` code points after `start`, or `end` if there are fewer. */
export function skipCodePoints(bytes: Uint8Array, start: number, end: number, count: number): number {
  if (count >= end - start) return end
  let at = start
  for (let left = count; left > 0 && at < end; left--) {
    do at++
    while (at < end && isContinuation(bytes[at]))
  }
  return at
}

/** The offset `count` code points before `end`, or -1 if there are fewer after `start`. */
export function skipCodePointsBack(bytes: Uint8Array, start: number, end: number, count: number): number {
  let at = end
  for (let left = count; left > 0; left--) {
    if (at === start) return -1
    do at--
    while (at > start && isContinuation(bytes[at]))
  }
  return at
}

const isLowSurrogate = (unit: number) => (unit & 0xfc00) === 0xdc00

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
