import * as c from '../../codegen/index.js'
import { js, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, bitsOfType, VARBINARY } from '../../types/index.js'
import { xxHash64 } from '../binary/fast-hashes.js'
import { Word64 } from '../binary/word64.js'
import { COMPARABLE } from '../overloads.js'
import { hasher, xxHash, type Hasher } from '../sketches/hashes.js'
import { setInt32 } from '../sketches/little-endian.js'
import { sumOf } from './accumulators.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'

/** The sum of each value's hash times a prime, in 64 bits. A NULL hashes to 1. The prime is factored out of the sum. */

const [PRIME, SECOND_PRIME] = [0x9e3779b185ebca87n, 0xc2b2ae3d27d4eb4fn].map(Word64.of)
const word = new Word64()

const unchanged = hasher((high, low) => word.setHalves(high, low), xxHash64)
const scrambled = hasher(
  (high, low) => word.setHalves(high, low).multiply(SECOND_PRIME).rotateLeft(31).multiply(PRIME),
  xxHash64,
)

/** Presto uses the hash by which it groups values, which for some types is just their bits. */
const prestoHash: Hasher = (g, value) => {
  const { type } = value
  if (value.form === 'boolean') return unchanged(g, c.narrowValue(type, js`${value.code} ? 1231 : 1237`, 15))
  const isBare = type.kind === 'decimal' && bitsOfType(type) <= 63
  return (isBare ? unchanged : scrambled)(g, value)
}

function timesPrime(sumHigh: number, sumLow: number): Uint8Array {
  const { high, low } = word.setHalves(sumHigh, sumLow).multiply(PRIME)
  const bytes = new Uint8Array(8)
  setInt32(bytes, 0, low)
  setInt32(bytes, 4, high)
  return bytes
}

function checksum(name: string, hash: Hasher): AggregateOverload {
  const hashAsBigint = (g: Emitter, value: Value) => {
    const hashed = hash(g, value)
    const [low, high] = [js`${hashed}.low | 0`, js`${hashed}.high | 0`]
    const sign = js`${high} >> 31`
    return c.exact.fromKnownLimbs(g, BIGINT, [low, high, sign, sign], 63)
  }
  const term = (g: Emitter, [value]: readonly Value[]) =>
    c.choose(g, BIGINT, (give) =>
      g.when(
        c.not(value.isNull),
        () => give(hashAsBigint(g, c.notNull(value))),
        () => give(c.narrowValue(BIGINT, js`1`, 1)),
      ),
    )
  return {
    args: [COMPARABLE],
    returns: VARBINARY,
    accumulators: [{ ...sumOf(name, BIGINT, term), acceptsNulls: true }],
    finish: (g, states) =>
      c.unlessNull(g, VARBINARY, states, ([sum]) => {
        const [low, high] = c.exact.limbsOf(c.asExact(sum))
        return c.unbox(g, VARBINARY, g.call(timesPrime, high, low))
      }),
  }
}

export const CHECKSUM_AGGREGATES = [
  aggregate('checksum', 'Checksum of the values that does not depend on their order.', checksum('checksum', xxHash)),
  hiddenAggregate('presto checksum', checksum('presto checksum', prestoHash)),
]
