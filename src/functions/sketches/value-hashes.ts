import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { bitsOfType } from '../../types/index.js'
import { murmurBytes, murmurLong, scrambleLong, xxHashBytes, xxHashLong } from './hashes.js'
import { Word } from './word.js'

/** Emits the hash of a value that is not NULL. Numbers and strings hash as in the real servers. */
export type Hasher = (g: Emitter, value: Value) => Code<Word>

type LongHash = (high: number, low: number) => Word

const word = new Word()
const double = new Float64Array(1)
const single = new Float32Array(double.buffer, 0, 1)
const halves = new Int32Array(double.buffer)

// Every NaN hashes as Java's, and the two zeros alike.
function hashDouble(hash: LongHash, value: number): Word {
  double[0] = value + 0
  return value === value ? hash(halves[1], halves[0]) : hash(0x7ff80000, 0)
}

function hashReal(hash: LongHash, value: number): Word {
  single[0] = value + 0
  return value === value ? hash(halves[0] >> 31, halves[0]) : hash(0, 0x7fc00000)
}

const hashWide = (hash: LongHash, l0: number, l1: number, l2: number, l3: number) =>
  word.copy(hash(l1, l0)).xor(hash(l3, l2))

function hasher(ofLong: LongHash, ofBytes: typeof xxHashBytes): Hasher {
  return (g, given) => {
    const value = c.asCompared(c.scalarKey(g, given))
    if (value.form === 'bytes') return g.constant(g.call(ofBytes, value.bytes, value.start, value.end))
    if (value.form === 'boolean') return g.constant(g.call(ofLong, c.ZERO, js`+${value.code}`))
    if (value.form === 'float')
      return g.constant(g.call(value.type.kind === 'real' ? hashReal : hashDouble, g.bind(ofLong), value.code))
    const limbs = c.exact.limbsOf(c.asExact(value))
    const isWide = bitsOfType(value.type) > 63
    return g.constant(isWide ? g.call(hashWide, g.bind(ofLong), ...limbs) : g.call(ofLong, limbs[1], limbs[0]))
  }
}

export const xxHash = hasher(xxHashLong, xxHashBytes)
export const murmurHash = hasher(murmurLong, murmurBytes)

const scrambled = hasher(scrambleLong, xxHashBytes)
const unchanged = hasher((high, low) => word.set(high, low), xxHashBytes)

/** The hash by which Presto groups values. */
export const prestoHash: Hasher = (g, value) => {
  const { kind } = value.type
  if (value.form === 'boolean') return unchanged(g, c.narrowValue(value.type, js`${value.code} ? 1231 : 1237`, 15))
  return (kind === 'double' || (kind === 'decimal' && bitsOfType(value.type) <= 63) ? unchanged : scrambled)(g, value)
}
