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

/** The bytes by which spelling out a batch's codes may exceed a copy of its dictionary. */
const MAX_GROWTH = 2 ** 21

const strings = new StringBuffer()
let pendingCodes = new Int32Array(0)

/**
 * Keeps dictionary codes as they are. If the batch turns out to hold plain strings too, the codes are spelt out, or,
 * where that would be large, the batch gets a dictionary of its own that has both the entries and the plain strings.
 */
export class StringDecoder implements ValueDecoder {
  private dictionary = NO_DICTIONARY
  /** How many `pendingCodes` there are. They follow the `strings`, unless those are the batch's own dictionary. */
  private pending = 0
  private spelledBytes = 0
  /** Once the `strings` are the batch's own dictionary: where the chunk's entries start among them. */
  private firstEntry: number | undefined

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
    this.spelledBytes = 0
    this.firstEntry = undefined
  }

  appendPlain(from: Cursor, count: number): void {
    this.joinCodesToStrings()
    if (this.firstEntry !== undefined) this.appendRun(strings.length, count)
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
    const { firstEntry, pending } = this
    if (firstEntry) for (let i = 0; i < count; i++) pendingCodes[pending + i] += firstEntry
    this.pending += count
  }

  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector {
    if (strings.length > 0) this.joinCodesToStrings()
    const { pending, firstEntry } = this
    if (pending === 0) return this.finishFlat(length, nulls, memory)
    const dictionary = firstEntry === undefined ? this.dictionary : this.finishFlat(strings.length, undefined, memory)
    pendingCodes = withRoom(pendingCodes, pending, length - pending)
    if (nulls) spread(pendingCodes, 1, pending, nulls)
    const codes = pack(pendingCodes, length, codesFor(dictionary.length), memory)
    return { kind: 'dictionary', length, nulls, codes, dictionary }
  }

  private finishFlat(length: number, nulls: Uint8Array | undefined, memory: Allocator): BytesVector {
    strings.fit(this.type)
    return strings.toVector(length, nulls, memory)
  }

  private joinCodesToStrings(): void {
    if (this.pending === 0 || this.firstEntry !== undefined) return
    const codes = pendingCodes.subarray(0, this.pending)
    const { offsets, length } = this.dictionary
    let size = 0
    for (let i = 0; i < codes.length; i++) size += offsets[codes[i] + 1] - offsets[codes[i]]
    this.spelledBytes += size
    this.pending = 0
    if (this.spelledBytes <= offsets[length] + MAX_GROWTH) this.spellOut(codes, size)
    else this.beginOwnDictionary(codes)
  }

  private beginOwnDictionary(codes: Int32Array): void {
    const { offsets, length } = this.dictionary
    const firstEntry = (this.firstEntry = strings.length)
    const shifted = codes.map((code) => firstEntry + code)
    this.spellOut(
      Int32Array.from({ length }, (_, code) => code),
      offsets[length],
    )
    this.appendRun(0, firstEntry)
    pendingCodes = withRoom(pendingCodes, this.pending, shifted.length)
    pendingCodes.set(shifted, this.pending)
    this.pending += shifted.length
  }

  /** Appends the codes from `first` upwards. */
  private appendRun(first: number, count: number): void {
    pendingCodes = withRoom(pendingCodes, this.pending, count)
    for (let i = 0; i < count; i++) pendingCodes[this.pending++] = first + i
  }

  private spellOut(codes: Int32Array, size: number): void {
    const { offsets, bytes } = this.dictionary
    strings.reserve(codes.length, size)
    const entries = new Cursor(bytes)
    for (let i = 0; i < codes.length; i++) {
      strings.append(entries, offsets[codes[i]], offsets[codes[i] + 1] - offsets[codes[i]])
    }
  }
}
