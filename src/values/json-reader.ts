import { decodeText, encodeText, equalBytes, type ByteBuffer } from './bytes.js'

export type JsonKind = 'null' | 'boolean' | 'number' | 'string' | 'array' | 'object'

/** What a reader throws. There is only one, since many functions take it as NULL and a stack trace is costly. */
export const MALFORMED_JSON = new SyntaxError('Malformed JSON')

/** Values are read by recursion, which must not exhaust the stack. */
const MAX_DEPTH = 2000

const code = (character: string) => character.charCodeAt(0)

export const [QUOTE, BACKSLASH, COMMA, COLON] = Array.from('"\\,:', code)
export const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Array.from('[]{}', code)
const [SPACE, TAB, LINE_FEED, RETURN] = Array.from(' \t\n\r', code)
const [PLUS, MINUS, POINT, DIGIT_0, DIGIT_9, LOWER_E, LOWER_U] = Array.from('+-.09eu', code)
const [NULL, TRUE, FALSE] = ['null', 'true', 'false'].map(encodeText)
const SHORT_ESCAPES = encodeText('"\\/bfnrt')
const HEX_DIGITS = encodeText('0123456789abcdefABCDEF')
const LOWER_CASE = 0x20
const FIRST_OF_FOUR_BYTES = 0xf0
const END = -1

const isDigit = (byte: number) => byte >= DIGIT_0 && byte <= DIGIT_9
const isSpace = (byte: number) => byte === SPACE || byte === LINE_FEED || byte === TAB || byte === RETURN
const isWordPart = (byte: number) => isDigit(byte) || ((byte | LOWER_CASE) >= 0x61 && (byte | LOWER_CASE) <= 0x7a)

/**
 * Pulls JSON out of UTF-8 without allocating. It checks what it passes and looks no further, as Presto's parser does.
 *
 *     for (let more = reader.enter(); more; more = reader.nextMember()) { reader.key(); reader.skip() }
 */
export class JsonReader {
  bytes: Uint8Array = NULL
  /** Where the last scalar or key lies, less a string's quotes. */
  start = 0
  end = 0
  /** Whether that is a whole number, or a string that needs no escapes and has none. */
  isPlain = true
  #at = 0
  #limit = 0
  #depth = 0

  reset(bytes: Uint8Array, start = 0, end = bytes.length): this {
    this.bytes = bytes
    this.#at = start
    this.#limit = end
    this.#depth = 0
    return this
  }

