const encoder = new TextEncoder()

/** Below this many bytes a loop beats a call into the runtime. */
const SHORT = 48

export const encodeText = (text: string): Uint8Array => encoder.encode(text)

const LONGEST_REMEMBERED = 32
const SLOTS = 4096

/** ASCII only, so that a string's units are its bytes. */
const recent = Array<string>(SLOTS).fill('')

/** Tags and keys repeat, and recognizing a short text takes a fraction of the time that decoding it does. */
export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  const length = end - start
  if (length > LONGEST_REMEMBERED) return decodeAfresh(bytes, start, end)
  let hash = 0
  let allBits = 0
  for (let i = start; i < end; i++) {
    hash = (Math.imul(hash, 31) + bytes[i]) | 0
    allBits |= bytes[i]
  }
  if (allBits >= 0x80) return decodeAfresh(bytes, start, end)
  const slot = hash & (SLOTS - 1)
  const known = recent[slot]
  let isSame = known.length === length
  for (let i = 0; isSame && i < length; i++) isSame = known.charCodeAt(i) === bytes[start + i]
  return isSame ? known : (recent[slot] = decodeAfresh(bytes, start, end))
}

/** Making a `Buffer` costs more than decoding a line does, and one column's strings come from one array. */
let last = { bytes: new Uint8Array(0) as Uint8Array, buffer: Buffer.alloc(0) as Buffer }

function decodeAfresh(bytes: Uint8Array, start: number, end: number): string {
  if (last.bytes !== bytes) last = { bytes, buffer: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length) }
  return last.buffer.toString('utf8', start, end)
}

export function copyBytes(from: Uint8Array, start: number, end: number, to: Uint8Array, at: number): void {
  if (end - start > SHORT) to.set(from.subarray(start, end), at)
  else for (let i = start; i < end; i++) to[at++] = from[i]
}

/** Orders by unsigned bytes, which for UTF-8 is by code point. */
export function compareBytes(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number) {
  const shared = Math.min(aEnd - aStart, bEnd - bStart)
  for (let i = 0; i < shared; i++) {
    const difference = a[aStart + i] - b[bStart + i]
    if (difference !== 0) return difference
  }
  return aEnd - aStart - (bEnd - bStart)
}

export function equalBytes(a: Uint8Array, aStart: number, aEnd: number, b: Uint8Array, bStart: number, bEnd: number) {
  const length = aEnd - aStart
  if (length !== bEnd - bStart) return false
  for (let i = 0; i < length; i++) if (a[aStart + i] !== b[bStart + i]) return false
  return true
}

/** Bytes that grow at the end. `bytes` is replaced when it grows, so read it after appending. */
export class ByteBuffer {
  bytes: Uint8Array
  length = 0

  constructor(
    capacity = 64,
    private readonly allocate: (length: number) => Uint8Array = (length) => new Uint8Array(length),
  ) {
    this.bytes = new Uint8Array(capacity)
  }

  /** Makes room for `count` more bytes. */
  reserve(count: number): void {
    if (this.length + count > this.bytes.length) this.#grow(count)
  }

  #grow(count: number): void {
    const larger = this.allocate(Math.max(this.length + count, 2 * this.bytes.length))
    larger.set(this.bytes.subarray(0, this.length))
    this.bytes = larger
  }

  appendByte(byte: number): void {
    this.reserve(1)
    this.bytes[this.length++] = byte
  }

  append(from: Uint8Array, start: number, end: number): void {
    this.reserve(end - start)
    copyBytes(from, start, end, this.bytes, this.length)
    this.length += end - start
  }

  appendText(text: string): void {
    this.reserve(3 * text.length)
    const { bytes, length } = this
    let ascii = 0
    if (text.length <= SHORT) {
      for (let unit; ascii < text.length && (unit = text.charCodeAt(ascii)) < 0x80; ascii++)
        bytes[length + ascii] = unit
    }
    this.length += ascii === text.length ? ascii : encoder.encodeInto(text, bytes.subarray(length)).written
  }

  view(): Uint8Array {
    return this.bytes.subarray(0, this.length)
  }
}
