import { VARBINARY, type Type } from '../../../../src/types/index.js'
import {
  codesFor,
  HEAP,
  vectorOf,
  type Allocator,
  type BytesVector,
  type Vector,
} from '../../../../src/vector/index.js'
import { Cursor } from '../../cursor.js'
import { StringBuffer } from '../../string-buffer.js'
import { pack, spread, withRoom } from '../../words.js'
import type { Hybrid } from '../hybrid.js'
import type { Primitive } from '../primitive.js'
import type { ValueDecoder } from './decoder.js'

const NO_DICTIONARY = vectorOf(VARBINARY, []) as BytesVector

const strings = new StringBuffer()
let pendingCodes = new Int32Array(0)

/** Keeps dictionary codes as they are, unless the batch turns out to hold plain strings too. */
export class StringDecoder implements ValueDecoder {
  private dictionary = NO_DICTIONARY
  /** How many `pendingCodes` there are. They follow the `strings`. */
  private pending = 0

  constructor(
    private readonly primitive: Primitive,
    private readonly type: Type,
  ) {}

  readDictionary(from: Cursor, count: number): void {
    this.begin()
    this.appendPlain(from, count)
    this.dictionary = this.finishFlat(count, undefined, HEAP)
  }

  begin(): void {
    strings.clear()
    this.pending = 0
  }

  appendPlain(from: Cursor, count: number): void {
    this.spellOutCodes()
    const { size } = this.primitive
    from.require(count * (size || 4))
    strings.reserve(count, from.remaining)
    if (size > 0) for (let i = 0; i < count; i++) strings.append(from, from.take(size), size)
    else {
      for (let i = 0; i < count; i++) {
        const length = from.int32()
        strings.append(from, from.take(length), length)
      }
    }
  }

  appendCoded(codes: Hybrid, count: number): void {
    pendingCodes = withRoom(pendingCodes, this.pending, count)
    codes.read(pendingCodes, this.pending, count)
    this.pending += count
  }

  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector {
    const { dictionary, pending } = this
    if (pending === 0 || strings.length > 0) return this.finishFlat(length, nulls, memory)
    pendingCodes = withRoom(pendingCodes, pending, length - pending)
    if (nulls) spread(pendingCodes, 1, pending, nulls)
    const codes = pack(pendingCodes, length, codesFor(dictionary.length), memory)
    return { kind: 'dictionary', length, nulls, codes, dictionary }
  }

  private finishFlat(length: number, nulls: Uint8Array | undefined, memory: Allocator): BytesVector {
    this.spellOutCodes()
    strings.fit(this.type)
    return strings.toVector(length, nulls, memory)
  }

  private spellOutCodes(): void {
    if (this.pending === 0) return
    const codes = pendingCodes.subarray(0, this.pending)
    const { offsets, bytes } = this.dictionary
    const sizeOf = (code: number) => offsets[code + 1] - offsets[code]
    let total = 0
    for (let i = 0; i < codes.length; i++) total += sizeOf(codes[i])
    strings.reserve(codes.length, total)
    const entries = new Cursor(bytes)
    for (let i = 0; i < codes.length; i++) strings.append(entries, offsets[codes[i]], sizeOf(codes[i]))
    this.pending = 0
  }
}