  #byteAt(at: number): number {
    return at < this.#limit ? this.bytes[at] : END
  }

  #nextByte(): number {
    let byte = this.#byteAt(this.#at)
    while (byte <= SPACE && isSpace(byte)) byte = this.#byteAt(++this.#at)
    return byte
  }

  atEnd(): boolean {
    return this.#nextByte() === END
  }

  /** The kind of the value that comes next, by its first byte. */
  peek(): JsonKind {
    const byte = this.#nextByte()
    if (byte === QUOTE) return 'string'
    if (isDigit(byte) || byte === MINUS) return 'number'
    if (byte === OPEN_OBJECT) return 'object'
    if (byte === OPEN_ARRAY) return 'array'
    if (byte === NULL[0]) return 'null'
    if (byte === TRUE[0] || byte === FALSE[0]) return 'boolean'
    throw MALFORMED_JSON
  }

  /** Steps into the array or object that `peek` found; or, if it is empty, past it and gives false. */
  enter(): boolean {
    const close = this.bytes[this.#at++] === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT
    if (this.#nextByte() === close) {
      this.#at++
      return false
    }
    if (++this.#depth > MAX_DEPTH) throw MALFORMED_JSON
    return true
  }

  /** After an element: steps to the next; or past the array's end, and gives false. */
  nextElement(): boolean {
    return this.#next(CLOSE_ARRAY)
  }

  nextMember(): boolean {
    return this.#next(CLOSE_OBJECT)
  }

  #next(close: number): boolean {
    const byte = this.#nextByte()
    this.#at++
    if (byte === COMMA) return true
    if (byte !== close) throw MALFORMED_JSON
    this.#depth--
    return false
  }

  /** Reads a member's name, which is then the last string. */
  key(): void {
    if (this.#nextByte() !== QUOTE) throw MALFORMED_JSON
    this.#string()
    if (this.#nextByte() !== COLON) throw MALFORMED_JSON
    this.#at++
  }

  /** Reads the next value and tells its kind. Of an array or an object nothing is kept. */
  skip(): JsonKind {
    const kind = this.peek()
    if (kind === 'string') this.#string()
    else if (kind === 'number') this.#number()
    else if (kind === 'array') for (let more = this.enter(); more; more = this.nextElement()) this.skip()
    else if (kind === 'object') {
      for (let more = this.enter(); more; more = this.nextMember()) {
        this.key()
        this.skip()
      }
    } else this.#word(kind === 'null' ? NULL : this.bytes[this.#at] === TRUE[0] ? TRUE : FALSE)
    return kind
  }

  #word(word: Uint8Array): void {
    const start = this.#at
    const end = Math.min(start + word.length, this.#limit)
    if (!equalBytes(this.bytes, start, end, word, 0, word.length) || isWordPart(this.#byteAt(end))) throw MALFORMED_JSON
    this.start = start
    this.end = this.#at = end
    this.isPlain = true
  }

  #string(): void {
    const { bytes } = this
    const limit = this.#limit
    this.start = this.#at + 1
    this.isPlain = true
    for (let at = this.start; at < limit; at++) {
      const byte = bytes[at]
      if (byte === QUOTE) {
        this.end = at
        this.#at = at + 1
        return
      }
      if (byte < SPACE) break
      if (byte === BACKSLASH || byte >= FIRST_OF_FOUR_BYTES) {
        this.isPlain = false
        if (byte === BACKSLASH) at = this.#lastOfEscape(at + 1)
      }
    }
    throw MALFORMED_JSON
  }

  #lastOfEscape(at: number): number {
    if (SHORT_ESCAPES.includes(this.#byteAt(at))) return at
    if (this.#byteAt(at) !== LOWER_U) throw MALFORMED_JSON
    for (let i = 1; i <= 4; i++) if (!HEX_DIGITS.includes(this.#byteAt(at + i))) throw MALFORMED_JSON
    return at + 4
  }

  #number(): void {
    this.start = this.#at
    const first = this.bytes[this.start] === MINUS ? this.start + 1 : this.start
    const wholeEnd = this.#afterDigits(first)
    if (this.bytes[first] === DIGIT_0 && wholeEnd > first + 1) throw MALFORMED_JSON
    let at = this.#byteAt(wholeEnd) === POINT ? this.#afterDigits(wholeEnd + 1) : wholeEnd
    if ((this.#byteAt(at) | LOWER_CASE) === LOWER_E) {
      const sign = this.#byteAt(at + 1)
      at = this.#afterDigits(sign === PLUS || sign === MINUS ? at + 2 : at + 1)
    }
    if (this.#depth === 0 && at < this.#limit && !isSpace(this.bytes[at])) throw MALFORMED_JSON
    this.end = this.#at = at
    this.isPlain = at === wholeEnd
  }

  #afterDigits(first: number): number {
    let at = first
    while (isDigit(this.#byteAt(at))) at++
    if (at === first) throw MALFORMED_JSON
    return at
  }

  /** Whether the last boolean was true. */
  get isTrue(): boolean {
    return this.bytes[this.start] === TRUE[0]
  }

  /** The double nearest to the last number. */
  number(): number {
    const { bytes, start, end } = this
    if (!this.isPlain || end - start > 15) return Number(this.text())
    const isNegative = bytes[start] === MINUS
    let value = 0
    for (let at = isNegative ? start + 1 : start; at < end; at++) value = 10 * value + bytes[at] - DIGIT_0
    return isNegative ? 0 - value : value
  }

  /** The last string with its escapes undone, or the last other scalar as it was written. */
  text(): string {
    const written = decodeText(this.bytes, this.start, this.end)
    return this.isPlain || !written.includes('\\') ? written : (JSON.parse(`"${written}"`) as string)
  }

  appendText(out: ByteBuffer): void {
    if (this.isPlain) out.append(this.bytes, this.start, this.end)
    else out.appendText(this.text())
  }

  textEquals(text: Uint8Array, start = 0, end = text.length): boolean {
    if (this.isPlain) return equalBytes(this.bytes, this.start, this.end, text, start, end)
    return this.text() === decodeText(text, start, end)
  }
}

/** For a `catch` that means to catch only malformed JSON. */
export function rethrowUnlessMalformed(error: unknown): void {
  if (error !== MALFORMED_JSON) throw error
}
