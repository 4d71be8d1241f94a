import { notSupported, SqlError, type Position } from '../../errors/index.js'
import { tokenize, type ParseOptions, type Token } from '../lexer.js'
import { MAX_DEPTH, tooDeep } from '../tree.js'

const MAX_QUOTED_LENGTH = 60

/** A place in the tokens. It remembers what was tried there in vain, which is what a syntax error lists. */
export class Cursor {
  /** The parameters met so far in the current statement. */
  parameters: { count: number; style?: string } = { count: 0 }

  private readonly tokens: readonly Token[]
  private readonly closers = new Map<number, number>()
  private index = 0
  private depth = 0
  private expected: string[] = []

  constructor(
    private readonly sql: string,
    readonly options: ParseOptions,
  ) {
    this.tokens = tokenize(sql, options)
    const open: number[] = []
    this.tokens.forEach(({ key }, index) => {
      if (key === '(') open.push(index)
      if (key === ')') this.closers.set(open.pop() ?? -1, index)
    })
  }

  get position(): Position {
    return this.peek().position
  }

  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)]
  }

  /** How far ahead the token is that follows the parenthesized group opening `ahead` tokens from here. */
  afterGroup(ahead = 0): number {
    return (this.closers.get(this.index + ahead) ?? this.tokens.length) + 1 - this.index
  }

  advance(): Token {
    const token = this.peek()
    this.index++
    this.expected = []
    return token
  }

  at(...keys: string[]): boolean {
    return keys.every((key, ahead) => this.peek(ahead).key === key)
  }

  atEnd(): boolean {
    return this.peek().kind === 'end'
  }

  /** Consumes all of a sequence of words and symbols, or nothing. */
  accept(...keys: string[]): boolean {
    if (!this.at(...keys)) {
      this.expected.push(keys.join(' '))
      return false
    }
    keys.forEach(() => this.advance())
    return true
  }

  /** Consumes the first of the phrases that is there. */
  acceptOneOf<Phrase extends string>(...phrases: readonly Phrase[]): Phrase | undefined {
    return phrases.find((phrase) => this.accept(...phrase.split(' ')))
  }

  expect(...keys: string[]): void {
    for (const key of keys) if (!this.accept(key)) this.fail()
  }

  expectOneOf<Phrase extends string>(...phrases: readonly Phrase[]): Phrase {
    return this.acceptOneOf(...phrases) ?? this.fail()
  }

  expectEnd(): void {
    if (!this.atEnd()) this.fail('<EOF>')
  }

  string(): string {
    return this.peek().kind === 'string' ? this.advance().value : this.fail('<string>')
  }

  integer(): number {
    const { kind, value } = this.peek()
    return kind === 'number' && /^\d+$/.test(value) ? Number(this.advance().value) : this.fail('<integer>')
  }

  commaSeparated<Item>(item: (cursor: Cursor) => Item): Item[] {
    const items = [item(this)]
    while (this.accept(',')) items.push(item(this))
    return items
  }

  parenthesized<Inner>(inner: (cursor: Cursor) => Inner): Inner {
    this.expect('(')
    const result = inner(this)
    this.expect(')')
    return result
  }

  /** `(a, b, c)` */
  list<Item>(item: (cursor: Cursor) => Item): Item[] {
    return this.parenthesized(() => this.commaSeparated(item))
  }

  /** Like `list`, but `()` is allowed. */
  possiblyEmptyList<Item>(item: (cursor: Cursor) => Item): Item[] {
    return this.parenthesized(() => (this.at(')') ? [] : this.commaSeparated(item)))
  }

  /** Every cycle in the grammar passes through here, which bounds the parser's own recursion. */
  nested<Inner>(inner: () => Inner): Inner {
    if (++this.depth > MAX_DEPTH) throw tooDeep(this.position)
    const result = inner()
    this.depth--
    return result
  }

  /** The source text from a position to the end of the last token consumed. */
  textFrom({ offset }: Position): string {
    return this.sql.slice(offset, this.tokens[this.index - 1].end)
  }

  /** Turns away a construct that we recognize by its first words. */
  refuse(phrase: string, feature = phrase.toUpperCase()): void {
    if (this.at(...phrase.split(' '))) throw notSupported(feature, this.position)
  }

  /** `wanted` names a kind of thing, such as `<expression>`. */
  fail(wanted?: string): never {
    const { position, end } = this.peek()
    const found = this.atEnd() ? '<EOF>' : this.sql.slice(position.offset, end).slice(0, MAX_QUOTED_LENGTH)
    const choices = [...new Set(this.expected)].sort().map((phrase) => `'${phrase.toUpperCase()}'`)
    if (wanted) choices.push(wanted)
    throw new SqlError('SYNTAX_ERROR', `mismatched input '${found}'. Expecting: ${choices.join(', ')}`, position)
  }
}
