import type { Type } from '../../types/index.js'
import { exact, type Exact } from '../../values/index.js'
import type { Points } from '../aggregates/points.js'
import { FieldReader, FieldWriter } from './fields.js'

/**
 * Values of the type qdigest are in Airlift's format: a binary trie of 64-bit keys, children first. A node has a byte of
 * its level and its children, a weight, and a key. We put weight only on leaves, and read any other node as the
 * greatest key beneath it, which is also how Airlift answers from one.
 */
export interface QDigest {
  readonly accuracy: number
  /** Signed, in ascending order, which is also that of the values that they stand for. */
  readonly keys: readonly bigint[]
  readonly weights: readonly number[]
  readonly min: bigint
}

const [HAS_LEFT, HAS_RIGHT, LEVEL_SHIFT] = [1, 2, 2]
const SIGN = 2n ** 63n

const double = new Float64Array(1)
const doubleBits = new BigInt64Array(double.buffer)
const single = new Float32Array(1)
const singleBits = new Int32Array(single.buffer)

// The bits of a negative float fall as it rises. Each of these undoes itself.
const ordered64 = (bits: bigint) => (bits < 0n ? bits ^ (SIGN - 1n) : bits)
const ordered32 = (bits: number) => (bits < 0 ? bits ^ 0x7fffffff : bits)

export function keyOf({ kind }: Type, value: number): bigint {
  if (kind === 'bigint') return value >= SIGN ? SIGN - 1n : BigInt(Math.round(value))
  if (kind === 'real') {
    single[0] = value
    return BigInt(value === value ? ordered32(singleBits[0]) : 0x7fc00000)
  }
  double[0] = value
  return value === value ? ordered64(doubleBits[0]) : 0x7ff8n << 48n
}

export function valueOf({ kind }: Type, key: bigint): Exact {
  if (kind === 'bigint') return exact(key)
  if (kind === 'real') {
    singleBits[0] = ordered32(Number(key))
    return single[0]
  }
  doubleBits[0] = ordered64(key)
  return double[0]
}

export function qDigestFrom(type: Type, { values, weights }: Points, accuracy: number): QDigest {
  const keys = values.map((value) => keyOf(type, value))
  // Points are sorted with the two zeros as one value, whose keys differ.
  const order = keys.map((_, i) => i).sort((i, j) => Number(keys[i] - keys[j]))
  return { accuracy, keys: order.map((i) => keys[i]), weights: order.map((i) => weights[i]), min: keys[order[0]] }
}

export function readQDigest(stored: Uint8Array): QDigest {
  const from = new FieldReader(stored, 'qdigest')
  from.expect(from.byte() === 0)
  const [accuracy] = from.list(2, from.double)
  const [, min, max] = from.list(3, from.int64)
  const keys: bigint[] = []
  const weights: number[] = []
  for (let remaining = from.int32(); remaining > 0; remaining--) {
    const [shape, weight, bits] = [from.byte(), from.double(), from.int64()]
    from.expect(weight >= 0 && weight < Infinity)
    if (weight === 0) continue
    const level = (shape >> LEVEL_SHIFT) + (shape & (HAS_LEFT | HAS_RIGHT) ? 1 : 0)
    const greatest = BigInt.asIntN(64, (bits | ((1n << BigInt(level)) - 1n)) ^ SIGN)
    keys.push(greatest < max ? greatest : max)
    weights.push(weight)
  }
  return { accuracy, keys, weights, min }
}

export function writeQDigest({ accuracy, keys, weights, min }: QDigest): Uint8Array {
  const nodes = new FieldWriter()
  let count = 0
  const writeNode = (shape: number, weight: number, key: bigint) => {
    nodes.byte(shape)
    nodes.double(weight)
    nodes.int64(key ^ SIGN)
    count++
  }
  // The levels of the nodes that have their left child written, and wait for the end of their right one.
  const waiting: number[] = []
  let weight = 0
  keys.forEach((key, i) => {
    weight += weights[i]
    if (key === keys[i + 1]) return
    writeNode(0, weight, key)
    weight = 0
    const parting = i + 1 < keys.length ? BigInt.asUintN(64, key ^ keys[i + 1]).toString(2).length : Infinity
    while (waiting.length > 0 && waiting[waiting.length - 1] < parting)
      writeNode(((waiting.pop()! - 1) << LEVEL_SHIFT) | HAS_LEFT | HAS_RIGHT, 0, key)
    waiting.push(parting)
  })

  const out = new FieldWriter()
  const [decay, landmark] = [0, 0n]
  out.byte(0)
  for (const field of [accuracy, decay]) out.double(field)
  for (const field of [landmark, min, keys.at(-1) ?? -SIGN]) out.int64(field)
  out.int32(count)
  out.bytes(nodes.view())
  return out.view()
}
