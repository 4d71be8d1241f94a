import { isZoned, ZONE_BITS } from '../types/index.js'
import { compareBytes, equalBytes } from '../values/index.js'
import { js, not, relate, ZERO, type Code, type Comparison } from './code.js'
import type { Emitter } from './emitter.js'
import { compareExact } from './exact.js'
import { asBoolean, asBytes, asExact, asFloat, type Value } from './value.js'

/** What comparisons see of a value, which is all of it but a time zone. */
export function asCompared(value: Value): Value {
  if (!isZoned(value.type)) return value
  const zoned = asExact(value)
  const keys = 2 ** ZONE_BITS - 1
  if (zoned.form === 'narrow')
    return {
      ...zoned,
      code: js<number>`${zoned.code} - (${zoned.code} & ${keys})`,
      bits: Math.max(zoned.bits, ZONE_BITS),
    }
  const [low, ...high] = zoned.limbs
  return { ...zoned, limbs: [js`${low} & ${~keys}`, ...high] }
}

/** Compares two scalars of one type, neither of them NULL, whatever their lanes. NaN compares as in IEEE 754. */
export function compare(g: Emitter, a: Value, comparison: Comparison, b: Value): Code<boolean> {
  switch (a.form) {
    case 'boolean':
      return relate(js`+${a.code}`, comparison, js`+${asBoolean(b).code}`)
    case 'float':
      return relate(a.code, comparison, asFloat(b).code)
    case 'bytes': {
      const other = asBytes(b)
      const operands = [a.bytes, a.start, a.end, other.bytes, other.start, other.end] as const
      if (comparison === '===') return g.call(equalBytes, ...operands)
      if (comparison === '!==') return not(g.call(equalBytes, ...operands))
      return relate(g.call(compareBytes, ...operands), comparison, ZERO)
    }
    default:
      return compareExact(g, asExact(asCompared(a)), comparison, asExact(asCompared(b)))
  }
}
