const encoder = new TextEncoder()

/** Below this many bytes a loop beats a call into the runtime. */
const SHORT = 48

export const encodeText = (text: string): Uint8Array => encoder.encode(text)

export function decodeText(bytes: Uint8Array, start: number, end: number): string {
  return Buffer.from(bytes.buffer, bytes.byteOffset + start, end - start).toString()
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
