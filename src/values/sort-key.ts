import { childTypes, physicalOf, type Type } from '../types/index.js'
import { ByteBuffer, compareBytes, decodeText, encodeText } from './bytes.js'
import { readLimbs, writeLimbs } from './limbs.js'
import type { Exact, SqlValue } from './value.js'

/**
 * Values as bytes that compare as the values sort, and are equal when the values are not distinct. No key is the start
 * of another, so keys of several columns can be put end to end. A `mask` of 0xff reverses the order; 0 keeps it.
 */

export const NULL_FIRST = 0
export const PRESENT = 1
export const NULL_LAST = 2
const END_OF_LIST = 0

const limbs = new Int32Array(4)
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

/** Zeros of both signs are one value, and NaN is the greatest. */
export function appendFloatKey(out: ByteBuffer, mask: number, value: number): void {
  if (value === value) float.setFloat64(0, value + 0)
  else float.setBigUint64(0, 0x7ff8n << 48n)
  const negative = value < 0 ? 0xff : 0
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
  switch (physicalOf(type)) {
    case 'exact':
      writeLimbs(typeof value === 'boolean' ? Number(value) : (value as Exact), limbs, 0, 4)
      return appendExactKey(out, mask, limbs[0], limbs[1], limbs[2], limbs[3])
    case 'float':
      return appendFloatKey(out, mask, value as number)
    case 'bytes': {
      const bytes = typeof value === 'string' ? encodeText(value) : (value as Uint8Array)
      return appendBytesKey(out, mask, bytes, 0, bytes.length)
    }
  }
  const items = type.kind === 'map' ? inKeyOrder(type.key, value as SqlValue[][]).flat() : (value as SqlValue[])
  const types = childTypes(type)
  items.forEach((item, i) => {
    out.appendByte((item === null ? NULL_LAST : PRESENT) ^ mask)
    if (item !== null) appendKey(out, mask, types[i % types.length], item)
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

/** The inverse of `appendKey` with no mask. */
export function readKey(rootType: Type, bytes: Uint8Array, start: number): SqlValue {
  let at = start
  const readExact = (): Exact => {
    const sign = bytes[at] < 0x80 ? -1 : 0
    const count = ((bytes[at++] ^ sign) & 0xff) - 0x80
    limbs.fill(sign)
    for (let i = count - 1; i >= 0; i--) limbs[i >> 2] ^= ((bytes[at++] ^ sign) & 0xff) << (8 * (i & 3))
    return readLimbs(limbs, 0, 4)
  }
  const readFloat = (): number => {
    const negative = bytes[at] < 0x80 ? 0xff : 0
    for (let i = 0; i < 8; i++) float.setUint8(i, bytes[at++] ^ (i === 0 ? negative | 0x80 : negative))
    return float.getFloat64(0)
  }
  const readBytes = (): Uint8Array => {
    const out = new ByteBuffer()
    for (; bytes[at] !== 0 || bytes[at + 1] !== 0; at += bytes[at] === 0 ? 2 : 1) out.appendByte(bytes[at])
    at += 2
    return out.view()
  }
  const read = (type: Type): SqlValue => {
    switch (physicalOf(type)) {
      case 'exact':
        return type.kind === 'boolean' ? readExact() !== 0 : readExact()
      case 'float':
        return readFloat()
      case 'bytes': {
        const value = readBytes()
        return type.kind === 'varbinary' ? value : decodeText(value, 0, value.length)
      }
    }
    const types = childTypes(type)
    const items: SqlValue[] = []
    for (let marker; (marker = bytes[at++]) !== END_OF_LIST;) {
      items.push(marker === PRESENT ? read(types[items.length % types.length]) : null)
    }
    return type.kind === 'map'
      ? Array.from({ length: items.length / 2 }, (_, i) => items.slice(2 * i, 2 * i + 2))
      : items
  }
  return read(rootType)
}
