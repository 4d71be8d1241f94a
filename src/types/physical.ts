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
 * | interval year to month | months |
 * | interval day to second | milliseconds |
 *
 * `float` values are doubles; a real is a double that `Math.fround` leaves alone.
 * `bytes` values are UTF-8 for text; a char(n) is held without its trailing spaces.
 */
export type Physical = 'exact' | 'float' | 'bytes' | 'nested'

export function physicalOf(type: Type): Physical {
  switch (type.kind) {
    case 'real':
    case 'double':
      return 'float'
    case 'varchar':
    case 'char':
    case 'varbinary':
      return 'bytes'
    case 'array':
    case 'map':
    case 'row':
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
    default:
      return 63
  }
}
