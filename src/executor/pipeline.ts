import type {
  Aggregate,
  AggregateCall,
  Assignment,
  Frame,
  Join,
  SortKey,
  Unnest,
  WindowCall,
} from '../planner/index.js'
import type { Column, Encoding, Expr } from '../spi/index.js'
import type { Batch } from '../vector/index.js'

/**
 * What the scheduler sends to workers, all plain data. A pipeline takes rows from a source, one morsel at a time,
 * through steps that keep nothing, into a sink.
 */
export interface Pipeline {
  readonly source: Source
  /** What the source's batches hold. */
  readonly columns: readonly Column[]
  readonly steps: readonly Step[]
  readonly sink: Sink
}

export type Source =
  /** Each morsel is a `ScanMorsel`. The filters are applied only where they pay. */
  | { readonly kind: 'scan'; readonly keyFilters: readonly KeyFilter[] }
  | { readonly kind: 'values'; readonly rows: readonly (readonly Expr[])[] }
  /** Each morsel is some chunks, which are freed unless they are to be kept. */
  | { readonly kind: 'chunks'; readonly keep?: boolean }
  /** Each morsel is whole partitions: as the runs of the window's sort if there is just one, and otherwise unsorted. */
  | { readonly kind: 'window'; readonly windowing: Windowing }
  /** Each morsel is the partial states of some groups, all of them. */
  | { readonly kind: 'groups'; readonly aggregation: Aggregation }
  /** The one morsel is every run of a sort. */
  | { readonly kind: 'runs' }
  /** The rows of a join's table that a finished probe matched, or those that it did not. */
  | { readonly kind: 'buildRows'; readonly probe: Probe }
  /** Each morsel is one partition of both sides of a join that did not fit in memory. */
  | {
      readonly kind: 'partitionedJoin'
      readonly join: HashJoin
      readonly probeColumns: readonly Column[]
      readonly build: BuildSummary
    }

export type Step =
  | { readonly kind: 'filter'; readonly predicate: Expr }
  /** Adds columns to those that the row has. */
  | { readonly kind: 'project'; readonly assignments: readonly Assignment[] }
  | ({ readonly kind: 'keyFilter' } & KeyFilter)
  /** Turns merged states into the results of the calls. */
  | { readonly kind: 'finishGroups'; readonly aggregation: Aggregation }
  | Omit<Unnest, 'input'>
  /** For EXPLAIN ANALYZE: each worker adds its rows at its own place. */
  | { readonly kind: 'count'; readonly rows: Float64Array }
  | Probe
  | LimitStep

export interface Probe {
  readonly kind: 'probe'
  readonly join: HashJoin
  readonly table: JoinTable
}

export interface LimitStep {
  readonly kind: 'limit'
  readonly offset: number
  readonly end: number
  /** How many rows have arrived, on all workers. */
  readonly seen: BigInt64Array
}

export type Sink =
  | { readonly kind: 'store'; readonly columns: readonly Column[]; readonly partitioning?: Partitioning }
  | {
      readonly kind: 'aggregate'
      readonly aggregation: Aggregation
      /** Raised by a worker that has enough groups for their merging to be worth dividing. */
      readonly crowded: Int32Array
    }
  | SortSink
  | { readonly kind: 'result'; readonly columns: readonly Column[]; readonly encoding: Encoding }

export interface SortSink {
  readonly kind: 'sort'
  readonly columns: readonly Column[]
  readonly keys: readonly SortKey[]
  readonly limit?: number
  /** For a window: how many of the keys make the partition. Rows then carry the length of that part of their key. */
  readonly partitionKeys?: number
}

/** Its expressions are columns, literals and lambdas only. It puts out `payload`, the functions, then the aggregates' states. */
export interface Windowing {
  readonly sort: SortSink
  readonly payload: readonly Column[]
  readonly functions: readonly WindowCall[]
  /** The aggregates, by frame. */
  readonly aggregates: readonly { readonly frame: Frame; readonly aggregation: Aggregation }[]
}

export interface Partitioning {
  /** A row with NULL where `nullMatchesNothing` may go to any partition, so such rows are spread evenly. */
  readonly keys: readonly { readonly expr: Expr; readonly nullMatchesNothing?: boolean }[]
  /** There are `2 ** bits` partitions. */
  readonly bits: number
  /** Raised when there is such a row. */
  readonly sawNull: Int32Array
}

export type Aggregation = Pick<Aggregate, 'keys' | 'calls'>

