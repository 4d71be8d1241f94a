import { SqlError } from '../../errors/index.js'
import { outputsOf, type Join, type JoinType, type Plan } from '../../planner/index.js'
import { columnsIn, literal, type Column } from '../../spi/index.js'
import { sharedInts } from '../../vector/index.js'
import { joinTableSize } from '../operators/join/table.js'
import {
  byGroup,
  emitsBuildRows,
  type Chunk,
  type HashJoin,
  type JoinTable,
  type KeyFilter,
  type Probe,
} from '../pipeline.js'
import { budgetOf, bytesOfQueries } from '../workspace.js'
import * as f from './flow.js'
import type { Demand, Flow } from './flow.js'
import type { QueryRun } from './query-run.js'

/** A join's table is built whole if queries then hold no more than this share of the arena. */
const SHARE_FOR_TABLES = 0.6
const ALWAYS_FITS = 1 << 20
const MOST_PARTITION_BITS = 8

/** The types in which a left row with no match has no effect. */
const DROPS_UNMATCHED: readonly JoinType[] = ['inner', 'semi', 'right', 'rightSemi', 'rightAnti']
/** The types in which dropping a row of that side drops its output rows, and changes no others. */
const FILTERS_LEFT: readonly JoinType[] = ['inner', 'left', 'single', 'semi', 'anti', 'mark']
const FILTERS_RIGHT: readonly JoinType[] = ['inner', 'right', 'rightSemi', 'rightAnti']

export async function scheduleJoin(run: QueryRun, plan: Join, demand: Demand, schedule: f.Scheduler): Promise<Flow> {
  const { type, condition, mark, nullAware } = plan
  const inputs = [...plan.keys.flatMap(({ left, right }) => [left, right]), ...(condition ? [condition] : [])]
  const needed = f.alsoNeeding(demand.needed, columnsIn(inputs))
  const neededOf = (side: Plan, ids: ReadonlySet<number>) => outputsOf(side).filter(({ id }) => ids.has(id))
  const inherited = inheritedFilters(plan, demand.keyFilters)

  const keys = plan.keys.map(({ left, right, nullsMatch = false }) => ({
    probe: left,
    build: right.kind === 'column' ? right : run.newColumn(right.type),
    nullsMatch,
  }))
  const payload = neededOf(plan.right, f.alsoNeeding(demand.needed, columnsIn(condition ? [condition] : [])))
  const buildColumns = columnsIn([...keys.map(({ build }) => build), ...payload])
  const join: HashJoin = { type, condition, mark, nullAware, keys, buildColumns }

  const assignments = keys.map(({ build }, i) => ({ column: build, expr: plan.keys[i].right }))
  const right = await schedule(plan.right, { needed, keyFilters: inherited.right })
  const stored = await f.drain(run, f.withSteps(right, { kind: 'project', assignments }), {
    kind: 'store',
    columns: buildColumns,
  })
  const chunks = stored.flat()
  if (chunks.length === 0 && DROPS_UNMATCHED.includes(type)) return f.NO_ROWS

  const table = await buildIfItFits(run, join, chunks)
  if (!table) {
    const scheduleLeft = () => schedule(plan.left, { needed, keyFilters: inherited.left })
    return joinByPartition(run, join, chunks, scheduleLeft, neededOf(plan.left, needed), neededOf(plan, demand.needed))
  }
  const own = DROPS_UNMATCHED.includes(type) ? filtersOf(join, table) : []
  const probe: Probe = { kind: 'probe', join, table }
  const probed = f.withSteps(await schedule(plan.left, { needed, keyFilters: [...own, ...inherited.left] }), probe)
  const held = { streams: [], blocks: table.blocks }
  if (!emitsBuildRows(join)) return f.oneAfterAnother(probed, held)

  const buildRows = f.flowFrom({ source: { kind: 'buildRows', probe }, columns: buildColumns }, [{}])
  if (type === 'right' || type === 'full') {
    const nulls = neededOf(plan.left, demand.needed).map((column) => ({ column, expr: literal(column.type, null) }))
    return f.oneAfterAnother(probed, f.withSteps(buildRows, { kind: 'project', assignments: nulls }), held)
  }
  await f.drain(run, probed, { kind: 'store', columns: [] })
  return f.oneAfterAnother(buildRows, held)
}

