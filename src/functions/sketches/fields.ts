import { ByteBuffer } from '../../values/index.js'
import type { Word64 } from '../binary/word64.js'
import { invalidArgument } from '../numeric.js'
import { doubleAt, int16At, int32At, setDouble, setInt32 } from './little-endian.js'

/** The little-endian fields of a stored sketch, one after another. */

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length)

/** Any bytes can be cast to a sketch, so every read is checked. */
export class FieldReader {
  #at = 0

  constructor(
    private readonly stored: Uint8Array,
    private readonly typeName: string,
  ) {}

  expect(holds: boolean): void {
    if (!holds) throw invalidArgument(`Cannot deserialize ${this.typeName}`)
  }

  byte = (): number => this.stored[this.#take(1)]
  int16 = (): number => int16At(this.stored, this.#take(2))
  int32 = (): number => int32At(this.stored, this.#take(4))
  int64 = (): bigint => viewOf(this.stored).getBigInt64(this.#take(8), true)
  double = (): number => doubleAt(this.stored, this.#take(8))
  bytes = (length: number): Uint8Array => this.stored.subarray(this.#take(length), this.#at)

  list<Field>(count: number, read: () => Field): Field[] {
    this.expect(count >= 0)
    const fields: Field[] = []
    while (fields.length < count) fields.push(read())
    return fields
  }

  #take(length: number): number {
    this.expect(length >= 0 && this.#at + length <= this.stored.length)
    return (this.#at += length) - length
  }
}

export class FieldWriter {
  readonly #out = new ByteBuffer()

  byte = (value: number): void => this.#out.appendByte(value)
  int32 = (value: number): void => this.#put(4, setInt32, value)
  int64 = (value: bigint): void => this.#put(8, (bytes, at) => viewOf(bytes).setBigInt64(at, value, true), value)
  double = (value: number): void => this.#put(8, setDouble, value)
  bytes = (value: Uint8Array): void => this.#out.append(value, 0, value.length)

  word({ high, low }: Word64): void {
    this.int32(low)
    this.int32(high)
  }

  view(): Uint8Array {
    return this.#out.view()
  }

  #put<Field>(length: number, set: (bytes: Uint8Array, at: number, value: Field) => void, value: Field): void {
    this.#out.reserve(length)
    set(this.#out.bytes, this.#out.length, value)
    this.#out.length += length
  }
}
