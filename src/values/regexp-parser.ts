import { notSupported } from '../errors/index.js'
import { RegexpScanner } from './regexp-scanner.js'
import { ANY_CHARACTER, UNICODE_WORD } from './regexp-sets.js'
import { invalidPattern, widthOf, type RegexpNode } from './regexp-tree.js'

export interface RegexpFlags {
  readonly ignoreCase?: boolean
  readonly multiline?: boolean
  readonly dotAll?: boolean
  /** Whitespace and comments mean nothing. */
  readonly expanded?: boolean
}

export interface ParsedRegexp {
  readonly root: RegexpNode
  readonly groupCount: number
  readonly groupsByName: ReadonlyMap<string, number>
  /** It starts with `\G`: each match must start where the last one ended. */
  readonly isSticky: boolean
}

const FLAG_LETTERS = { i: 'ignoreCase', m: 'multiline', s: 'dotAll', x: 'expanded' } as const
const MAX_REPEAT = 100_000

const WORD_START = `(?<!${UNICODE_WORD})(?=${UNICODE_WORD})`
const WORD_END = `(?<=${UNICODE_WORD})(?!${UNICODE_WORD})`
const BOUNDARY = `(?:${WORD_START}|${WORD_END})`
const BEFORE_LAST_BREAK = '(?=\\n?$)'

const ESCAPED_ANCHORS: Record<string, Readonly<Record<string, string>>> = {
  java: { A: '^', z: '$', Z: BEFORE_LAST_BREAK, b: BOUNDARY, B: `(?!${BOUNDARY})` },
  postgres: { A: '^', Z: '$', y: BOUNDARY, Y: `(?!${BOUNDARY})`, m: WORD_START, M: WORD_END },
}

const sequenceOf = (parts: RegexpNode[]): RegexpNode => (parts.length === 1 ? parts[0] : { kind: 'sequence', parts })

const characterOf = (character: string, { ignoreCase = false }: RegexpFlags): RegexpNode => ({
  kind: 'character',
  character,
  ignoreCase,
})

export class RegexpParser extends RegexpScanner {
  #groupCount = 0
  readonly #groupsByName = new Map<string, number>()

