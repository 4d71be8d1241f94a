import type { Type } from './type.js'

/**
 * How a type's values are held. `exact` values are whole numbers:
 *
 * | Type | Counts |
 * | --- | --- |
 * | boolean | 0 or 1 |
 * | decimal(p,s) | units of 10^-s |
 * | date | days from 1970-01-01 |
 * | timestamp(p) | units of 10^-p seconds from 1970-01-01 00:00:00 |
 * | time(p) | units of 10^-p seconds from midnight |
 * | either of those with time zone | those units in UTC, times `2 ** ZONE_BITS`, plus the zone's key |
 * | interval year to month | months |
 * | interval day to second | milliseconds |
 *
 * `float` values are doubles; a real is a double that `Math.fround` leaves alone.
 * `bytes` values are UTF-8 for text and JSON; a char(n) is held without its trailing spaces. Of comparable types, they
 * compare as the values do.
 */
export type Physical = 'exact' | 'float' | 'bytes' | 'nested'

export const ZONE_BITS = 12

/** Whether the type's bytes are UTF-8, and so its `SqlValue` a string. */
export const holdsText = (type: Type): boolean =>
  type.kind === 'varchar' || type.kind === 'char' || type.kind === 'json'

export function physicalOf(type: Type): Physical {
  switch (type.kind) {
    case 'real':
    case 'double':
      return 'float'
    case 'varchar':
    case 'char':
    case 'varbinary':
    case 'json':
    case 'uuid':
    case 'ipaddress':
    case 'ipprefix':
    case 'HyperLogLog':
    case 'KHyperLogLog':
    case 'SetDigest':
    case 'qdigest':
    case 'tdigest':
    case 'Geometry':
      return 'bytes'
    case 'array':
    case 'map':
    case 'row':
    case 'function':
      return 'nested'
    default:
      return 'exact'
  }
}

/** Every value `v` of an exact type has `-(2 ** bits) <= v < 2 ** bits`. */
export function bitsOfType(type: Type): number {
  switch (type.kind) {
    case 'unknown':
    case 'boolean':
      return 1
    case 'tinyint':
      return 7
    case 'smallint':
      return 15
    case 'integer':
    case 'date':
    case 'interval year to month':
      return 31
    case 'decimal':
      return Math.ceil(type.precision * Math.log2(10))
    case 'timestamp':
      return type.precision <= 6 ? 63 : 127
    case 'timestamp with time zone':
      return type.precision <= 3 ? 63 : 127
    case 'time':
    case 'time with time zone':
      return Math.ceil(Math.log2(86400 * 10 ** type.precision)) + (type.kind === 'time' ? 0 : ZONE_BITS)
    default:
      return 63
  }
}
