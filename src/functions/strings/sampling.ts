import { asBytes, floatValue } from '../../codegen/index.js'
import { DOUBLE, VARCHAR } from '../../types/index.js'
import { xxHash64 } from '../binary/fast-hashes.js'
import { scalar } from '../declare.js'

const bits = new DataView(new ArrayBuffer(8))

/** Presto reads the hash as the bits of a double. */
function samplingPercent(bytes: Uint8Array, start: number, end: number): number {
  const { high, low } = xxHash64(bytes, start, end)
  bits.setInt32(0, high)
  bits.setInt32(4, low)
  return (Math.abs(bits.getFloat64(0)) % 100) / 100
}

export const SAMPLING = scalar('key_sampling_percent', 'A number from 0 up to 1 that a string always gives.', {
  args: [VARCHAR],
  returns: DOUBLE,
  emit(g, [key]) {
    const { bytes, start, end } = asBytes(key)
    return floatValue(DOUBLE, g.constant(g.call(samplingPercent, bytes, start, end)))
  },
})
