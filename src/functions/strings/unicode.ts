import { BIGINT, INTEGER, VARBINARY, varchar, VARCHAR } from '../../types/index.js'
import {
  appendCodePoint,
  countCodePoints,
  decodeCodePoint,
  isContinuation,
  isValidCodePoint,
  type ByteBuffer,
} from '../../values/index.js'
import { hidden, scalar } from '../declare.js'
import { checkArgument, invalidArgument } from '../numeric.js'
import { building, counting, relabelling } from './kernels.js'

function chr(out: ByteBuffer, point: number): void {
  if (!isValidCodePoint(point)) throw invalidArgument(`Not a valid Unicode code point: ${point}`)
  appendCodePoint(out, point)
}

function postgresChr(out: ByteBuffer, point: number): void {
  checkArgument(point !== 0, 'null character not permitted')
  chr(out, point)
}

function codepoint(bytes: Uint8Array, start: number, end: number): number {
  checkArgument(countCodePoints(bytes, start, end) === 1, 'Input string must be a single character string')
  return decodeCodePoint(bytes, start, end)
}

const NOTHING = -1
const REPLACEMENT_CHARACTER = 0xfffd

/** By a sequence's length, the least code point that needs it. */
const LEAST_POINT = [Infinity, Infinity, 0x80, 0x800, 0x10000]

/** A lead byte with the continuations that it announces is one bad sequence, where JavaScript may see several. */
function repair(out: ByteBuffer, bytes: Uint8Array, start: number, end: number, replacement = REPLACEMENT_CHARACTER) {
  let copied = start
  for (let at = start, next; at < end; at = next) {
    next = at + 1
    if (bytes[at] < 0x80) continue
    const announced = Math.clz32(~(bytes[at] << 24))
    while (announced <= 6 && next < Math.min(end, at + announced) && isContinuation(bytes[next])) next++
    const point = decodeCodePoint(bytes, at, next)
    if (next - at === announced && announced <= 4 && point >= LEAST_POINT[announced] && isValidCodePoint(point))
      continue
    out.append(bytes, copied, at)
    if (replacement !== NOTHING) appendCodePoint(out, replacement)
    copied = next
  }
  out.append(bytes, copied, end)
}

function repairWithText(
  out: ByteBuffer,
  bytes: Uint8Array,
  start: number,
  end: number,
  text: Uint8Array,
  from: number,
  to: number,
) {
  checkArgument(countCodePoints(text, from, to) <= 1, 'Replacement character string must empty or a single character')
  repair(out, bytes, start, end, from === to ? NOTHING : decodeCodePoint(text, from, to))
}

function repairWithPoint(out: ByteBuffer, bytes: Uint8Array, start: number, end: number, point: number) {
  checkArgument(isValidCodePoint(point), 'Invalid replacement character')
  repair(out, bytes, start, end, point)
}

const NORMAL_FORMS = ['NFD', 'NFC', 'NFKD', 'NFKC']

function normalize(text: string, form = 'NFC'): string {
  if (!NORMAL_FORMS.includes(form))
    throw invalidArgument(`Normalization form must be one of [${NORMAL_FORMS.join(', ')}]`)
  return text.normalize(form)
}

export const UNICODE = [
  scalar('chr', 'The character that has a code point.', { args: [BIGINT], returns: varchar(1), emit: building(chr) }),
  hidden('postgres chr', { args: [BIGINT], returns: VARCHAR, emit: building(postgresChr) }),
  scalar('codepoint', 'The code point of a character.', {
    args: [varchar(1)],
    returns: INTEGER,
    emit: counting(codepoint),
  }),
  scalar('to_utf8', 'The bytes of a string.', { args: [VARCHAR], returns: VARBINARY, emit: relabelling }),
  scalar(
    'from_utf8',
    'Decodes bytes, with U+FFFD or another character in place of each sequence that is not UTF-8.',
    { args: [VARBINARY], returns: VARCHAR, emit: building(repair) },
    { args: [VARBINARY, VARCHAR], returns: VARCHAR, emit: building(repairWithText) },
    { args: [VARBINARY, BIGINT], returns: VARCHAR, emit: building(repairWithPoint) },
  ),
  scalar(
    'normalize',
    'The string in a normal form of Unicode.',
    ...[[VARCHAR], [VARCHAR, VARCHAR]].map((args) => ({ args, returns: VARCHAR, impl: normalize })),
  ),
]