  parse(flags: RegexpFlags): ParsedRegexp {
    const isSticky = this.syntax === 'java' && this.accept('\\G')
    const root = this.#choice(flags)
    if (!this.isDone) throw invalidPattern('unmatched close parenthesis')
    if (isSticky && root.kind === 'choice') throw notSupported('\\G in one of several alternatives')
    return { root, isSticky, groupCount: this.#groupCount, groupsByName: this.#groupsByName }
  }

  #choice(flags: RegexpFlags): RegexpNode {
    const parts = [this.#sequence(flags)]
    while (this.accept('|')) parts.push(this.#sequence(flags))
    return parts.length === 1 ? parts[0] : { kind: 'choice', parts }
  }

  #skipIgnored(flags: RegexpFlags): void {
    this.match(flags.expanded ? /(?:[\t\n\f\r ]|#[^\n]*|\(\?#[^)]*\))*/y : /(?:\(\?#[^)]*\))*/y)
  }

  #sequence(flags: RegexpFlags): RegexpNode {
    const parts: RegexpNode[] = []
    for (this.#skipIgnored(flags); !this.isDone && !this.sees('|') && !this.sees(')'); this.#skipIgnored(flags)) {
      const options = this.match(/\(\?([imsx-]+)\)/y)
      const quoted = !options && this.syntax === 'java' && this.match(/\\Q([^]*?)(?:\\E|$)/y)
      // In Presto, all that follows in the group is one part: a(?i)b|c is a(?i:b|c).
      if (options) parts.push(this.nested(() => this.#choice(withOptions(flags, options[1]))))
      else if (quoted) {
        parts.push(...Array.from(quoted[1], (character) => characterOf(character, flags)))
        if (parts.length > 0) parts.push(this.#repeated(parts.pop()!, flags))
      } else parts.push(this.#repeated(this.#atom(flags), flags))
    }
    return sequenceOf(parts)
  }

  #bounds(): readonly [min: number, max: number] | undefined {
    const match = this.match(/[*+?]|\{(\d+)(,(\d*))?\}/y)
    if (!match) return undefined
    const [sign, least, comma, most] = match
    if (!least) return [sign === '+' ? 1 : 0, sign === '?' ? 1 : Infinity]
    const [min, max] = [Number(least), !comma ? Number(least) : most ? Number(most) : Infinity]
    if (Math.max(min, Number(most ?? 0)) > MAX_REPEAT) throw invalidPattern('too big number for repeat range')
    if (max < min) throw invalidPattern('upper is smaller than lower in repeat range')
    return [min, max]
  }

  #repeated(body: RegexpNode, flags: RegexpFlags): RegexpNode {
    this.#skipIgnored(flags)
    const bounds = this.#bounds()
    if (!bounds) return body
    const lazy = this.accept('?')
    const repeat: RegexpNode = { kind: 'repeat', min: bounds[0], max: bounds[1], lazy, body }
    const isPossessive = !lazy && this.accept('+')
    return this.nested(() => this.#repeated(isPossessive ? { kind: 'atomic', body: repeat } : repeat, flags))
  }

  #atom(flags: RegexpFlags): RegexpNode {
    if (this.#bounds()) throw invalidPattern('target of repeat operator is not specified')
    if (this.accept('(')) return this.nested(() => this.#group(flags))
    if (this.accept('[')) return { kind: 'set', source: this.characterClass(flags.ignoreCase ?? false) }
    if (this.accept('.')) return { kind: 'set', source: flags.dotAll ? ANY_CHARACTER : '[^\\n]' }
    const anchor = this.#anchor(flags)
    if (anchor) return { kind: 'anchor', source: anchor }
    const set = this.escapedSet()
    if (set) return { kind: 'set', source: set }
    const group = this.#referredGroup()
    if (group) return { kind: 'reference', group, ignoreCase: flags.ignoreCase ?? false }
    return characterOf(String.fromCodePoint(this.literalPoint()), flags)
  }

  #anchor({ multiline }: RegexpFlags): string | undefined {
    const isJava = this.syntax === 'java'
    if (this.accept('^')) return !multiline ? '^' : isJava ? '(?:^|(?<=\\n)(?!$))' : '(?<![^\\n])'
    if (this.accept('$')) return multiline ? '(?![^\\n])' : isJava ? BEFORE_LAST_BREAK : '$'
    if (this.sees('\\G')) throw notSupported('\\G other than at the start of a regular expression')
    const anchor = this.sees('\\') ? ESCAPED_ANCHORS[this.syntax][this.pattern[this.at + 1]] : undefined
    if (anchor) this.at += 2
    return anchor
  }

  /** Past 9, a number that is no group's is a character in octal. */
  #referredGroup(): number | undefined {
    const match = this.match(/\\(?:([1-9]\d*)|k<(\w+)>)/y)
    if (!match) return undefined
    const group = match[2] ? this.#groupsByName.get(match[2]) : Number(match[1])
    if (!group) throw invalidPattern(`undefined name <${match[2]}> reference`)
    if (group <= Math.max(9, this.#groupCount)) return group
    this.at = match.index
    return undefined
  }

  /** After the opening parenthesis. */
  #group(flags: RegexpFlags): RegexpNode {
    const body = (inner = flags) => {
      const node = this.#choice(inner)
      if (!this.accept(')')) throw invalidPattern('end pattern with unmatched parenthesis')
      return node
    }
    const look = this.match(/\?(<?)([=!])/y)
    if (look) {
      const node = { kind: 'look', behind: look[1] === '<', negated: look[2] === '!', body: body() } as const
      if (node.behind && this.syntax === 'java') checkLookBehind(node.body)
      return node
    }
    if (this.accept('?>')) return { kind: 'atomic', body: body() }
    const options = this.match(/\?([imsx-]*):/y)
    if (options) return { kind: 'sequence', parts: [body(withOptions(flags, options[1]))] }
    const name = this.match(/\?<([A-Za-z_]\w*)>/y)?.[1]
    if (!name && this.sees('?')) throw invalidPattern('undefined group option')
    if (name && this.#groupsByName.has(name)) throw invalidPattern(`multiplex defined name <${name}>`)
    const group = ++this.#groupCount
    if (name) this.#groupsByName.set(name, group)
    return { kind: 'capture', group, body: body() }
  }
}

/** Applies the `i-s` of `(?i-s)`. */
function withOptions(flags: RegexpFlags, options: string): RegexpFlags {
  const [on, ...off] = options.split('-')
  const settings = (letters: string, value: boolean) =>
    Array.from(letters, (letter) => [FLAG_LETTERS[letter as keyof typeof FLAG_LETTERS], value])
  return { ...flags, ...Object.fromEntries([...settings(on, true), ...settings(off.join(''), false)]) }
}

function checkLookBehind(body: RegexpNode): void {
  const widths = (body.kind === 'choice' ? body.parts : [body]).map(widthOf)
  if (widths.some(([min, max]) => min !== max)) throw invalidPattern('a look-behind must have a fixed length')
}
