import { SqlError } from '../../errors/index.js'
import {
  outputsOf,
  type Aggregate,
  type Assignment,
  type Plan,
  type Query,
  type Recursion,
  type Scan,
  type Shared,
  type Sort,
  type Union,
} from '../../planner/index.js'
import { columnsIn, type Encoding, type Expr } from '../../spi/index.js'
import { sharedInts } from '../../vector/index.js'
import { StateLayout } from '../operators/aggregate/states.js'
import { aggregationInputs, byGroup, type Chunk, type Step } from '../pipeline.js'
import { constraintOf } from './constraint.js'
import * as f from './flow.js'
import type { Demand, Flow } from './flow.js'
import type { QueryRun } from './query-run.js'
import { ScanQueue } from './scan-queue.js'
import { scheduleJoin } from './schedule-join.js'
import { scheduleWindow } from './schedule-window.js'

/**
 * Turns a plan into pipelines as it runs. Whatever a node must see whole (a join's build side, the input of an
 * aggregation or a sort) is run first, so each later pipeline is made knowing real sizes and real keys.
 */
export async function runQuery(run: QueryRun, { plan, columns }: Query, encoding: Encoding): Promise<void> {
  const flow = await schedule(run, plan, { needed: f.alsoNeeding(new Set(), columns), keyFilters: [] })
  await f.drain(run, flow, { kind: 'result', columns, encoding })
}

const GROUPS_PER_MORSEL = 1 << 15

function schedule(run: QueryRun, plan: Plan, demand: Demand): Promise<Flow> {
  const make = () => scheduleNode(run, plan, demand)
  return run.profiler ? run.profiler.observe(plan, make) : make()
}

async function scheduleNode(run: QueryRun, plan: Plan, demand: Demand): Promise<Flow> {
  const reading = (exprs: readonly Expr[]) => f.alsoNeeding(demand.needed, columnsIn(exprs))
  switch (plan.kind) {
    case 'scan':
      return scheduleScan(run, plan, demand)
    case 'values':
      if (plan.rows.length === 0) return f.NO_ROWS
      return f.flowFrom({ source: { kind: 'values', rows: plan.rows }, columns: plan.columns }, [{}])
    case 'filter': {
      const input = await schedule(run, plan.input, { ...demand, needed: reading([plan.predicate]) })
      return f.withSteps(input, { kind: 'filter', predicate: plan.predicate })
    }
    case 'project':
      return scheduleProjection(run, plan.input, plan.assignments, demand)
    case 'union': {
      const flows = []
      for (const input of plan.inputs) flows.push(await scheduleBranch(run, plan, input, demand))
      return f.oneAfterAnother(...flows)
    }
    case 'shared':
      return scheduleShared(run, plan)
    case 'recursion':
      return scheduleRecursion(run, plan)
    case 'earlierRows': {
      const rounds = run.rounds.get(plan.recursion) ?? []
      return f.flowOfChunks(rounds.slice(plan.rounds === 'latest' ? -1 : 0).flat(), plan.columns, true)
    }
    case 'unnest': {
      const { input, ...step } = plan
      return f.withSteps(
        await schedule(run, input, { ...demand, needed: reading(plan.sources.map(({ expr }) => expr)) }),
        step,
      )
    }
    case 'window':
      return scheduleWindow(run, plan, demand, (input, inputDemand) => schedule(run, input, inputDemand))
    case 'limit': {
      const { offset, count = Infinity } = plan
      if (count === 0) return f.NO_ROWS
      const input = await schedule(run, plan.input, { ...demand, keyFilters: [] })
      return f.withSteps(input, {
        kind: 'limit',
        offset,
        end: offset + count,
        seen: new BigInt64Array(sharedInts(2).buffer),
      })
    }
    case 'aggregate':
      return scheduleAggregate(run, plan, demand)
    case 'sort':
      return scheduleSort(run, plan, demand)
    case 'join':
      return scheduleJoin(run, plan, demand, (input, inputDemand) => schedule(run, input, inputDemand))
    case 'apply':
      throw new TypeError('A subquery was not decorrelated')
  }
}

function scheduleScan(run: QueryRun, scan: Scan, demand: Demand): Flow {
  const { columns, table } = scan
  const keyFilters = demand.keyFilters.filter(({ column }) => columns.some(({ id }) => id === column.id))
  const request = {
    columns: columns.map(({ name }) => name),
    constraint: constraintOf(scan, keyFilters, run.options.timeZone),
  }
  const morsels = () => new ScanQueue(run, table, request)
  return { streams: [{ source: { kind: 'scan', keyFilters }, columns, steps: [], morsels }], blocks: [] }
}

