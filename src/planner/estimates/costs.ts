import { isInteger, physicalOf, type Type } from '../../types/index.js'
import type { JoinType } from '../plan.js'

/** What the executor's steps take, in nanoseconds a row. Only their ratios matter. */

/** A table of up to this many rows stays in the processor's caches. */
const CACHED_ROWS = 50_000

/** Grows from 0 for a table that is cached to 1 for one in which every look-up misses. */
const missRate = (tableRows: number): number => Math.max(0, 1 - CACHED_ROWS / tableRows)

export const insertCost = (tableRows: number): number => 15 + 15 * missRate(tableRows)
export const probeCost = (tableRows: number): number => 3 + 12 * missRate(tableRows)
export const groupCost = (groups: number): number => 8 + 20 * missRate(groups)

/** For each key. Text with few values is grouped by its dictionary's codes; any other is hashed and compared whole. */
export const groupKeyCost = (type: Type, distinct: number): number =>
  physicalOf(type) === 'nested' || (physicalOf(type) === 'bytes' && distinct > 256) ? 60 : 2

/** Sorting a row into its partition, and computing its calls. */
export const WINDOW_COST = 150
/** Testing a pair of rows on a condition that is no key. */
export const PAIR_COST = 3
/** Handing a joined row on. */
export const OUTPUT_COST = 3
/** Testing a scanned row against the keys that a join has built. */
export const KEY_FILTER_COST = 1
/** The joins whose keys filter the scans on their left, and the types of key that do. */
export const FILTERS_LEFT_SIDE: ReadonlySet<JoinType> = new Set(['inner', 'semi', 'right', 'rightSemi', 'rightAnti'])
export const takesKeyFilter = (type: Type): boolean => isInteger(type) || type.kind === 'date'
/** Keys that are spread over more values than this make no bitmap, and so filter next to nothing. */
export const WIDEST_KEY_FILTER = 2 ** 26
