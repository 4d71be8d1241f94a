import type { ColumnStatistics, Extent } from '../../../src/spi/index.js'
import type { Type } from '../../../src/types/index.js'
import { compareValues } from '../../../src/values/index.js'
import { blame } from '../fault.js'
import type { FileScan } from '../format.js'
import type { Column } from './columns.js'
import type { LeafField } from './fields.js'
import type { Chunk, Footer } from './footer.js'
import { parseHeader, USUAL_HEADER_SIZE } from './pages.js'

type Bounds = NonNullable<Extent['bounds']>

export const rowsIn = (footer: Footer, groups: readonly number[]) =>
  groups.reduce((sum, group) => sum + footer.rowGroups[group].rows, 0)

/** Estimates for a column over some row groups, of which there is at least one. */
export async function estimateColumn(
  scan: FileScan,
  footer: Footer,
  column: Column,
  groups: readonly number[],
): Promise<ColumnStatistics> {
  const { field } = column
  if (field.kind === 'list' || field.kind === 'struct') return {}
  const extents = groups.map((group) => column.extent(group)).filter((extent) => extent.mayHaveValues)
  if (extents.length === 0) return { nullFraction: 1, distinct: 0 }
  const bounds = extents.map((extent) => extent.bounds)
  const sorted = bounds.every((each) => each !== undefined)
    ? bounds.sort((a, b) => compareValues(field.type, a.min, b.min))
    : undefined
  const overall = sorted && span(field.type, sorted)
  if (field.kind !== 'leaf') return { ...overall, nullFraction: 0, distinct: 1 }
  const shareApart = sorted ? countApart(field.type, sorted) / sorted.length : 0
  return {
    ...overall,
    nullFraction: nullFraction(footer, field, groups),
    distinct: await estimateDistinct(scan, footer, column, groups, shareApart),
  }
}

function span(type: Type, sorted: readonly Bounds[]): Bounds {
  const highest = sorted.reduce((a, b) => (compareValues(type, a.max, b.max) >= 0 ? a : b))
  return { min: sorted[0].min, max: highest.max }
}

/** The most ranges that can be picked so that none overlaps another. They may touch, as those of sorted rows do. */
function countApart(type: Type, ranges: readonly Bounds[]): number {
  const picked: Bounds[] = []
  for (const range of ranges.toSorted((a, b) => compareValues(type, a.max, b.max))) {
    const end = picked.at(-1)?.max
    if (end === undefined || (compareValues(type, end, range.min) <= 0 && compareValues(type, end, range.max) < 0)) {
      picked.push(range)
    }
  }
  return picked.length
}

function nullFraction(footer: Footer, { position, chunk }: LeafField, groups: readonly number[]): number | undefined {
  if (position.defined === 0) return 0
  const nulls = groups.reduce((sum, group) => sum + (footer.rowGroups[group].statistics[chunk].nulls ?? NaN), 0)
  return Number.isNaN(nulls) ? undefined : Math.min(1, nulls / rowsIn(footer, groups))
}

/** Counts in the largest row group. The others add to that if their values lie apart from its own or seldom repeat. */
async function estimateDistinct(
  scan: FileScan,
  footer: Footer,
  column: Column,
  groups: readonly number[],
  shareApart: number,
): Promise<number | undefined> {
  const largest = groups.reduce((a, b) => (footer.rowGroups[b].rows > footer.rowGroups[a].rows ? b : a))
  const { rows, chunks, statistics } = footer.rowGroups[largest]
  const [{ chunk }] = column.leaves
  let distinct = statistics[chunk].distinct || column.dictionarySizes.get(largest)
  if (distinct === undefined && chunks[chunk].isAllCoded && !chunks[chunk].isEncrypted) {
    distinct = await readDictionarySize(scan, chunks[chunk])
    column.dictionarySizes.set(largest, distinct)
  }
  if (!distinct) return undefined
  const ifAllApart = (distinct * rowsIn(footer, groups)) / rows
  return Math.round(distinct > rows / 2 ? ifAllApart : Math.max(distinct, shareApart * ifAllApart))
}

/** The footer has only the dictionary's compressed size, which says little; its header has the count. */
async function readDictionarySize({ file, signal }: FileScan, { offset, length, values }: Chunk): Promise<number> {
  const bytes = new Uint8Array(Math.min(length, USUAL_HEADER_SIZE))
  await file.read(offset, bytes, signal)
  try {
    const entries = parseHeader(bytes)?.header.dictionary_page_header?.num_values
    return typeof entries === 'number' && entries > 0 ? Math.min(entries, values) : 0
  } catch (error) {
    throw blame(error, file.url)
  }
}
