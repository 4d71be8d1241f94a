import type { Plan } from '../../planner/index.js'
import type { Column, Expr } from '../../spi/index.js'
import { isInteger, bitsOfType } from '../../types/index.js'
import type { Chunk, KeyFilter, Morsel, Pipeline, Sink, SortSink, Step } from '../pipeline.js'
import { queueOf, type MorselQueue, type QueryRun } from './query-run.js'

/** A pipeline that has no sink yet. */
export interface Stream extends Omit<Pipeline, 'sink'> {
  morsels(): MorselQueue
}

export type Scheduler = (plan: Plan, demand: Demand) => Promise<Flow>

/** The rows of a plan node, not yet produced: those of each stream, one stream after another. */
export interface Flow {
  readonly streams: readonly Stream[]
  /** The join tables that the streams read, as blocks of the arena. */
  readonly blocks: readonly number[]
}

/** What the nodes above ask of a plan node. */
export interface Demand {
  /** The ids of the columns that they read. */
  readonly needed: ReadonlySet<number>
  readonly keyFilters: readonly KeyFilter[]
}

export const NO_ROWS: Flow = { streams: [], blocks: [] }

export function flowFrom(
  head: Pick<Pipeline, 'source' | 'columns'>,
  morsels: readonly Morsel[],
  steps: readonly Step[] = [],
): Flow {
  return { streams: [{ ...head, steps, morsels: () => queueOf(morsels) }], blocks: [] }
}

export function withSteps(flow: Flow, ...steps: Step[]): Flow {
  return { ...flow, streams: flow.streams.map((stream) => ({ ...stream, steps: [...stream.steps, ...steps] })) }
}

export function oneAfterAnother(...flows: Flow[]): Flow {
  return { streams: flows.flatMap((flow) => flow.streams), blocks: flows.flatMap((flow) => flow.blocks) }
}

/** Runs a flow into a sink, and returns the chunks that each worker wrote for each stream. */
export async function drain(run: QueryRun, flow: Flow, sink: Sink): Promise<Chunk[][]> {
  const written: Chunk[][] = []
  for (const { morsels, ...head } of flow.streams)
    written.push(...(await run.runPipeline({ ...head, sink }, morsels())))
  for (const block of flow.blocks) run.resources.arena.free(block)
  return written
}

/** Runs a flow into a sort, and returns its runs. */
export async function drainSorted(run: QueryRun, flow: Flow, sink: SortSink): Promise<Chunk[]> {
  const written = await drain(run, flow, sink)
  // Each worker numbers its own runs from 0.
  return written.flatMap((own, i) => own.map((chunk) => ({ ...chunk, group: chunk.group * written.length + i })))
}

const ROWS_PER_MORSEL = 1 << 18

/** The rows of some chunks again. */
export function flowOfChunks(chunks: readonly Chunk[], columns: readonly Column[], keep = false): Flow {
  return flowFrom(
    { source: { kind: 'chunks', keep }, columns },
    morselsOf(
      chunks.map((chunk) => [chunk]),
      ROWS_PER_MORSEL,
    ),
  )
}

export const alsoNeeding = (needed: ReadonlySet<number>, columns: readonly Column[]): ReadonlySet<number> =>
  new Set([...needed, ...columns.map(({ id }) => id)])

/** The column that has the same values as the expression, if there is one. */
export function columnUnder(expr: Expr): Column | undefined {
  if (expr.kind === 'column') return expr
  if (expr.kind !== 'cast') return undefined
  const [{ type }] = expr.args
  const widens = isInteger(type) && isInteger(expr.type) && bitsOfType(type) <= bitsOfType(expr.type)
  return widens ? columnUnder(expr.args[0]) : undefined
}

/** Restates filters on `to` columns as filters on the `from` columns that have the same values. */
export function translate(filters: readonly KeyFilter[], pairs: readonly { to: Expr; from: Expr }[]): KeyFilter[] {
  return filters.flatMap(({ column: { id }, set }) =>
    pairs.flatMap(({ to, from }) => {
      const column = columnUnder(to)?.id === id ? columnUnder(from) : undefined
      return column ? [{ column, set }] : []
    }),
  )
}

/** Joins groups of chunks into morsels of at least `rows` rows, since each morsel costs a trip to the main thread. */
export function morselsOf(groups: Iterable<readonly Chunk[]>, rows: number): Morsel[] {
  const morsels: { chunks: Chunk[] }[] = []
  let size = Infinity
  for (const group of groups) {
    if (size >= rows) {
      morsels.push({ chunks: [] })
      size = 0
    }
    for (const chunk of group) {
      morsels[morsels.length - 1].chunks.push(chunk)
      size += chunk.rows
    }
  }
  return morsels
}
