import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { bitsOfType } from '../../types/index.js'
import { murmur3, xxHash64 } from '../binary/fast-hashes.js'
import { Word64 } from '../binary/word64.js'

/** Emits the hash of a value that is not NULL, good until the next. Numbers and strings hash as in the real servers. */
export type Hasher = (g: Emitter, value: Value) => Code<Word64>

type BytesHash = (bytes: Uint8Array, start: number, end: number) => Word64
type LongHash = (high: number, low: number) => Word64

const double = new Float64Array(1)
const single = new Float32Array(double.buffer, 0, 1)
const halves = new Int32Array(double.buffer)
const eightBytes = new Uint8Array(double.buffer)
const both = new Word64()

// Every NaN hashes as Java's, and the two zeros alike.
function hashDouble(hash: LongHash, value: number): Word64 {
  double[0] = value + 0
  return value === value ? hash(halves[1], halves[0]) : hash(0x7ff80000, 0)
}

function hashReal(hash: LongHash, value: number): Word64 {
  single[0] = value + 0
  return value === value ? hash(halves[0] >> 31, halves[0]) : hash(0, 0x7fc00000)
}

const hashWide = (hash: LongHash, l0: number, l1: number, l2: number, l3: number) =>
  both.set(hash(l1, l0)).xor(hash(l3, l2))

function asBytes(high: number, low: number): Uint8Array {
  halves[0] = low
  halves[1] = high
  return eightBytes
}

export function hasher(ofLong: LongHash, ofBytes: BytesHash): Hasher {
  const emit: Hasher = (g, value) => {
    if (value.form === 'bytes') return g.call(ofBytes, value.bytes, value.start, value.end)
    if (value.form === 'boolean') return g.call(ofLong, c.ZERO, js`+${value.code}`)
    if (value.form === 'float')
      return g.call(value.type.kind === 'real' ? hashReal : hashDouble, g.bind(ofLong), value.code)
    const limbs = c.exact.limbsOf(c.asExact(value))
    return bitsOfType(value.type) > 63 ? g.call(hashWide, g.bind(ofLong), ...limbs) : g.call(ofLong, limbs[1], limbs[0])
  }
  return (g, value) => g.constant(emit(g, c.asCompared(c.scalarKey(g, value))))
}

const murmur64: BytesHash = (bytes, start, end) => murmur3(bytes, start, end)[0]
export const murmurLong: LongHash = (high, low) => murmur64(asBytes(high, low), 0, 8)
const xxHashLong: LongHash = (high, low) => xxHash64(asBytes(high, low), 0, 8)

export const murmurHash = hasher(murmurLong, murmur64)
export const xxHash = hasher(xxHashLong, xxHash64)
