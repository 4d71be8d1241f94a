import * as c from '../../codegen/index.js'
import { js, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, VARBINARY } from '../../types/index.js'
import { COMPARABLE } from '../overloads.js'
import { PRIME_1 } from '../sketches/hashes.js'
import { setInt32 } from '../sketches/little-endian.js'
import { prestoHash, xxHash, type Hasher } from '../sketches/value-hashes.js'
import { Word } from '../sketches/word.js'
import { sumOf } from './accumulators.js'
import { aggregate, hiddenAggregate, type AggregateOverload } from './declare.js'

/** The sum of each value's hash times a prime, in 64 bits. A NULL hashes to 1. The prime is factored out of the sum. */

function timesPrime(sumHigh: number, sumLow: number): Uint8Array {
  const { high, low } = new Word(sumHigh, sumLow).multiply(PRIME_1)
  const bytes = new Uint8Array(8)
  setInt32(bytes, 0, low)
  setInt32(bytes, 4, high)
  return bytes
}

function checksum(name: string, hash: Hasher): AggregateOverload {
  const hashAsBigint = (g: Emitter, value: Value) => {
    const word = hash(g, value)
    const sign = js`${word}.high >> 31`
    return c.exact.fromKnownLimbs(g, BIGINT, [js`${word}.low`, js`${word}.high`, sign, sign], 63)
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
