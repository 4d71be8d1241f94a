import { encodeText, skipCodePoints, skipCodePointsBack } from '../../values/index.js'
import { invalidArgument } from '../numeric.js'
import { Needle, NOT_FOUND } from './search.js'

/** Stands for `_` among a segment's bytes. */
const ANY_CHARACTER = -1

/** What lies between two `%`. It matches a fixed number of code points, so a pattern never needs to backtrack. */
class Segment {
  readonly #units: Int16Array
  readonly #isLiteral: boolean
  #needle: Needle | undefined

  constructor(units: readonly number[]) {
    this.#units = Int16Array.from(units)
    this.#isLiteral = !units.includes(ANY_CHARACTER)
  }

  /** Where a match that starts at `start` ends. */
  matchFrom(bytes: Uint8Array, start: number, end: number): number {
    const units = this.#units
    if (units.length > end - start) return NOT_FOUND
    let at = start
    for (let i = 0; i < units.length; i++) {
      if (at === end) return NOT_FOUND
      if (units[i] === ANY_CHARACTER) at = skipCodePoints(bytes, at, end, 1)
      else if (units[i] !== bytes[at++]) return NOT_FOUND
    }
    return at
  }

  /** Where a match that ends at `end` starts. */
  matchUpTo(bytes: Uint8Array, start: number, end: number): number {
    const units = this.#units
    let at = end
    for (let i = units.length - 1; i >= 0; i--) {
      if (at === start) return NOT_FOUND
      if (units[i] === ANY_CHARACTER) at = skipCodePointsBack(bytes, start, at, 1)
      else if (units[i] !== bytes[--at]) return NOT_FOUND
    }
    return at
  }

  /** Where the first match ends. */
  find(bytes: Uint8Array, start: number, end: number): number {
    if (this.#isLiteral) return (this.#needle ??= new Needle(Uint8Array.from(this.#units))).endIn(bytes, start, end)
    for (let at = start; at < end; at = skipCodePoints(bytes, at, end, 1)) {
      const matchEnd = this.matchFrom(bytes, at, end)
      if (matchEnd !== NOT_FOUND) return matchEnd
    }
    return NOT_FOUND
  }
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
    if (from === NOT_FOUND) return false
    if (!this.#suffix) return from === end
    const to = this.#suffix.matchUpTo(bytes, from, end)
    if (to === NOT_FOUND) return false
    const middle = this.#middle
    for (let i = 0; i < middle.length && from !== NOT_FOUND; i++) from = middle[i].find(bytes, from, to)
    return from !== NOT_FOUND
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
