import { notSupported } from '../errors/index.js'
import { isValidCodePoint, MAX_CODE_POINT } from './code-points.js'
import {
  complementOf,
  intersectionOf,
  POSIX_CLASSES,
  propertySet,
  rangeOf,
  SHORTHANDS,
  unionOf,
  withOtherCases,
} from './regexp-sets.js'
import { invalidPattern } from './regexp-tree.js'

/** Java's syntax as Presto's library reads it, or Postgres's advanced expressions. */
export type RegexpSyntax = 'java' | 'postgres'

const CONTROLS: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13, e: 27 }
const BACKSPACE = 8
const MAX_DEPTH = 200

const POSTGRES_SHORTHANDS: typeof SHORTHANDS = {
  d: SHORTHANDS.d,
  s: POSIX_CLASSES.get('space')!,
  w: '[\\p{Alphabetic}0-9_]',
}
const POSTGRES_PUNCTUATION = '[\\p{P}\\p{S}]'

/** The first code point whose UTF-8 starts with this byte or a later one. */
function firstPointLedBy(byte: number): number {
  if (byte < 0xe0) return Math.max(0x80, (byte - 0xc0) << 6)
  return byte < 0xf0
    ? Math.max(0x800, (byte - 0xe0) << 12)
    : Math.min(MAX_CODE_POINT + 1, Math.max(0x10000, (byte - 0xf0) << 18))
}

/** Reads the parts of a pattern that stand for one character: escapes and classes. */
export class RegexpScanner {
  protected at = 0
  #depth = 0

  constructor(
    protected readonly pattern: string,
    protected readonly syntax: RegexpSyntax,
  ) {}

  protected get isDone(): boolean {
    return this.at >= this.pattern.length
  }

  protected sees(text: string): boolean {
    return this.pattern.startsWith(text, this.at)
  }

  protected accept(text: string): boolean {
    if (!this.sees(text)) return false
    this.at += text.length
    return true
  }

  /** Takes a sticky expression. */
  protected match(token: RegExp): RegExpExecArray | null {
    token.lastIndex = this.at
    const match = token.exec(this.pattern)
    if (match) this.at = token.lastIndex
    return match
  }

  protected nextPoint(): number {
    const point = this.pattern.codePointAt(this.at)!
    this.at += point > 0xffff ? 2 : 1
    return point
  }

  protected nested<T>(read: () => T): T {
    if (++this.#depth > MAX_DEPTH) throw invalidPattern('nested too deeply')
    const result = read()
    this.#depth--
    return result
  }

  /** `\d`, `\p{L}` and their kin, if one is next. */
  protected escapedSet(): string | undefined {
    const match = this.match(/\\(?:([dswDSW])|([pP])(?:\{([^}]*)\}|([A-Za-z])))/y)
    if (!match) return undefined
    const letter = match[1] ?? match[2]
    const shorthands = this.syntax === 'java' ? SHORTHANDS : POSTGRES_SHORTHANDS
    const set = match[1] ? shorthands[letter.toLowerCase()] : propertySet(match[3] ?? match[4])
    return letter === letter.toLowerCase() ? set : complementOf(set)
  }

  /** One character, escaped or not. An escape that means nothing else is the character after it. */
  protected literalPoint(): number {
    const bytes = this.syntax === 'java' && this.match(/(?:\\x[89a-fA-F][\da-fA-F])+/y)
    if (bytes) return this.#pointOfBytes(bytes)
    if (!this.accept('\\')) return this.nextPoint()
    if (this.isDone) throw invalidPattern('end pattern at escape')
    const hex = this.match(/x\{([\da-fA-F]+)\}|x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})/y)
    if (hex) {
      const point = parseInt(hex[1] ?? hex[2] ?? hex[3], 16)
      if (point > MAX_CODE_POINT) throw invalidPattern('too big wide-char value')
      return point
    }
    const octal = this.match(/[0-7]{1,3}/y)
    if (octal) return parseInt(octal[0], 8)
    const control = this.match(/c([^])/y)
    if (control) return control[1].charCodeAt(0) & 0x1f
    if (this.accept('b')) return BACKSPACE
    const point = this.nextPoint()
    return CONTROLS[String.fromCodePoint(point)] ?? point
  }

  /** Presto matches UTF-8, so to it `\xc3\xa9` is é. */
  #pointOfBytes({ 0: escapes, index }: RegExpExecArray): number {
    const [character] = Buffer.from(escapes.replaceAll('\\x', ''), 'hex').toString()
    const spelling = Buffer.from(character).toString('hex').replace(/../g, '\\x$&')
    if (!escapes.toLowerCase().startsWith(spelling)) {
      throw notSupported(
        `A byte that is not a whole character, as in ${escapes.slice(0, 4)} (write \\u00${escapes.slice(2, 4)}),`,
      )
    }
    this.at = index + spelling.length
    return character.codePointAt(0)!
  }

  /** After the opening bracket. */
  protected characterClass(ignoreCase: boolean): string {
    const isNegated = this.accept('^')
    const operands = [this.#classOperand(true)]
    while (this.accept('&&')) operands.push(this.#classOperand(false))
    this.accept(']')
    const set = operands.reduce(intersectionOf)
    const cased = ignoreCase ? withOtherCases(set) : set
    return isNegated ? complementOf(cased) : cased
  }

  #classOperand(isFirst: boolean): string {
    const sets: string[] = []
    const endsHere = () => this.sees(']') || (this.syntax === 'java' && this.sees('&&'))
    // A closing bracket that comes first is a member.
    if (isFirst && this.sees(']')) sets.push(this.#classRange())
    while (!endsHere()) sets.push(this.#classMember())
    return unionOf(sets)
  }

  #classMember(): string {
    const posix = this.match(/\[:(\^?)([a-z]+):\]/y)
    if (posix) {
      const set =
        this.syntax === 'postgres' && posix[2] === 'punct' ? POSTGRES_PUNCTUATION : POSIX_CLASSES.get(posix[2])
      if (!set) throw invalidPattern('invalid POSIX bracket type')
      return posix[1] ? complementOf(set) : set
    }
    if (this.syntax === 'java' && this.accept('[')) return this.nested(() => this.characterClass(false))
    return this.escapedSet() ?? this.#classRange()
  }

  #classRange(): string {
    const [first, lastOfOne] = this.#classBound()
    const isRange = this.match(/-(?![\][]|&&)/y)
    if (isRange && this.escapedSet()) throw invalidPattern('char-class value at end of range')
    const last = isRange ? this.#classBound()[1] : lastOfOne
    if (isRange && last < first) throw invalidPattern('empty range in char class')
    return last < first || (first === last && !isValidCodePoint(first)) ? '[]' : rangeOf(first, last)
  }

  /** In a class, a byte stands for all characters that start with it, which makes `[\x80-\xff]` all beyond ASCII. */
  #classBound(): readonly [first: number, last: number] {
    if (this.isDone) throw invalidPattern('premature end of char-class')
    const escape = this.syntax === 'java' && this.match(/\\x([89a-fA-F][\da-fA-F])/y)
    if (!escape) {
      const point = this.literalPoint()
      return [point, point]
    }
    const byte = parseInt(escape[1], 16)
    return [firstPointLedBy(byte), firstPointLedBy(byte + 1) - 1]
  }
}
