import { isUtf8 } from 'node:buffer'
import { SqlError, type Position } from '../errors/index.js'

const C_ESCAPE = /((?:\\[0-7]{1,3}|\\x[\da-fA-F]{1,2})+)|\\(?:u([\da-fA-F]{4})|U([\da-fA-F]{8})|(.))/gs
const CONTROL_CHARACTERS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }
const UNICODE_DIGITS = /^(?:\+[\da-f]{6}|[\da-f]{4})/i

/** The value of an `E'...'` string. */
export function unescapeC(text: string, position: Position): string {
  return text.replace(C_ESCAPE, (_, bytes?: string, short?: string, long?: string, character: string = '') => {
    if (bytes) return fromBytes(bytes, position)
    const hex = short ?? long
    if (hex) return fromCodePoint(hex, position)
    if (character.toLowerCase() === 'u') throw invalid('Unicode', position)
    return CONTROL_CHARACTERS[character] ?? character
  })
}

/** The value of a `U&'...'` string. */
export function unescapeUnicode(text: string, escape = '\\', position: Position): string {
  const unescapePiece = (piece: string) => {
    const [plain, ...escaped] = piece.split(escape)
    const decoded = escaped.map((part) => {
      const digits = UNICODE_DIGITS.exec(part)?.[0]
      if (!digits) throw invalid('Unicode', position)
      return fromCodePoint(digits, position) + part.slice(digits.length)
    })
    return plain + decoded.join('')
  }
  const pieces = text.split(escape + escape)
  return pieces.map(unescapePiece).join(escape)
}

/** A run of octal and hexadecimal escapes spells UTF-8, not code points. */
function fromBytes(escapes: string, position: Position): string {
  const codes = escapes.slice(1).split('\\')
  const bytes = Uint8Array.from(codes, (code) => (code[0] === 'x' ? parseInt(code.slice(1), 16) : parseInt(code, 8)))
  if (!isUtf8(bytes)) throw invalid('UTF-8', position)
  return Buffer.from(bytes).toString()
}

function fromCodePoint(hex: string, position: Position): string {
  const codePoint = parseInt(hex, 16)
  if (codePoint > 0x10ffff) throw invalid('Unicode', position)
  return String.fromCodePoint(codePoint)
}

const invalid = (what: string, position: Position) =>
  new SqlError('SYNTAX_ERROR', `Invalid ${what} escape sequence`, position)
