import { VARBINARY, VARCHAR } from '../../types/index.js'
import { encodeText } from '../../values/index.js'
import { scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { writesBytes, type BytesWriter } from './in-place.js'

/** The encodings of RFC 4648. Node's own pass over bad input, which has to fail, and would make a string of each row. */

interface Encoding {
  readonly name: string
  readonly alphabet: string
  /** Other digits that are read alike. */
  readonly alternative?: string
  /** Text is padded to a multiple of this. */
  readonly group: number
  /** Whether so much padding may follow so many digits. */
  allowsPadding(padding: number, digits: number): boolean
}

const PAD = 0x3d
const NOT_A_DIGIT = -1
const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'

const base64 = (name: string, lastDigits: string): Encoding => ({
  name,
  alphabet: `${LETTERS}${LETTERS.toLowerCase()}0123456789${lastDigits}`,
  group: 4,
  allowsPadding: (padding, digits) => padding === (-digits & 3),
})

const ENCODINGS: readonly Encoding[] = [
  { name: 'hex', alphabet: '0123456789ABCDEF', alternative: '0123456789abcdef', group: 2, allowsPadding: () => false },
  { name: 'base32', alphabet: `${LETTERS}234567`, group: 8, allowsPadding: () => true },
  base64('base64', '+/'),
  base64('base64url', '-_'),
]

function encoder({ alphabet, group }: Encoding): BytesWriter {
  const digits = encodeText(alphabet)
  const [width, mask] = [Math.log2(digits.length) | 0, digits.length - 1]
  return function encode(out, bytes, start, end) {
    out.reserve(2 * (end - start) + group)
    const text = out.bytes
    let length = 0
    let pending = 0
    let bits = 0
    let at = start
    // In Base64 three bytes make four whole digits, and in hex one makes two, which spares counting bits.
    for (; width === 6 && at + 3 <= end; at += 3, length += 4) {
      const word = (bytes[at] << 16) | (bytes[at + 1] << 8) | bytes[at + 2]
      text[length] = digits[word >> 18]
      text[length + 1] = digits[(word >> 12) & 63]
      text[length + 2] = digits[(word >> 6) & 63]
      text[length + 3] = digits[word & 63]
    }
    for (; width === 4 && at < end; at++, length += 2) {
      text[length] = digits[bytes[at] >> 4]
      text[length + 1] = digits[bytes[at] & 15]
    }
    for (; at < end; at++) {
      pending = (pending << 8) | bytes[at]
      for (bits += 8; bits >= width; bits -= width) text[length++] = digits[(pending >> (bits - width)) & mask]
    }
    if (bits > 0) text[length++] = digits[(pending << (width - bits)) & mask]
    while (length % group !== 0) text[length++] = PAD
    out.length = length
  }
}

function decoder({ name, alphabet, alternative = '', allowsPadding }: Encoding): BytesWriter {
  const values = new Int8Array(256).fill(NOT_A_DIGIT)
  for (const digits of [alphabet, alternative]) encodeText(digits).forEach((digit, value) => (values[digit] = value))
  const width = Math.log2(alphabet.length) | 0
  return function decode(out, text, start, paddedEnd) {
    let end = paddedEnd
    while (end > start && text[end - 1] === PAD) end--
    out.reserve(end - start)
    let pending = 0
    let bits = 0
    for (let at = start; at < end; at++) {
      const value = values[text[at]]
      if (value === NOT_A_DIGIT) throw invalidArgument(`Illegal ${name} character at position ${at - start + 1}`)
      pending = (pending << width) | value
      bits += width
      if (bits >= 8) out.bytes[out.length++] = pending >> (bits -= 8)
    }
    if (bits >= width || (end < paddedEnd && !allowsPadding(paddedEnd - end, end - start)))
      throw invalidArgument(`Invalid length of ${name} input: ${paddedEnd - start}`)
  }
}

export const TEXT_ENCODINGS = ENCODINGS.flatMap((encoding) => [
  scalar(`to_${encoding.name}`, `Bytes as ${encoding.name} text.`, {
    args: [VARBINARY],
    returns: VARCHAR,
    emit: writesBytes(() => encoder(encoding)),
  }),
  scalar(
    `from_${encoding.name}`,
    `The bytes that ${encoding.name} text spells.`,
    ...[VARCHAR, VARBINARY].map((text) => ({
      args: [text],
      returns: VARBINARY,
      emit: writesBytes(() => decoder(encoding)),
    })),
  ),
])