/** Shares out the filters of the joins above. Across an inner or semi join, one on a key holds for its twin too. */
function inheritedFilters({ type, left, right, keys }: Join, filters: readonly KeyFilter[]) {
  const on = (side: Plan) => filters.filter(({ column }) => outputsOf(side).some(({ id }) => id === column.id))
  const onLeft = FILTERS_LEFT.includes(type) ? on(left) : []
  const onRight = FILTERS_RIGHT.includes(type) ? on(right) : []
  if (type !== 'inner' && type !== 'semi' && type !== 'rightSemi') return { left: onLeft, right: onRight }
  const toRight = f.translate(
    onLeft,
    keys.map((key) => ({ to: key.left, from: key.right })),
  )
  const toLeft = f.translate(
    onRight,
    keys.map((key) => ({ to: key.right, from: key.left })),
  )
  return { left: [...onLeft, ...toLeft], right: [...onRight, ...toRight] }
}

function filtersOf({ keys }: HashJoin, { keySets }: JoinTable): KeyFilter[] {
  return keys.flatMap(({ probe }, i) => {
    const [column, set] = [f.columnUnder(probe), keySets[i]]
    return column && set ? [{ column, set }] : []
  })
}

async function buildIfItFits(run: QueryRun, join: HashJoin, chunks: readonly Chunk[]): Promise<JoinTable | undefined> {
  const { arena, pool, settings } = run.resources
  const size = joinTableSize(chunks)
  const canPartition = join.keys.length > 0 && chunks.length > 0
  const fits = size < ALWAYS_FITS || bytesOfQueries(arena) + size < arena.capacity * SHARE_FOR_TABLES
  if (canPartition && (settings.alwaysSpill || !fits)) return undefined
  try {
    return (await run.call(pool.available()[0], { kind: 'buildTable', join, chunks })).table
  } catch (error) {
    if (canPartition && error instanceof SqlError && error.code === 'EXCEEDED_LOCAL_MEMORY_LIMIT') return undefined
    throw error
  }
}

/** Divides both sides by the hash of their keys, so that each worker can join one partition at a time by itself. */
async function joinByPartition(
  run: QueryRun,
  join: HashJoin,
  buildChunks: readonly Chunk[],
  scheduleLeft: () => Promise<Flow>,
  probeColumns: readonly Column[],
  columns: readonly Column[],
): Promise<Flow> {
  const { arena, settings } = run.resources
  const wanted = Math.ceil(Math.log2(joinTableSize(buildChunks) / budgetOf(arena, settings)))
  const bits = settings.alwaysSpill ? 2 : Math.max(2, Math.min(wanted, MOST_PARTITION_BITS))
  const partition = async (flow: Flow, stored: readonly Column[], side: 'build' | 'probe') => {
    const keys = join.keys.map((key) => ({ expr: key[side], nullMatchesNothing: !key.nullsMatch }))
    const sawNull = sharedInts(1)
    const written = await f.drain(run, flow, { kind: 'store', columns: stored, partitioning: { keys, bits, sawNull } })
    return { partitions: byGroup(written.flat()), hasNullKey: sawNull[0] !== 0 }
  }
  const right = await partition(f.flowOfChunks(buildChunks, join.buildColumns), join.buildColumns, 'build')
  const left = await partition(await scheduleLeft(), probeColumns, 'probe')
  const pairs = Array.from({ length: 1 << bits }, (_, i) => ({
    chunks: left.partitions.get(i),
    buildChunks: right.partitions.get(i),
  }))
  const build = { isEmpty: false, hasNullKey: right.hasNullKey }
  return f.flowFrom(
    { source: { kind: 'partitionedJoin', join, probeColumns, build }, columns },
    pairs.filter((pair) => pair.chunks ?? pair.buildChunks),
  )
}
