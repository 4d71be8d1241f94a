import { isUtf8 } from 'node:buffer'
import type { Type } from '../../src/types/index.js'
import { countCodePoints, decodeText, encodeText, type ByteBuffer } from '../../src/values/index.js'
import type { BytesVector } from '../../src/vector/index.js'
import { code, type Format } from './format.js'

export const QUOTE = code('"')
const SPACE = code(' ')

const ESCAPED = 1
const NOT_ASCII = 2

/** What stands for certain ASCII characters between quotes. */
export class Escapes {
  /** `ESCAPED`, `NOT_ASCII` or 0 for each byte. */
  readonly classes = new Uint8Array(256).fill(NOT_ASCII, 0x80)
  private readonly replacements: Uint8Array[] = []

  constructor(replace: (character: string) => string) {
    for (let byte = 0; byte < 0x80; byte++) {
      const character = String.fromCharCode(byte)
      this.replacements[byte] = encodeText(replace(character))
      if (replace(character) !== character) this.classes[byte] = ESCAPED
    }
  }

  /** Escapes what has been written since `start`, and puts it in quotes if asked to. */
  rewrite(out: ByteBuffer, start: number, quoted: boolean): void {
    const raw = out.bytes.slice(start, out.length)
    out.length = start
    if (quoted) out.appendByte(QUOTE)
    for (const byte of raw) {
      if (this.classes[byte] === ESCAPED) out.append(this.replacements[byte], 0, this.replacements[byte].length)
      else out.appendByte(byte)
    }
    if (quoted) out.appendByte(QUOTE)
  }
}

const NO_ESCAPES = new Escapes((character) => character)

/** A file may hold any bytes in a text column, and one bad sequence makes many clients give up on the whole result. */
function repairUtf8(out: ByteBuffer, start: number): void {
  if (isUtf8(out.bytes.subarray(start, out.length))) return
  const repaired = decodeText(out.bytes, start, out.length)
  out.length = start
  out.appendText(repaired)
}

function pad(out: ByteBuffer, start: number, length: number): void {
  for (let count = countCodePoints(out.bytes, start, out.length); count < length; count++) out.appendByte(SPACE)
}

/** A varchar, or a char with its padding, as valid UTF-8. Plain ASCII takes one pass. */
export function stringFormat(type: Type, escapes = NO_ESCAPES): Format {
  const paddedLength = type.kind === 'char' ? type.length : 0
  const { classes } = escapes
  return (vector) => {
    const { bytes, offsets } = vector as BytesVector
    return (out, row) => {
      const end = offsets[row + 1]
      out.reserve(end - offsets[row])
      const { bytes: target, length: start } = out
      let at = start
      let seen = 0
      for (let i = offsets[row]; i < end; i++) {
        const byte = bytes[i]
        target[at++] = byte
        seen |= classes[byte]
      }
      out.length = at
      if (seen & NOT_ASCII) repairUtf8(out, start)
      if (paddedLength > 0) pad(out, start, paddedLength)
      if (seen & ESCAPED) escapes.rewrite(out, start, false)
    }
  }
}

export function varbinaryFormat(encoding: 'base64' | 'hex', prefix = ''): Format {
  return (vector) => {
    const { bytes, offsets } = vector as BytesVector
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length)
    return (out, row) => out.appendText(prefix + buffer.toString(encoding, offsets[row], offsets[row + 1]))
  }
}

/** A format for a type that is held as bytes, from how to spell one value. */
export function spelledFormat(spell: (bytes: Uint8Array) => string): Format {
  return (vector) => {
    const { bytes, offsets } = vector as BytesVector
    return (out, row) => out.appendText(spell(bytes.subarray(offsets[row], offsets[row + 1])))
  }
}
