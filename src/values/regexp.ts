import { LRUCache } from 'lru-cache'
import { notSupported } from '../errors/index.js'
import { isLowSurrogate } from './code-points.js'
import { RegexpParser, type RegexpFlags } from './regexp-parser.js'
import type { RegexpSyntax } from './regexp-scanner.js'
import { translate, type Translation } from './regexp-translate.js'
import { invalidPattern, widthOf } from './regexp-tree.js'

export type { RegexpFlags, RegexpSyntax }

/** A replacement: text, and the numbers of the groups that go between it. */
export type Template = readonly (string | number)[]

const MAX_NATIVE_GROUP = 99
const MAX_PATTERN_LENGTH = 100_000

/**
 * A user's regular expression, run by JavaScript's engine. Where that cannot give the same answer, it is a
 * `NOT_SUPPORTED` error. A match may take exponential time, so callers run under a time limit.
 */
export class Regexp {
  readonly groupCount: number
  readonly groupsByName: ReadonlyMap<string, number>
  readonly #translation: Translation
  readonly #native: RegExp
  readonly #mayMatchNothing: boolean

  constructor(pattern: string, syntax: RegexpSyntax = 'java', flags: RegexpFlags = {}) {
    if (pattern.length > MAX_PATTERN_LENGTH) throw invalidPattern(`longer than ${MAX_PATTERN_LENGTH} characters`)
    const parsed = new RegexpParser(pattern, syntax).parse(flags)
    this.groupCount = parsed.groupCount
    this.groupsByName = parsed.groupsByName
    this.#mayMatchNothing = widthOf(parsed.root)[0] === 0
    this.#translation = translate(parsed, syntax)
    try {
      this.#native = new RegExp(this.#translation.source, this.#translation.flags)
      // V8 compiles on first use, and only then finds an expression too large.
      this.#native.test('')
    } catch {
      throw invalidPattern('too complex')
    }
  }

  test(text: string): boolean {
    const native = this.#native
    native.lastIndex = 0
    return native.test(text) && (!isLowSurrogate(text.charCodeAt(native.lastIndex)) || this.find(text) !== null)
  }

  /** The first match that starts at or after `from`, which counts UTF-16 units as a match's `index` does. */
  find(text: string, from = 0): RegExpExecArray | null {
    this.#native.lastIndex = from
    let match = this.#native.exec(text)
    // V8 lets an empty match fall between the halves of a surrogate pair.
    while (match?.[0] === '' && isLowSurrogate(text.charCodeAt(match.index))) {
      this.#native.lastIndex = match.index + 1
      match = this.#native.exec(text)
    }
    return match
  }

  /** The match after another. An empty one may directly follow one that is not. */
  findNext(previous: RegExpExecArray): RegExpExecArray | null {
    const { index, input, 0: matched } = previous
    const step = matched.length || (isLowSurrogate(input.charCodeAt(index + 1)) ? 2 : 1)
    return this.find(input, index + step)
  }

  /** Leaves the replacing of every match to the engine, which is several times faster, if that comes to the same. */
  nativeReplacer(template: Template): ((text: string) => string) | undefined {
    const { slots, forgetful, unreadable } = this.#translation
    const isDoubtful = (group: number) =>
      forgetful.has(group) || unreadable.has(group) || slots[group] > MAX_NATIVE_GROUP
    if (this.#mayMatchNothing || template.some((part) => typeof part === 'number' && isDoubtful(part))) return undefined
    const reference = (group: number) => (group === 0 ? '$&' : `$${String(slots[group]).padStart(2, '0')}`)
    const replacement = template
      .map((part) => (typeof part === 'number' ? reference(part) : part.split('$').join('$$')))
      .join('')
    return (text) => text.replace(this.#native, replacement)
  }

  /** What a group caught, or null if it took no part. Group 0 is the whole match. */
  group(match: RegExpExecArray, group: number): string | null {
    if (group === 0) return match[0]
    const { slots, forgetful, unreadable } = this.#translation
    if (unreadable.has(group)) throw notSupported('Reading a group in a repetition of what may be empty')
    const caught: string | undefined = match[slots[group]]
    if (caught !== undefined) return caught
    if (!forgetful.has(group)) return null
    throw notSupported('Reading a group that the last turn of a repetition left out')
  }
}

const compiled = new LRUCache<string, Regexp>({ max: 256 })

/** For Java's syntax. Patterns that come from a column are mostly few, and take turns. */
export function compileRegexp(pattern: string): Regexp {
  let regexp = compiled.get(pattern)
  if (!regexp) compiled.set(pattern, (regexp = new Regexp(pattern)))
  return regexp
}
