import { SqlError, type Position } from '../errors/index.js'
import { unescapeC, unescapeUnicode } from './escapes.js'

export interface ParseOptions {
  /** For the few texts that Postgres reads otherwise than Presto, such as a comment inside a comment. */
  readonly postgres?: boolean
}

export interface Token {
  readonly kind: 'word' | 'quoted' | 'string' | 'binary' | 'number' | 'parameter' | 'symbol' | 'end'
  /** Without its quotes and escapes. */
  readonly value: string
  /** What the grammar matches on: a word in lower case or a symbol, and empty for all else. */
  readonly key: string
  readonly position: Position
  readonly end: number
}

const BLANK = /\s+|--[^\r\n]*/y
const COMMENT_MARK = /\/\*|\*\//g
const STRING_OPENING = /(e|x|u&)?'/iy
const UESCAPE = /\s*uescape\s*'([^\s'"+\da-f])'/iy
const DOLLAR_QUOTE = /\$(?:[\p{L}_][\p{L}\d_]*)?\$/uy
const WORD = /[\p{L}_][\p{L}\p{M}\d_$]*/uy
const RADIX_INTEGER = /0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+/iy
const NUMBER = /(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+(?:_\d+)*)(?:e[+-]?\d+)?/iy
const PARAMETER = /\?|\$\d+/y
const SYMBOL = /<>|<=|>=|!=|\|\||::|=>|->>?|#>>?|!?~~?\*?|@>|<@|&&|[-+*/%^&|#@=<>()[\],.;:]/y

export function tokenize(sql: string, options: ParseOptions): Token[] {
  return new Lexer(sql, options).tokens()
}

class Lexer {
  private offset = 0
  private start: Position = { line: 1, column: 1, offset: 0 }

  constructor(
    private readonly sql: string,
    private readonly options: ParseOptions,
  ) {}

  tokens(): Token[] {
    const tokens: Token[] = []
    do {
      this.skipBlanks()
      tokens.push(this.next())
    } while (tokens[tokens.length - 1].kind !== 'end')
    return tokens
  }

  private next(): Token {
    if (this.offset === this.sql.length) return this.token('end', '')
    if (this.sql[this.offset] === '"') return this.quotedIdentifier()
    let text: string | undefined
    if ((text = this.take(STRING_OPENING))) return this.string(text.toLowerCase())
    if ((text = this.take(WORD))) return this.token('word', text, text.toLowerCase())
    if ((text = this.take(RADIX_INTEGER))) return this.number(String(BigInt(text.replaceAll('_', ''))))
    if ((text = this.take(NUMBER))) return this.number(text.replaceAll('_', ''))
    if ((text = this.take(SYMBOL))) return this.token('symbol', text, text === '!=' ? '<>' : text)
    if ((text = this.take(PARAMETER))) return this.token('parameter', text)
    if ((text = this.take(DOLLAR_QUOTE))) return this.token('string', this.upTo(text, 'string'))
    const [character] = this.sql.slice(this.offset, this.offset + 2)
    throw this.error(character === '`' ? 'Quote identifiers with ", not `' : `Unexpected character '${character}'`)
  }

  private skipBlanks(): void {
    for (;;) {
      this.markStart()
      if (this.sql.startsWith('/*', this.offset)) this.skipComment()
      else if (!this.take(BLANK)) return
    }
  }

  private skipComment(): void {
    this.offset += 2
    if (!this.options.postgres) return void this.upTo('*/', 'comment')
    for (let depth = 1; depth > 0;) {
      const mark = this.take(COMMENT_MARK)
      if (!mark) throw this.error('Unterminated comment')
      depth += mark === '/*' ? 1 : -1
    }
  }

  private number(text: string): Token {
    if (this.take(WORD)) throw this.error('Identifiers must not start with a digit; surround them with double quotes')
    return this.token('number', text)
  }

  private quotedIdentifier(): Token {
    this.offset++
    const name = this.quoted('"', 'quoted identifier')
    if (name === '') throw this.error('Zero-length delimited identifier not allowed')
    return this.token('quoted', name)
  }

  private string(opening: string): Token {
    if (opening === "e'") return this.token('string', unescapeC(this.backslashQuoted(), this.start))
    const text = this.quoted("'", 'string')
    if (opening === "'") return this.token('string', text)
    if (opening === "u&'") return this.token('string', unescapeUnicode(text, this.take(UESCAPE)?.at(-2), this.start))
    const hex = text.replace(/\s/g, '')
    if (hex.length % 2 || /[^\da-f]/i.test(hex)) throw this.error('A binary literal needs pairs of hexadecimal digits')
    return this.token('binary', hex)
  }

  /** The text up to the closing quote, in which a doubled quote stands for one. */
  private quoted(quote: string, what: string): string {
    let text = this.upTo(quote, what)
    while (this.sql[this.offset] === quote) {
      this.offset++
      text += quote + this.upTo(quote, what)
    }
    return text
  }

  /** Like `quoted`, but a backslash also protects a quote. Backslashes stay in the text. */
  private backslashQuoted(): string {
    let text = ''
    for (; this.offset < this.sql.length; this.offset++) {
      const character = this.sql[this.offset]
      if (character === "'" && this.sql[++this.offset] !== "'") return text
      text += character === '\\' ? character + this.sql[++this.offset] : character
    }
    throw this.error('Unterminated string')
  }

  private upTo(closing: string, what: string): string {
    const end = this.sql.indexOf(closing, this.offset)
    if (end < 0) throw this.error(`Unterminated ${what}`)
    const text = this.sql.slice(this.offset, end)
    this.offset = end + closing.length
    return text
  }

  private take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset
    const match = pattern.exec(this.sql)
    if (match) this.offset = pattern.lastIndex
    return match?.[0]
  }

  private markStart(): void {
    let { line, column } = this.start
    for (let i = this.start.offset; i < this.offset; i++) {
      if (this.sql[i] === '\n') [line, column] = [line + 1, 1]
      else column++
    }
    this.start = { line, column, offset: this.offset }
  }

  private token(kind: Token['kind'], value: string, key = ''): Token {
    return { kind, value, key, position: this.start, end: this.offset }
  }

  private error(message: string): SqlError {
    return new SqlError('SYNTAX_ERROR', message, this.start)
  }
}
