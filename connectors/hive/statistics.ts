import type { ColumnInfo, ColumnStatistics, TableStatistics } from '../../src/spi/index.js'
import { physicalOf, type Type } from '../../src/types/index.js'
import { compareValues, type SqlValue } from '../../src/values/index.js'

/** One file's account of a column. */
interface Sample extends ColumnStatistics {
  readonly rows: number
}

/** At most `count` items at even steps, the first and the last among them: they tend to hold the extremes. */
export function spreadSample<T>(items: readonly T[], count: number): readonly T[] {
  if (items.length <= count) return items
  return Array.from({ length: count }, (_, i) => items[Math.round((i * (items.length - 1)) / (count - 1))])
}

/** The statistics of a table that is `scale` times as large as the sampled files together. */
export function mergeStatistics(
  files: readonly TableStatistics[],
  columns: readonly ColumnInfo[],
  scale: number,
): TableStatistics {
  const merged = new Map<string, ColumnStatistics>()
  const rows = Math.round(scale * sum(files, (file) => file.rows))
  for (const { name, type } of columns) {
    const samples = files.flatMap(({ rows, columns }) =>
      rows > 0 && columns.has(name) ? [{ ...columns.get(name), rows }] : [],
    )
    if (samples.length > 0) merged.set(name, mergeColumn(type, samples, rows))
  }
  return { rows, columns: merged }
}

/** For a partition key, taking the partitions to be of one size. */
export function statisticsOfValues(type: Type, values: readonly SqlValue[]): ColumnStatistics {
  const present = values.filter((value) => value !== null)
  const nullFraction = values.length && 1 - present.length / values.length
  return { ...extremes(type, present), nullFraction, distinct: new Set(present).size }
}

function mergeColumn(type: Type, samples: readonly Sample[], rows: number): ColumnStatistics {
  const { min, max } = extremes(type, boundsIn(samples))
  const withNulls = samples.filter(({ nullFraction }) => nullFraction !== undefined)
  const nulls = sum(withNulls, (sample) => sample.rows * sample.nullFraction!)
  const nullFraction = withNulls.length > 0 ? nulls / sum(withNulls, (sample) => sample.rows) : undefined
  const counted = samples.filter(({ distinct }) => distinct !== undefined)
  const span = spanOf(type, samples) ?? Infinity
  // Writers give up counting in large files. If those reach far beyond the others, each file has a range of its own.
  const isClustered = rangesLieApart(type, counted) || (spanOf(type, counted) ?? Infinity) < span / 2
  const distinct = counted.length > 0 ? Math.min(mergeDistinct(counted, rows, isClustered), span) : undefined
  return { min, max, nullFraction, distinct }
}

const boundsIn = (samples: readonly Sample[]) =>
  samples.flatMap(({ min, max }) => [min ?? null, max ?? null]).filter((bound) => bound !== null)

/** How many values there can be within the bounds, where that is known. */
function spanOf(type: Type, samples: readonly Sample[]): number | undefined {
  const { min, max } = extremes(type, boundsIn(samples))
  return physicalOf(type) === 'exact' && min !== undefined ? Number(max) - Number(min) + 1 : undefined
}

/**
 * The count lies between that of the richest file, if all files hold the same values, and the sum, if they share none.
 * They share none if their ranges lie apart. Otherwise, the more a file repeats its own values, the more it shares.
 */
function mergeDistinct(samples: readonly Sample[], rows: number, isClustered: boolean): number {
  const least = Math.max(...samples.map(({ distinct }) => distinct!))
  const uniqueness = sum(samples, ({ distinct }) => distinct!) / sum(samples, (sample) => sample.rows)
  const most = uniqueness * rows
  return Math.round(least + (most - least) * (isClustered ? 1 : uniqueness))
}

function rangesLieApart(type: Type, samples: readonly Sample[]): boolean {
  if (samples.length < 2 || samples.some(({ min, max }) => min === undefined || max === undefined)) return false
  const sorted = samples.toSorted((a, b) => compareValues(type, a.min!, b.min!))
  return sorted.slice(1).every((next, i) => {
    const { min, max } = sorted[i]
    return compareValues(type, min!, next.min!) < 0 && compareValues(type, max!, next.min!) <= 0
  })
}

function extremes(type: Type, values: readonly SqlValue[]): Pick<ColumnStatistics, 'min' | 'max'> {
  const sorted = values.toSorted((a, b) => compareValues(type, a, b))
  return { min: sorted[0], max: sorted.at(-1) }
}

const sum = <T>(items: readonly T[], measure: (item: T) => number) =>
  items.reduce((total, item) => total + measure(item), 0)
