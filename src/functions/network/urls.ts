import { BIGINT, varchar, VARCHAR } from '../../types/index.js'
import { encodeText, type ByteBuffer } from '../../values/index.js'
import { writesBytes } from '../binary/in-place.js'
import { lengthOf } from '../casts/text.js'
import { hidden, scalar, type ScalarOverload } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { ANY_VARCHAR, derived } from '../overloads.js'
import { hasBadEscape, parseUri, unescapeUri, type Uri } from './uri.js'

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

/** A part that a URL lacks is empty, and any part of text that is no URL is NULL. */
function part(name: string, pick: (uri: Uri) => string | undefined) {
  return scalar(`url_extract_${name}`, `The ${name} of a URL.`, {
    args: [ANY_VARCHAR],
    returns: ANY_VARCHAR,
    nullable: true,
    impl: (url: string) => {
      const uri = parseUri(url)
      return uri ? unescapeUri(pick(uri) ?? '') : null
    },
  })
}

function parameterIn(query: string, name: string): string | undefined {
  if (name.includes('=')) return undefined
  const pair = query.split('&').find((pair) => pair.startsWith(name) && (pair[name.length] ?? '=') === '=')
  return pair?.slice(name.length + 1)
}

const parameter = (find: (query: string, name: string) => string | undefined): ScalarOverload => ({
  args: [ANY_VARCHAR, VARCHAR],
  returns: ANY_VARCHAR,
  nullable: true,
  impl: (url: string, name: string) => {
    const query = parseUri(url)?.query
    return query === undefined ? null : (find(query, name) ?? null)
  },
})

export const URLS = [
  part('protocol', (uri) => uri.scheme),
  part('host', (uri) => uri.host),
  part('path', (uri) => uri.path),
  part('query', (uri) => uri.query),
  part('fragment', (uri) => uri.fragment),
  scalar('url_extract_port', 'The port of a URL.', {
    args: [VARCHAR],
    returns: BIGINT,
    nullable: true,
    bits: 31,
    impl: (url: string) => parseUri(url)?.port ?? null,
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
