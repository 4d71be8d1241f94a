import { isWindowFunction } from '../../functions/index.js'
import {
  outputsOf,
  type Assignment,
  type Frame,
  type FrameBound,
  type Window,
  type WindowCall,
} from '../../planner/index.js'
import { columnsIn, type Expr } from '../../spi/index.js'
import { sharedInts } from '../../vector/index.js'
import { StateLayout } from '../operators/aggregate/states.js'
import { byGroup, identityOf, inputsOfCall, inputsOfFrame, type SortSink, type Windowing } from '../pipeline.js'
import * as f from './flow.js'
import type { QueryRun } from './query-run.js'

const PARTITION_BITS = 5
const ROWS_PER_MORSEL = 1 << 14

/** Partitions are divided among the workers by hash. With no partitions, all sort, and one goes through the rows. */
export async function scheduleWindow(
  run: QueryRun,
  plan: Window,
  demand: f.Demand,
  schedule: f.Scheduler,
): Promise<f.Flow> {
  const { partitionBy, orderBy } = plan
  const assignments: Assignment[] = []
  const calls = plan.calls.map((call) =>
    withArguments(call, (expr) => {
      if (expr.kind === 'column' || expr.kind === 'literal' || expr.kind === 'lambda') return expr
      const column = run.newColumn(expr.type)
      assignments.push({ column, expr })
      return column
    }),
  )
  const payload = outputsOf(plan.input).filter(({ id }) => demand.needed.has(id))
  const keys = [...partitionBy.map((column) => ({ column, descending: false, nullsFirst: false })), ...orderBy]
  const inputs = calls.flatMap((call) => [...inputsOfCall(call), ...inputsOfFrame(call.frame)])
  const columns = columnsIn([...payload, ...inputs, ...keys.map(({ column }) => column)])
  const sort: SortSink = { kind: 'sort', columns, keys, partitionKeys: partitionBy.length }
  const functions = calls.filter(({ name }) => isWindowFunction(name))
  const windowing: Windowing = {
    sort,
    payload,
    functions,
    aggregates: byFrame(calls.filter((call) => !functions.includes(call))),
  }

  const needed = f.alsoNeeding(new Set(), columnsIn([...columns, ...assignments.map(({ expr }) => expr)]))
  const flow = f.withSteps(await schedule(plan.input, { needed, keyFilters: [] }), { kind: 'project', assignments })
  const divide = async () => {
    const partitioning = { keys: partitionBy.map((expr) => ({ expr })), bits: PARTITION_BITS, sawNull: sharedInts(1) }
    const written = await f.drain(run, flow, { kind: 'store', columns, partitioning })
    return f.morselsOf(byGroup(written.flat()).values(), ROWS_PER_MORSEL)
  }
  const morsels = partitionBy.length > 0 ? await divide() : [{ chunks: await f.drainSorted(run, flow, sort) }]

  const states = windowing.aggregates.flatMap(({ aggregation }) => new StateLayout(aggregation).columns)
  const head = {
    source: { kind: 'window', windowing } as const,
    columns: [...payload, ...functions.map(({ column }) => column), ...states],
  }
  return f.flowFrom(
    head,
    morsels,
    windowing.aggregates.map(({ aggregation }) => ({ kind: 'finishGroups', aggregation })),
  )
}

function withArguments(call: WindowCall, change: (expr: Expr) => Expr): WindowCall {
  const bound = (old: FrameBound): FrameBound => {
    if (!('offset' in old)) return old
    const range = old.range && { key: change(old.range.key), boundary: change(old.range.boundary) }
    return { ...old, offset: change(old.offset), range }
  }
  const frame = { ...call.frame, start: bound(call.frame.start), end: bound(call.frame.end) }
  return { ...call, args: call.args.map(change), filter: call.filter && change(call.filter), frame }
}

function byFrame(calls: readonly WindowCall[]): Windowing['aggregates'] {
  const groups = new Map<string, { frame: Frame; aggregation: { keys: []; calls: WindowCall[] } }>()
  for (const call of calls) {
    const group = groups.get(identityOf(call.frame)) ?? { frame: call.frame, aggregation: { keys: [], calls: [] } }
    group.aggregation.calls.push(call)
    groups.set(identityOf(call.frame), group)
  }
  return [...groups.values()]
}
