import { isIPv6 } from 'node:net'
import { decodeText, encodeText } from '../../values/index.js'
import { rememberLast } from '../declare.js'

/** URIs as `java.net.URI` reads them, which is by RFC 2396: stricter than browsers, and it normalizes nothing. */

export type Part = 'scheme' | 'path' | 'query' | 'fragment'

const [COLON, SLASH, QUESTION_MARK, HASH, PERCENT] = encodeText(':/?#%')

/** What a byte can be, as bits. */
const [LEGAL, ENDS_A_PART, BRACKET, HEX_DIGIT, LETTER, IN_SCHEME] = [1, 2, 4, 8, 16, 32]
const CLASSES = Uint8Array.from({ length: 256 }, (_, byte) =>
  [/[!#-;=?-[\]_a-z~\x80-\xff]/, /[:/?#]/, /[[\]]/, /[\da-f]/i, /[a-z]/i, /[a-z\d+.-]/i].reduce(
    (bits, members, i) => (members.test(String.fromCharCode(byte)) ? bits | (1 << i) : bits),
    0,
  ),
)

/** Beyond ASCII, only controls and spaces have to be escaped. */
const ILLEGAL_BEYOND_ASCII = /[\x80-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]/
const BAD_ESCAPE = /%(?![\da-f]{2})/i
const SERVER = /^(?:[^@[\]]*@)?(\[[^\]]*\]|[a-z\d.-]+)(?::(\d*))?$/i
const MISPLACED_DOT_OR_DASH = /^[.-]|\.[.-]|-(?:\.|$)/
const LAST_LABEL_WITH_DIGIT = /\.\d[^.]*\.?$/
const MAX_PORT = 2 ** 31 - 1

export const hasBadEscape = (text: string): boolean => text.includes('%') && BAD_ESCAPE.test(text)

function isHost(host: string): boolean {
  if (host.startsWith('[')) return isIPv6(host.slice(1, -1))
  if (!LAST_LABEL_WITH_DIGIT.test(host)) return !MISPLACED_DOT_OR_DASH.test(host)
  return /^\d+(?:\.\d+){3}$/.test(host) && host.split('.').every((octet) => Number(octet) <= 255)
}

/** An authority that is no server's, such as a name with an underscore, is legal but gives no host. */
export const serverOf = rememberLast((authority: string): { host: string; port?: number } | undefined => {
  const server = SERVER.exec(authority)
  const port = server?.[2] ? Number(server[2]) : undefined
  return server && isHost(server[1]) && (port ?? 0) <= MAX_PORT ? { host: server[1], port } : undefined
})

function hasOnlyLegalBytes(bytes: Uint8Array, start: number, end: number): boolean {
  let all = 0
  for (let at = start; at < end; at++) {
    const byte = bytes[at]
    all |= byte
    if (!(CLASSES[byte] & LEGAL)) return false
    if (byte === PERCENT && !(at + 2 < end && CLASSES[bytes[at + 1]] & CLASSES[bytes[at + 2]] & HEX_DIGIT)) return false
  }
  return all < 0x80 || !ILLEGAL_BEYOND_ASCII.test(decodeText(bytes, start, end))
}

/** Finds the parts of one URI after another, where they lie and as they were written. An absent part is empty. */
export class UriParser {
  readonly scheme = { start: 0, end: 0 }
  readonly authority = { start: 0, end: 0 }
  readonly path = { start: 0, end: 0 }
  readonly query = { start: 0, end: 0 }
  readonly fragment = { start: 0, end: 0 }
  hasQuery = false
  #at = 0
  /** The classes of all the bytes in the part that was taken last. */
  #classes = 0

  /** False if the text is no URI. */
  parse(bytes: Uint8Array, start: number, end: number): boolean {
    if (!hasOnlyLegalBytes(bytes, start, end)) return false
    const hasScheme = this.#takeScheme(bytes, start, end)
    if (hasScheme === undefined) return false
    const { authority, path, query } = this
    const hasAuthority = this.#at + 1 < end && bytes[this.#at] === SLASH && bytes[this.#at + 1] === SLASH
    if (hasAuthority) this.#at += 2
    this.#take(authority, bytes, hasAuthority ? end : this.#at, SLASH, QUESTION_MARK)
    if (this.#classes & BRACKET && !serverOf(decodeText(bytes, authority.start, authority.end))) return false
    if (hasAuthority && authority.start === end) return false
    this.#take(path, bytes, end, QUESTION_MARK, HASH)
    const hasBracketInPath = (this.#classes & BRACKET) !== 0
    this.hasQuery = this.#at < end && bytes[this.#at] === QUESTION_MARK
    if (this.hasQuery) this.#at++
    this.#take(query, bytes, end, HASH, HASH)
    if (this.#at < end) this.#at++
    this.#take(this.fragment, bytes, end, HASH, HASH)
    if (this.#at < end) return false
    if (!hasScheme || hasAuthority || (path.start < path.end && bytes[path.start] === SLASH)) return !hasBracketInPath

    // An opaque URI, such as `mailto:a@b`, has no path or query.
    if (path.start === path.end && !this.hasQuery) return false
    path.end = path.start
    query.end = query.start
    this.hasQuery = false
    return true
  }

  /** Undefined if there is a colon before the path, and what comes before it is no scheme. */
  #takeScheme(bytes: Uint8Array, start: number, end: number): boolean | undefined {
    let at = start
    let shared = IN_SCHEME
    for (; at < end && !(CLASSES[bytes[at]] & ENDS_A_PART); at++) shared &= CLASSES[bytes[at]]
    const hasScheme = at < end && bytes[at] === COLON
    this.scheme.start = start
    this.scheme.end = hasScheme ? at : start
    this.#at = hasScheme ? at + 1 : start
    return hasScheme && !(shared && CLASSES[bytes[start]] & LETTER) ? undefined : hasScheme
  }

  /** Takes bytes up to a `#`, or to either of two others. */
  #take(part: { start: number; end: number }, bytes: Uint8Array, end: number, stop: number, otherStop: number): void {
    let at = (part.start = this.#at)
    let classes = 0
    for (; at < end && bytes[at] !== stop && bytes[at] !== otherStop && bytes[at] !== HASH; at++)
      classes |= CLASSES[bytes[at]]
    this.#at = part.end = at
    this.#classes = classes
  }
}

/** Undoes escapes that are known to be well formed. Bytes that are not UTF-8 become U+FFFD. */
export function unescapeUri(text: string): string {
  if (!text.includes('%')) return text
  try {
    return decodeURIComponent(text)
  } catch {
    return text.replace(/(?:%..)+/g, (escapes) => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString())
  }
}
