import { BIGINT, varchar, VARCHAR } from '../../types/index.js'
import { decodeText, encodeText, type ByteBuffer } from '../../values/index.js'
import { readsBytes, writesBytes, type BytesReader, type BytesWriter } from '../binary/in-place.js'
import { lengthOf } from '../casts/text.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { ANY_VARCHAR, derived } from '../overloads.js'
import { hasBadEscape, serverOf, unescapeUri, UriParser, type Part } from './uri.js'

const [SPACE, PLUS, PERCENT] = encodeText(' +%')
const HEX_DIGITS = encodeText('0123456789ABCDEF')
const IS_SAFE = Array.from({ length: 256 }, (_, byte) => /[\w.*-]/.test(String.fromCharCode(byte)))

/** A code point is at most four bytes, of three characters each. */
const ENCODED = derived('varchar(y)', ([text]) => {
  const length = 12 * lengthOf(text)
  return varchar(length < 2 ** 31 - 1 ? length : undefined)
})

function encodeForm(out: ByteBuffer, bytes: Uint8Array, start: number, end: number): void {
  for (let at = start; at < end; at++) {
    const byte = bytes[at]
    if (IS_SAFE[byte] || byte === SPACE) {
      out.appendByte(byte === SPACE ? PLUS : byte)
      continue
    }
    out.appendByte(PERCENT)
    out.appendByte(HEX_DIGITS[byte >> 4])
    out.appendByte(HEX_DIGITS[byte & 15])
  }
}

function decodeForm(text: string): string {
  if (hasBadEscape(text)) throw invalidArgument(`Illegal escape (%) pattern in '${text}'`)
  return unescapeUri(text.replaceAll('+', ' '))
}

const uri = new UriParser()

const serverIn = (bytes: Uint8Array) => serverOf(decodeText(bytes, uri.authority.start, uri.authority.end))

/** A part that a URL lacks is empty, and any part of text that is no URL is NULL. */
function extraction(name: string, write: (out: ByteBuffer, bytes: Uint8Array) => void) {
  const extract: BytesWriter = (out, bytes, start, end) => uri.parse(bytes, start, end) && (write(out, bytes), true)
  return scalar(`url_extract_${name}`, `The ${name} of a URL.`, {
    args: [ANY_VARCHAR],
    returns: ANY_VARCHAR,
    emit: writesBytes(() => extract, { nullable: true }),
  })
}

const unescaped = (part: Part) => (out: ByteBuffer, bytes: Uint8Array) => {
  const { start, end } = uri[part]
  let at = start
  while (at < end && bytes[at] !== PERCENT) at++
  if (at === end) out.append(bytes, start, end)
  else out.appendText(unescapeUri(decodeText(bytes, start, end)))
}

function parameterIn(query: string, name: string): string | undefined {
  if (name.includes('=')) return undefined
  for (let start = 0, end; start <= query.length; start = end + 1) {
    end = query.indexOf('&', start)
    if (end < 0) end = query.length
    const nameEnd = start + name.length
    const isNamed = nameEnd <= end && query.startsWith(name, start) && (nameEnd === end || query[nameEnd] === '=')
    if (isNamed) return query.slice(nameEnd + 1, end)
  }
  return undefined
}

function parameter(find: (query: string, name: string) => string | undefined): ScalarOverload {
  const read: BytesReader<string> = (bytes, start, end, name) => {
    if (!uri.parse(bytes, start, end) || !uri.hasQuery) return null
    return find(decodeText(bytes, uri.query.start, uri.query.end), name) ?? null
  }
  return { args: [ANY_VARCHAR, VARCHAR], returns: ANY_VARCHAR, emit: readsBytes(() => read, { nullable: true }) }
}

const portOf: BytesReader = (bytes, start, end) =>
  uri.parse(bytes, start, end) ? (serverIn(bytes)?.port ?? null) : null

export const URLS = [
  extraction('protocol', unescaped('scheme')),
  extraction('host', (out, bytes) => out.appendText(unescapeUri(serverIn(bytes)?.host ?? ''))),
  extraction('path', unescaped('path')),
  extraction('query', unescaped('query')),
  extraction('fragment', unescaped('fragment')),
  scalar('url_extract_port', 'The port of a URL.', {
    args: [VARCHAR],
    returns: BIGINT,
    emit: readsBytes(() => portOf, { nullable: true, bits: 31 }),
  }),
  scalar(
    'url_extract_parameter',
    "The value of the first parameter of this name in a URL's query.",
    parameter((query, name) => {
      const value = parameterIn(query, name)
      return value && decodeForm(value)
    }),
  ),
  // Undoes the escapes before it splits the query, and leaves a `+` as it is.
  hidden(
    'presto url_extract_parameter',
    parameter((query, name) => parameterIn(unescapeUri(query), name)),
  ),
  scalar('url_encode', "Escapes text for a URL's query.", {
    args: [ANY_VARCHAR],
    returns: ENCODED,
    emit: writesBytes(() => encodeForm),
  }),
  scalar('url_decode', 'Undoes url_encode.', { args: [ANY_VARCHAR], returns: ANY_VARCHAR, impl: decodeForm }),
]