/** A packed batch that waits for a later pipeline, which frees it. */
export interface Chunk {
  readonly rows: number
  readonly size: number
  /** What it could grow to when joined with others, by `flatSize`. */
  readonly flatSize: number
  /** The descriptor of its spill file, if it is not in the arena. */
  readonly file?: number
  /** In the arena or in the file. */
  readonly address: number
  /** Its hash partition, or the sorted run that it belongs to. */
  readonly group: number
}

export interface ScanMorsel {
  readonly part: number
  /** For each column, its block in the cache. The reader gives the others. */
  readonly cached: readonly (number | undefined)[]
  /** The columns that the cache would like, once they are decoded. */
  readonly wanted: readonly number[]
  /** Present when the worker's last reader does not serve. */
  readonly open?: { readonly module: string; readonly loaded: unknown }
}

export interface Morsel {
  readonly scan?: ScanMorsel
  readonly chunks?: readonly Chunk[]
  readonly buildChunks?: readonly Chunk[]
}

export interface HashJoin extends Pick<Join, 'type' | 'condition' | 'mark' | 'nullAware'> {
  readonly keys: readonly { readonly probe: Expr; readonly build: Column; readonly nullsMatch: boolean }[]
  /** What the table holds, the keys among them. */
  readonly buildColumns: readonly Column[]
}

/** What `IN` must know of the whole build side. */
export interface BuildSummary {
  readonly isEmpty: boolean
  readonly hasNullKey: boolean
}

/** The build side of a join, in the arena. Its rows are chained from buckets by number; -1 ends a chain. */
export interface JoinTable extends BuildSummary {
  readonly rows: Batch
  readonly heads: Int32Array
  /** Each row's successor in its chain. */
  readonly next: Int32Array
  /** One close-packed whole-number key is its own bucket, less `min`. Otherwise the top bits of its hash are. */
  readonly addressing: { readonly min: number } | { readonly hashes: Int32Array; readonly shift: number }
  /** Whether no probe can match more than one row. */
  readonly unique: boolean
  /** A byte a row, for joins that put out build rows after the probe. */
  readonly matched?: Uint8Array
  /** For each key, the values that it has, where that is cheap to say. */
  readonly keySets: readonly (KeySet | undefined)[]
  readonly blocks: readonly number[]
}

/** Whole numbers from `min` to `max`; with a bitmap, just those whose bit, counted from `min`, is set. */
export interface KeySet {
  readonly min: number
  readonly max: number
  readonly bitmap?: Int32Array
}

/** Rows whose column is NULL or outside the set cannot reach the result, so they may be dropped early. */
export interface KeyFilter {
  readonly column: Column
  readonly set: KeySet
}

/** Whether the join puts out rows of its table once all probes are done. */
export const emitsBuildRows = ({ type }: HashJoin): boolean =>
  type === 'right' || type === 'full' || type === 'rightSemi' || type === 'rightAnti'

/** The chunks of each group, each in its order of arrival. */
export function byGroup(chunks: readonly Chunk[]): Map<number, Chunk[]> {
  const groups = new Map<number, Chunk[]>()
  for (const chunk of chunks) {
    const group = groups.get(chunk.group)
    if (group) group.push(chunk)
    else groups.set(chunk.group, [chunk])
  }
  return groups
}

export function inputsOfCall({ args, filter, orderBy = [] }: AggregateCall): Expr[] {
  return [...args, ...(filter ? [filter] : []), ...orderBy.map(({ expr }) => expr)]
}

export function aggregationInputs({ keys, calls }: Aggregation): Expr[] {
  return [...keys.map(({ expr }) => expr), ...calls.flatMap(inputsOfCall)]
}

export function inputsOfFrame({ start, end }: Frame): Expr[] {
  return [start, end].flatMap((bound) => ('offset' in bound ? [bound.offset, ...Object.values(bound.range ?? {})] : []))
}

/** A key that is equal for plain data that is equal. JSON alone has no bigint, and takes NaN and -0 for other things. */
export function identityOf(data: unknown): string {
  return JSON.stringify(data, (_, value: unknown) =>
    typeof value === 'bigint' || typeof value === 'number' ? `${Object.is(value, -0) ? '-0' : value}` : value,
  )
}

export function hasKey({ min, max, bitmap }: KeySet, key: number): boolean {
  return key >= min && key <= max && (!bitmap || ((bitmap[(key - min) >> 5] >>> (key - min)) & 1) === 1)
}
