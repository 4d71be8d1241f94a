import type { Type } from '../types/index.js'
import { compareValues, type SqlValue } from '../values/index.js'
import type { Bound, Domain } from './constraint.js'

/** What is known for certain of a column in some rows, such as a row group's. */
export interface Extent {
  readonly mayHaveNulls: boolean
  readonly mayHaveValues: boolean
  /** Every value but NaN lies within these, though none need equal them. */
  readonly bounds?: { readonly min: SqlValue; readonly max: SqlValue }
}

/** False only if none of the rows can have a value in the domain. */
export function mayIntersect(domain: Domain, type: Type, { mayHaveNulls, mayHaveValues, bounds }: Extent): boolean {
  if (domain.nullAllowed && mayHaveNulls) return true
  if (!mayHaveValues) return false
  if (!bounds) return domain.ranges.length > 0
  const passes = (bound: Bound | undefined, value: SqlValue, side: 1 | -1) => {
    if (!bound) return true
    const order = side * compareValues(type, value, bound.value)
    return bound.inclusive ? order >= 0 : order > 0
  }
  return domain.ranges.some(({ low, high }) => passes(low, bounds.max, 1) && passes(high, bounds.min, -1))
}
