import { physicalOf, VARBINARY } from '../types/index.js'
import * as keys from '../values/index.js'
import { box, buildBytes } from './boxing.js'
import { unlessNull } from './branch.js'
import { and, js, not, or, ZERO, type Code } from './code.js'
import { asCompared, compare } from './compare.js'
import type { Emitter } from './emitter.js'
import { limbsOf } from './exact.js'
import { asFloat, notNull, type BytesValue, type Value } from './value.js'

/** Values as keys: sorted, hashed and told apart in ways that do not depend on the lane they came in. */

export interface Ordering {
  readonly value: Value
  readonly descending: boolean
  readonly nullsFirst: boolean
}

/** Bytes that compare as ORDER BY would compare the values. */
export function sortKey(g: Emitter, orderings: readonly Ordering[]): BytesValue {
  return buildBytes(g, VARBINARY, (out) => {
    for (const { value, descending, nullsFirst } of orderings) {
      const nullMarker = nullsFirst ? keys.NULL_FIRST : keys.NULL_LAST
      g.run(
        js`${out}.appendByte(${value.isNull ? js`${value.isNull} ? ${nullMarker} : ${keys.PRESENT}` : keys.PRESENT})`,
      )
      g.when(not(value.isNull), () => g.run(appendKey(g, out, descending ? js`0xff` : ZERO, notNull(value))))
    }
  })
}

function appendKey(g: Emitter, out: Code<keys.ByteBuffer>, mask: Code<number>, given: Value): Code {
  const value = asCompared(given)
  switch (value.form) {
    case 'boolean':
      return js`${out}.appendByte(+${value.code} ^ ${mask})`
    case 'narrow':
    case 'wide':
      return g.call(keys.appendExactKey, out, mask, ...limbsOf(value))
    case 'float':
      return g.call(keys.appendFloatKey, out, mask, js`${value.code} + 0`)
    case 'bytes':
      return g.call(keys.appendBytesKey, out, mask, value.bytes, value.start, value.end)
    default:
      return g.call(keys.appendKey, out, mask, g.bind(value.type), box(g, value))
  }
}

/** A scalar as it is, and an array, map or row as bytes. */
export function scalarKey(g: Emitter, value: Value): Value {
  if (physicalOf(value.type) !== 'nested') return value
  return unlessNull(g, VARBINARY, [value], ([nested]) =>
    buildBytes(g, VARBINARY, (out) => g.run(appendKey(g, out, ZERO, nested))),
  )
}

/** `IS NOT DISTINCT FROM`, for two results of `scalarKey`. */
export function sameKey(g: Emitter, a: Value, b: Value): Code<boolean> {
  let equal = compare(g, a, '===', b)
  if (a.form === 'float') equal = or(equal, js`${a.code} !== ${a.code} && ${asFloat(b).code} !== ${asFloat(b).code}`)
  const bothPresent = and(not(a.isNull), not(b.isNull), equal)
  return a.isNull && b.isNull ? or(bothPresent, and(a.isNull, b.isNull)) : bothPresent
}

const GOLDEN = 0x9e3779b1 | 0
const SCATTER = 0x85ebca6b | 0
const NULL_HASH = 0x5bd1e995

/** A 32-bit hash of results of `scalarKey`, whose high bits are the best. */
export function hashKeys(g: Emitter, values: readonly Value[]): Code<number> {
  return values.reduce((hash, value, i) => {
    const word = value.isNull ? js`${value.isNull} ? ${NULL_HASH} : ${wordOf(g, value)}` : wordOf(g, value)
    const mixed = i === 0 ? word : js`Math.imul(${hash} ^ (${hash} >>> 15), ${SCATTER}) + ${word}`
    return g.constant(js`Math.imul(${mixed}, ${GOLDEN})`)
  }, ZERO)
}

function wordOf(g: Emitter, given: Value): Code<number> {
  const value = asCompared(given)
  switch (value.form) {
    case 'boolean':
      return js`+${value.code}`
    case 'float':
      return g.call(hashFloat, value.code)
    case 'bytes':
      return g.call(hashBytes, value.bytes, value.start, value.end)
    case 'narrow':
    case 'wide': {
      // A limb that only extends the sign adds nothing, so a value hashes alike in every lane.
      const limbs = limbsOf(value)
      let high: Code<number> | undefined
      for (let i = value.bits <= 31 ? 0 : value.bits <= 63 ? 1 : 3; i > 0; i--) {
        high = g.call(scatter, js`(${limbs[i]} ^ (${limbs[i - 1]} >> 31)) + ${high ?? ZERO}`)
      }
      return high ? js`${limbs[0]} ^ ${high}` : limbs[0]
    }
    default:
      throw new TypeError('A nested value must go through scalarKey')
  }
}

/** Spreads every bit of a word over the others, and keeps 0 as it is. */
export function scatter(word: number): number {
  const product = Math.imul(word ^ (word >>> 16), SCATTER)
  return product ^ (product >>> 13)
}

const floatBits = new Float64Array(1)
const floatWords = new Int32Array(floatBits.buffer)

function hashFloat(value: number): number {
  floatBits[0] = value + 0
  return value === value ? floatWords[0] ^ scatter(floatWords[1]) : -1
}

function hashBytes(bytes: Uint8Array, start: number, end: number): number {
  let hash = end - start
  let i = start
  for (; i + 4 <= end; i += 4) {
    hash = Math.imul(hash ^ (bytes[i] | (bytes[i + 1] << 8) | (bytes[i + 2] << 16) | (bytes[i + 3] << 24)), SCATTER)
    hash ^= hash >>> 15
  }
  for (; i < end; i++) hash = Math.imul(hash ^ bytes[i], GOLDEN)
  return hash ^ (hash >>> 15)
}