const filtersBelow = (assignments: readonly Assignment[], { keyFilters }: Demand) =>
  f.translate(
    keyFilters,
    assignments.map(({ column, expr }) => ({ to: column, from: expr })),
  )

async function scheduleProjection(
  run: QueryRun,
  input: Plan,
  all: readonly Assignment[],
  demand: Demand,
): Promise<Flow> {
  const used = all.filter(({ column }) => demand.needed.has(column.id))
  const needed = f.alsoNeeding(new Set(), columnsIn(used.map(({ expr }) => expr)))
  const flow = await schedule(run, input, { needed, keyFilters: filtersBelow(all, demand) })
  const assignments = used.filter(({ column, expr }) => expr.kind !== 'column' || expr.id !== column.id)
  return assignments.length > 0 ? f.withSteps(flow, { kind: 'project', assignments }) : flow
}

function scheduleBranch(run: QueryRun, { columns }: Union | Recursion, input: Union['inputs'][number], demand: Demand) {
  const assignments = columns.map((column, i) => ({ column, expr: input.columns[i] }))
  return scheduleProjection(run, input.plan, assignments, demand)
}

async function scheduleShared(run: QueryRun, { input, columns }: Shared): Promise<Flow> {
  if (!run.shared.has(input)) {
    const stored = outputsOf(input)
    const flow = await schedule(run, input, { needed: f.alsoNeeding(new Set(), stored), keyFilters: [] })
    run.shared.set(input, (await f.drain(run, flow, { kind: 'store', columns: stored })).flat())
  }
  return f.flowOfChunks(run.shared.get(input)!, columns, true)
}

async function scheduleRecursion(run: QueryRun, plan: Recursion): Promise<Flow> {
  const { id, columns, inputs, maxDepth = Infinity } = plan
  const rounds: (readonly Chunk[])[] = []
  run.rounds.set(id, rounds)
  for (;;) {
    const demand = { needed: f.alsoNeeding(new Set(), columns), keyFilters: [] }
    const flow = await scheduleBranch(run, plan, inputs[Math.min(1, rounds.length)], demand)
    const chunks = (await f.drain(run, flow, { kind: 'store', columns })).flat()
    if (chunks.length === 0) return f.flowOfChunks(rounds.flat(), columns)
    if (rounds.length > maxDepth) throw new SqlError('NOT_SUPPORTED', `Recursion depth limit exceeded (${maxDepth})`)
    rounds.push(chunks)
  }
}

async function scheduleAggregate(run: QueryRun, { input, keys, calls }: Aggregate, demand: Demand): Promise<Flow> {
  const aggregation = { keys, calls }
  const needed = f.alsoNeeding(new Set(), columnsIn(aggregationInputs(aggregation)))
  const flow = await schedule(run, input, { needed, keyFilters: filtersBelow(keys, demand) })
  // All must divide their groups or none, and a stream that has ended cannot know what later ones will find.
  const crowded = sharedInts(1).fill(flow.streams.length > 1 ? 1 : 0)
  const chunks = (await f.drain(run, flow, { kind: 'aggregate', aggregation, crowded })).flat()
  // A scan may apply a filter to only some of a group's rows. What is left of such a group must go no further.
  const leftovers = demand.keyFilters
    .filter((filter) => keys.some(({ column }) => column.id === filter.column.id))
    .map((filter): Step => ({ kind: 'keyFilter', ...filter }))
  const morsels = keys.length === 0 ? [{ chunks }] : f.morselsOf(byGroup(chunks).values(), GROUPS_PER_MORSEL)
  const head = { source: { kind: 'groups', aggregation } as const, columns: new StateLayout(aggregation).columns }
  return f.flowFrom(head, morsels, [...leftovers, { kind: 'finishGroups', aggregation }])
}

async function scheduleSort(run: QueryRun, { input, keys, limit }: Sort, demand: Demand): Promise<Flow> {
  const needed = f.alsoNeeding(
    demand.needed,
    keys.map(({ column }) => column),
  )
  const flow = await schedule(run, input, { needed, keyFilters: limit === undefined ? demand.keyFilters : [] })
  const columns = outputsOf(input).filter(({ id }) => demand.needed.has(id))
  const chunks = await f.drainSorted(run, flow, { kind: 'sort', columns, keys, limit })
  return f.flowFrom({ source: { kind: 'runs' }, columns }, [{ chunks }])
}
