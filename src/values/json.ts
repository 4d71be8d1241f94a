import { ByteBuffer, compareBytes, decodeText, encodeText } from './bytes.js'
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  JsonReader,
  OPEN_ARRAY,
  OPEN_OBJECT,
  rethrowUnlessMalformed,
} from './json-reader.js'
import { formatDouble } from './number-text.js'

/** JSON as Presto writes it: no spaces, fractions as Java's doubles, and characters beyond the BMP as escapes. */

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff\ue000-\uffff]/
const ESCAPE = /\\(?:u[\da-f]{4}|.)/g
const SURROGATE_OR_ESCAPE = new RegExp(`[\\ud800-\\udfff]|${ESCAPE.source}`, 'g')

function upperCaseEscape(found: string): string {
  if (found.length === 2) return found
  return `\\u${(found.length === 1 ? found.charCodeAt(0).toString(16) : found.slice(2)).toUpperCase()}`
}

export const jsonString = (text: string): string =>
  NEEDS_ESCAPE.test(text) ? JSON.stringify(text).replace(SURROGATE_OR_ESCAPE, upperCaseEscape) : `"${text}"`

/** As Presto writes a string where it goes by way of a tree: characters beyond the BMP stay as they are. */
export const unicodeJsonString = (text: string): string => JSON.stringify(text).replace(ESCAPE, upperCaseEscape)

/** JSON has no NaN or infinity, so those are strings. */
export const jsonFloat = (value: number, format = formatDouble): string =>
  Number.isFinite(value) ? format(value) : `"${value}"`

const NEGATIVE_ZERO = encodeText('-0')

function copyString(reader: JsonReader, out: ByteBuffer): void {
  if (reader.isPlain) out.append(reader.bytes, reader.start - 1, reader.end + 1)
  else out.appendText(jsonString(reader.text()))
}

function copyScalar(reader: JsonReader, out: ByteBuffer): void {
  if (reader.skip() === 'string') copyString(reader, out)
  else if (!reader.isPlain) out.appendText(jsonFloat(reader.number()))
  else out.append(reader.bytes, reader.textEquals(NEGATIVE_ZERO) ? reader.start + 1 : reader.start, reader.end)
}

/** Where a member of an object has been written. */
interface Member {
  readonly start: number
  readonly keyEnd: number
  readonly end: number
  /** The key, if it has escapes. Other keys order by their bytes just as Java orders their text. */
  readonly key: string | undefined
}

const scratch = new ByteBuffer()

/** Rewrites the members that end `out` in the order of their keys. Of those that share a key, the last stays. */
function sortMembers(out: ByteBuffer, members: Member[]): void {
  const { bytes } = out
  const keyOf = (member: Member) => member.key ?? decodeText(bytes, member.start + 1, member.keyEnd)
  const compare = (a: Member, b: Member) => {
    if (a.key === undefined && b.key === undefined)
      return compareBytes(bytes, a.start, a.keyEnd, bytes, b.start, b.keyEnd)
    return keyOf(a) < keyOf(b) ? -1 : keyOf(a) > keyOf(b) ? 1 : 0
  }
  if (members.every((member, i) => i === 0 || compare(members[i - 1], member) < 0)) return
  out.length = members[0].start
  scratch.length = 0
  members.sort(compare).forEach((member, i) => {
    if (i + 1 < members.length && compare(member, members[i + 1]) === 0) return
    if (scratch.length > 0) scratch.appendByte(COMMA)
    scratch.append(bytes, member.start, member.end)
  })
  out.append(scratch.bytes, 0, scratch.length)
}

function copyObject(reader: JsonReader, out: ByteBuffer, sortsKeys: boolean): void {
  const members: Member[] = []
  out.appendByte(OPEN_OBJECT)
  for (let more = reader.enter(); more;) {
    const start = out.length
    reader.key()
    copyString(reader, out)
    const keyEnd = out.length - 1
    const key = reader.isPlain ? undefined : reader.text()
    out.appendByte(COLON)
    copyJson(reader, out, sortsKeys)
    if (sortsKeys) members.push({ start, keyEnd, end: out.length, key })
    if ((more = reader.nextMember())) out.appendByte(COMMA)
  }
  if (members.length > 1) sortMembers(out, members)
  out.appendByte(CLOSE_OBJECT)
}

/** Writes the reader's next value. With sorted keys, equal values have equal bytes. */
export function copyJson(reader: JsonReader, out: ByteBuffer, sortsKeys: boolean): void {
  const kind = reader.peek()
  if (kind === 'object') return copyObject(reader, out, sortsKeys)
  if (kind !== 'array') return copyScalar(reader, out)
  out.appendByte(OPEN_ARRAY)
  for (let more = reader.enter(); more;) {
    copyJson(reader, out, sortsKeys)
    if ((more = reader.nextElement())) out.appendByte(COMMA)
  }
  out.appendByte(CLOSE_ARRAY)
}

/** What `json_parse` and a JSON literal give; undefined for text that is not JSON. */
export function canonicalJson(text: string): string | undefined {
  const [reader, out] = [new JsonReader().reset(encodeText(text)), new ByteBuffer()]
  try {
    copyJson(reader, out, true)
  } catch (error) {
    rethrowUnlessMalformed(error)
    return undefined
  }
  return reader.atEnd() ? decodeText(out.bytes, 0, out.length) : undefined
}
