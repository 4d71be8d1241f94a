import { childTypes, holdsText, isZoned, physicalOf, type Type } from '../types/index.js'
import { ByteBuffer, compareBytes, decodeText, encodeText } from './bytes.js'
import { readLimbs, writeLimbs } from './limbs.js'
import { withoutZone, type Exact, type SqlValue } from './value.js'

/**
 * Values as bytes that compare as the values sort, and are equal when the values are not distinct. No key is the start
 * of another, so keys of several columns can be put end to end. A `mask` of 0xff reverses the order; 0 keeps it.
 */

export const NULL_FIRST = 0
export const PRESENT = 1
export const NULL_LAST = 2
const END_OF_LIST = 0

const limbs = new Int32Array(4)
const unescaped = new ByteBuffer()
const float = new DataView(new ArrayBuffer(8))

/** A byte for the sign and the length, then the significant bytes. */
export function appendExactKey(out: ByteBuffer, mask: number, l0: number, l1: number, l2: number, l3: number): void {
  const sign = l3 >> 31
  limbs[0] = l0
  limbs[1] = l1
  limbs[2] = l2
  limbs[3] = l3
  const top = l3 !== sign ? 3 : l2 !== sign ? 2 : l1 !== sign ? 1 : 0
  const count = 4 * top + 4 - (Math.clz32(limbs[top] ^ sign) >> 3)
  out.reserve(count + 1)
  const { bytes } = out
  let at = out.length
  bytes[at++] = (0x80 + count) ^ sign ^ mask
  for (let i = count - 1; i >= 0; i--) bytes[at++] = (limbs[i >> 2] >> (8 * (i & 3))) ^ mask
  out.length = at
}

/** NaN is the greatest. Adding 0 to the value first makes the two zeros one. */
export function appendFloatKey(out: ByteBuffer, mask: number, value: number): void {
  if (value === value) float.setFloat64(0, value)
  else float.setBigUint64(0, 0x7ff8n << 48n)
  const negative = float.getInt8(0) < 0 ? 0xff : 0
  out.appendByte(float.getUint8(0) ^ (negative | 0x80) ^ mask)
  for (let i = 1; i < 8; i++) out.appendByte(float.getUint8(i) ^ negative ^ mask)
}

/** A zero byte is followed by 0xff, and the end is two zeros. */
export function appendBytesKey(out: ByteBuffer, mask: number, source: Uint8Array, start: number, end: number): void {
  out.reserve(2 * (end - start) + 2)
  const { bytes } = out
  let at = out.length
  for (let i = start; i < end; i++) {
    bytes[at++] = source[i] ^ mask
    if (source[i] === 0) bytes[at++] = 0xff ^ mask
  }
  bytes[at++] = mask
  bytes[at++] = mask
  out.length = at
}

/** Any value that is not NULL. NULLs within it sort last. */
export function appendKey(out: ByteBuffer, mask: number, type: Type, value: SqlValue): void {
  append(out, mask, type, value, false)
}

/** As a key, but keeping what comparisons ignore: time zones, the sign of zero and the order of a map. */
export function appendValue(out: ByteBuffer, type: Type, value: SqlValue): void {
  append(out, 0, type, value, true)
}

function append(out: ByteBuffer, mask: number, type: Type, value: SqlValue, keepsAll: boolean): void {
  switch (physicalOf(type)) {
    case 'exact':
      if (isZoned(type) && !keepsAll) value = withoutZone(value as Exact)
      writeLimbs(typeof value === 'boolean' ? Number(value) : (value as Exact), limbs, 0, 4)
      return appendExactKey(out, mask, limbs[0], limbs[1], limbs[2], limbs[3])
    case 'float':
      return appendFloatKey(out, mask, (value as number) + (keepsAll ? -0 : 0))
    case 'bytes': {
      const bytes = typeof value === 'string' ? encodeText(value) : (value as Uint8Array)
      return appendBytesKey(out, mask, bytes, 0, bytes.length)
    }
  }
  let items = value as SqlValue[]
  if (type.kind === 'map')
    items = (keepsAll ? (value as SqlValue[][]) : inKeyOrder(type.key, value as SqlValue[][])).flat()
  const types = childTypes(type)
  items.forEach((item, i) => {
    out.appendByte((item === null ? NULL_LAST : PRESENT) ^ mask)
    if (item !== null) append(out, mask, types[i % types.length], item, keepsAll)
  })
  out.appendByte(END_OF_LIST ^ mask)
}

function inKeyOrder(keyType: Type, entries: readonly SqlValue[][]): SqlValue[][] {
  const keyed = entries.map((entry) => {
    const key = new ByteBuffer()
    appendKey(key, 0, keyType, entry[0])
    return { key, entry }
  })
  keyed.sort(({ key: a }, { key: b }) => compareBytes(a.bytes, 0, a.length, b.bytes, 0, b.length))
  return keyed.map(({ entry }) => entry)
}

/** Reads what `appendValue` wrote, one value after another. */
export class ValueReader {
  constructor(
    readonly bytes: Uint8Array,
    public at: number,
  ) {}

  read(type: Type): SqlValue {
    switch (physicalOf(type)) {
      case 'exact':
        return type.kind === 'boolean' ? this.#exact() !== 0 : this.#exact()
      case 'float':
        return this.#float()
      case 'bytes':
        return this.#string(type)
    }
    const types = childTypes(type)
    const items: SqlValue[] = []
    for (let marker; (marker = this.bytes[this.at++]) !== END_OF_LIST;) {
      items.push(marker === PRESENT ? this.read(types[items.length % types.length]) : null)
    }
    if (type.kind !== 'map') return items
    return Array.from({ length: items.length / 2 }, (_, i) => items.slice(2 * i, 2 * i + 2))
  }

  #exact(): Exact {
    const { bytes } = this
    const sign = bytes[this.at] < 0x80 ? -1 : 0
    const count = ((bytes[this.at++] ^ sign) & 0xff) - 0x80
    limbs[0] = limbs[1] = limbs[2] = limbs[3] = sign
    for (let i = count - 1; i >= 0; i--) limbs[i >> 2] ^= ((bytes[this.at++] ^ sign) & 0xff) << (8 * (i & 3))
    return readLimbs(limbs, 0, 4)
  }

  #float(): number {
    const negative = this.bytes[this.at] < 0x80 ? 0xff : 0
    for (let i = 0; i < 8; i++) float.setUint8(i, this.bytes[this.at++] ^ (i === 0 ? negative | 0x80 : negative))
    return float.getFloat64(0)
  }

  #string(type: Type): string | Uint8Array {
    const { bytes } = this
    unescaped.length = 0
    for (; bytes[this.at] !== 0 || bytes[this.at + 1] !== 0; this.at += bytes[this.at] === 0 ? 2 : 1) {
      unescaped.appendByte(bytes[this.at])
    }
    this.at += 2
    return holdsText(type) ? decodeText(unescaped.bytes, 0, unescaped.length) : unescaped.view().slice()
  }
}

export const readValue = (type: Type, bytes: Uint8Array, at: number): SqlValue => new ValueReader(bytes, at).read(type)
