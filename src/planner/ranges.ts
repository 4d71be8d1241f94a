import type { Bound, Domain, Range } from '../spi/index.js'
import type { Type } from '../types/index.js'
import { compareValues } from '../values/index.js'

/** Sets of values of one type, as ranges that are in order and do not overlap. */

export function intersect(type: Type, a: Domain, b: Domain): Domain {
  const ranges: Range[] = []
  for (let i = 0, j = 0; i < a.ranges.length && j < b.ranges.length;) {
    const [x, y] = [a.ranges[i], b.ranges[j]]
    const low = compareBounds(type, x.low, y.low, LOW) > 0 ? x.low : y.low
    const high = compareBounds(type, x.high, y.high, HIGH) < 0 ? a.ranges[i++].high : b.ranges[j++].high
    if (meet(type, low, high)) ranges.push({ low, high })
  }
  return { ranges, nullAllowed: a.nullAllowed && b.nullAllowed }
}

/** Takes any ranges. */
export function unite(type: Type, ranges: readonly Range[]): Range[] {
  const united: Range[] = []
  for (const range of ranges.toSorted((a, b) => compareBounds(type, a.low, b.low, LOW))) {
    const last = united.at(-1)
    if (!last || !meet(type, range.low, last.high)) united.push(range)
    else if (compareBounds(type, range.high, last.high, HIGH) > 0) united.splice(-1, 1, { ...last, high: range.high })
  }
  return united
}

/** The direction in which a missing bound lies. */
const LOW = -1
const HIGH = 1

function compareBounds(type: Type, a: Bound | undefined, b: Bound | undefined, outwards: number): number {
  if (!a || !b) return outwards * (Number(!a) - Number(!b))
  return compareValues(type, a.value, b.value) || outwards * (Number(a.inclusive) - Number(b.inclusive))
}

/** Whether the bounds leave room for a value. */
function meet(type: Type, low: Bound | undefined, high: Bound | undefined): boolean {
  if (!low || !high) return true
  const order = compareValues(type, low.value, high.value)
  return order < 0 || (order === 0 && low.inclusive && high.inclusive)
}
