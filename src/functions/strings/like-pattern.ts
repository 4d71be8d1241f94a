import { encodeText, skipCodePoints, skipCodePointsBack } from '../../values/index.js'
import { invalidArgument } from '../numeric.js'

/** Stands for `_` among a segment's bytes. */
const ANY_CHARACTER = -1
const NO_MATCH = -1

/** What lies between two `%`. It matches a fixed number of code points, so a pattern never needs to backtrack. */
class Segment {
  readonly #units: Int16Array
  readonly #isLiteral: boolean
  /** For Horspool's search: how far a window may move, by its last byte. */
  #shifts: Uint8Array | undefined

  constructor(units: readonly number[]) {
    this.#units = Int16Array.from(units)
    this.#isLiteral = !units.includes(ANY_CHARACTER)
  }

  /** Where a match that starts at `start` ends. */
  matchFrom(bytes: Uint8Array, start: number, end: number): number {
    const units = this.#units
    if (units.length > end - start) return NO_MATCH
    let at = start
    for (let i = 0; i < units.length; i++) {
      if (at === end) return NO_MATCH
      if (units[i] === ANY_CHARACTER) at = skipCodePoints(bytes, at, end, 1)
      else if (units[i] !== bytes[at++]) return NO_MATCH
    }
    return at
  }

  /** Where a match that ends at `end` starts. */
  matchUpTo(bytes: Uint8Array, start: number, end: number): number {
    const units = this.#units
    let at = end
    for (let i = units.length - 1; i >= 0; i--) {
      if (at === start) return NO_MATCH
      if (units[i] === ANY_CHARACTER) at = skipCodePointsBack(bytes, start, at, 1)
      else if (units[i] !== bytes[--at]) return NO_MATCH
    }
    return at
  }

  /** Where the first match ends. */
  find(bytes: Uint8Array, start: number, end: number): number {
    if (this.#isLiteral) return this.#findLiteral(bytes, start, end)
    for (let at = start; at < end; at = skipCodePoints(bytes, at, end, 1)) {
      const matchEnd = this.matchFrom(bytes, at, end)
      if (matchEnd !== NO_MATCH) return matchEnd
    }
    return NO_MATCH
  }

  #findLiteral(bytes: Uint8Array, start: number, end: number): number {
    const units = this.#units
    const shifts = (this.#shifts ??= shiftsFor(units))
    const last = units.length - 1
    const lastUnit = units[last]
    for (let at = start + last; at < end;) {
      const byte = bytes[at]
      if (byte === lastUnit) {
        let i = 0
        while (i < last && bytes[at - last + i] === units[i]) i++
        if (i === last) return at + 1
      }
      at += shifts[byte]
    }
    return NO_MATCH
  }
}

function shiftsFor(units: Int16Array): Uint8Array {
  const shifts = new Uint8Array(256).fill(Math.min(255, units.length))
  for (let i = 0; i < units.length - 1; i++) shifts[units[i]] = Math.min(255, units.length - 1 - i)
  return shifts
}

/** A LIKE pattern, matched against UTF-8. */
export class LikePattern {
  readonly #prefix: Segment
  readonly #middle: readonly Segment[]
  /** Absent when there is no `%`. */
  readonly #suffix: Segment | undefined

  constructor(pattern: string, escape?: string) {
    const [prefix, ...rest] = splitPattern(pattern, escape)
    const suffix = rest.pop()
    this.#prefix = new Segment(prefix)
    this.#middle = rest.filter((units) => units.length > 0).map((units) => new Segment(units))
    this.#suffix = suffix && new Segment(suffix)
  }

  matches(bytes: Uint8Array, start: number, end: number): boolean {
    let from = this.#prefix.matchFrom(bytes, start, end)
    if (from === NO_MATCH) return false
    if (!this.#suffix) return from === end
    const to = this.#suffix.matchUpTo(bytes, from, end)
    if (to === NO_MATCH) return false
    const middle = this.#middle
    for (let i = 0; i < middle.length && from !== NO_MATCH; i++) from = middle[i].find(bytes, from, to)
    return from !== NO_MATCH
  }
}

function splitPattern(pattern: string, escape: string | undefined): number[][] {
  if (escape !== undefined && [...escape].length !== 1)
    throw invalidArgument('Escape string must be a single character')
  const badEscape = () =>
    invalidArgument("Escape character must be followed by '%', '_' or the escape character itself")
  const segments: number[][] = [[]]
  let escaped = false
  for (const character of pattern) {
    const units = segments[segments.length - 1]
    const isSpecial = character === escape || character === '%' || character === '_'
    if (escaped && !isSpecial) throw badEscape()
    if (escaped || !isSpecial) {
      units.push(...encodeText(character))
      escaped = false
    } else if (character === escape) escaped = true
    else if (character === '%') segments.push([])
    else units.push(ANY_CHARACTER)
  }
  if (escaped) throw badEscape()
  return segments
}
