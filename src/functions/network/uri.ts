import { isIPv6 } from 'node:net'

/** URIs as `java.net.URI` reads them, which is by RFC 2396: stricter than browsers, and it normalizes nothing. */

/** Each part is as it was written. */
export interface Uri {
  readonly scheme?: string
  readonly host?: string
  readonly port?: number
  readonly path?: string
  readonly query?: string
  readonly fragment?: string
}

/** Anything but these has to be escaped. Beyond ASCII, that is only controls and spaces. */
const ILLEGAL =
  /[^!#-;=?-[\]_a-z~\xa1-\u167f\u1681-\u1fff\u200b-\u2027\u202a-\u202e\u2030-\u205e\u2060-\u2fff\u3001-\uffff]/
const BAD_ESCAPE = /%(?![\da-f]{2})/i
const PARTS = /^(?:([a-z][a-z\d+.-]*):|(?![^/?#]*:))(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#([^#]*))?$/i
const SERVER = /^(?:[^@[\]]*@)?(\[[^\]]*\]|[a-z\d.-]+)(?::(\d*))?$/i
const PLAIN_HOST = /^(?:[a-z\d]+\.)*[a-z][a-z\d]*$/
const BRACKET = /[[\]]/
const MISPLACED_DOT_OR_DASH = /^[.-]|\.[.-]|-(?:\.|$)/
const LAST_LABEL_WITH_DIGIT = /\.\d[^.]*\.?$/
const MAX_PORT = 2 ** 31 - 1

export const hasBadEscape = (text: string): boolean => text.includes('%') && BAD_ESCAPE.test(text)

function isHost(host: string): boolean {
  if (host.startsWith('[')) return isIPv6(host.slice(1, -1))
  if (!LAST_LABEL_WITH_DIGIT.test(host)) return !MISPLACED_DOT_OR_DASH.test(host)
  return /^\d+(?:\.\d+){3}$/.test(host) && host.split('.').every((octet) => Number(octet) <= 255)
}

export function parseUri(text: string): Uri | undefined {
  const parts = ILLEGAL.test(text) || hasBadEscape(text) ? null : PARTS.exec(text)
  if (!parts) return undefined
  const [, scheme, authority, path, query, fragment] = parts
  // An opaque URI, such as `mailto:a@b`, has no path or query.
  if (scheme !== undefined && authority === undefined && !path.startsWith('/'))
    return path === '' && query === undefined ? undefined : { scheme, fragment }
  if (BRACKET.test(path) || (authority === '' && text.endsWith('//') && path === '' && !query && !fragment))
    return undefined
  if (authority && PLAIN_HOST.test(authority)) return { scheme, host: authority, path, query, fragment }
  const server = authority ? SERVER.exec(authority) : null
  const port = server?.[2] ? Number(server[2]) : undefined
  if (server && isHost(server[1]) && (port ?? 0) <= MAX_PORT)
    return { scheme, host: server[1], port, path, query, fragment }
  // An authority that is no server's, such as a name with an underscore, is legal but gives no host.
  return authority && BRACKET.test(authority) ? undefined : { scheme, path, query, fragment }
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
