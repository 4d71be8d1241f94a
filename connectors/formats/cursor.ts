import { damaged } from './fault.js'

export const viewOf = (array: ArrayBufferView) => new DataView(array.buffer, array.byteOffset, array.byteLength)

/** Never a `Buffer`: loops that see both kinds run slower. */
export const bytesOf = (array: ArrayBufferView) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)

/** A place in untrusted bytes. A decoder claims a whole run with `take`, and then loops over it without checks. */
export class Cursor {
  readonly view: DataView
  at = 0

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes)
  }

  get remaining(): number {
    return this.bytes.length - this.at
  }

  /** Bounds a count that the file states by the data that is there, before anything is allocated for it. */
  require(length: number): void {
    if (!(length >= 0 && length <= this.bytes.length - this.at)) throw damaged('the data ends too soon')
  }

  /** Moves past `length` bytes and returns where they start. */
  take(length: number): number {
    this.require(length)
    const start = this.at
    this.at = start + length
    return start
  }

  slice(length: number): Uint8Array {
    return this.bytes.subarray(this.take(length), this.at)
  }

  byte(): number {
    return this.bytes[this.take(1)]
  }

  int32(): number {
    return this.view.getInt32(this.take(4), true)
  }

  /** An unsigned LEB128 number below 2^31. */
  varint(): number {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.byte()
      if (shift === 28 && byte > 7) throw damaged('a length is too large')
      value |= (byte & 0x7f) << shift
      if (byte < 0x80) return value
    }
  }
}
