import { js } from '../../codegen/index.js'
import { argsOf, columnsIn, type Column, type Expr } from '../../spi/index.js'
import { emitExpr, emitWhere, isVolatile } from '../loop/expression.js'
import { outputTo, selectColumns } from '../loop/output.js'
import { extend, slotIn, slotOf } from '../loop/row.js'
import { Stage, type Consumer, type Operator, type Prelude, type Terminal } from '../loop/stage.js'
import { StateLayout } from '../operators/aggregate/states.js'
import { keyFilterOperator } from '../operators/join/key-filters.js'
import { limitTo } from '../operators/limit.js'
import { multipliesRows, probeOperator } from '../operators/join/probe.js'
import { unnestOperator } from '../operators/unnest.js'
import type { LimitStep, Step } from '../pipeline.js'
import type { Workspace } from '../workspace.js'

/** V8 does not optimize very large functions, so a loop takes no more steps once it has this many expression nodes. */
const LARGEST_LOOP = 300

/** Batches hold about this many values at most, however many columns they have. */
const VALUES_PER_BATCH = 1 << 18

/** The far end of a chain of stages. */
export interface Ending {
  /** The columns that it uses. */
  readonly reads: readonly Column[]
  /** `keepsEveryRow` says that the last loop neither drops nor repeats rows. */
  terminal(keepsEveryRow: boolean): Terminal
}

export function endIn(space: Workspace, consumer: Consumer, columns: readonly Column[]): Ending {
  return {
    reads: columns,
    terminal: (keepsEveryRow) => outputTo(consumer, selectColumns(columns), space.lease(), keepsEveryRow),
  }
}

/** Fuses steps into as few loops as it may, and returns the first. */
export function chainStages(
  space: Workspace,
  columns: readonly Column[],
  steps: readonly Step[],
  ending: Ending,
  prelude?: Prelude,
): Consumer {
  const fused = steps.slice(0, countFusable(steps)) as FusedStep[]
  const rest = steps.slice(fused.length)
  if (rest.length > 0) {
    const used = new Set(columnsIn([...rest.flatMap(exprsOf), ...ending.reads]).map(({ id }) => id))
    const passed = [...columns, ...fused.flatMap(columnsAddedBy)].filter(({ id }) => used.delete(id))
    const [first] = rest
    const next =
      first.kind === 'limit'
        ? limitTo(chainStages(space, passed, rest.slice(1), ending), first)
        : chainStages(space, passed, rest, ending)
    ending = endIn(space, next, passed)
  }
  const keepsEveryRow = !prelude && fused.every(({ kind }) => kind === 'project' || kind === 'finishGroups')
  const rowsPerRun = Math.min(space.settings.batchRows, Math.ceil(VALUES_PER_BATCH / (ending.reads.length + 1)))
  return new Stage(
    space.timeZone,
    columns,
    fused.map((step) => operatorOf(space, step)),
    ending.terminal(keepsEveryRow),
    rowsPerRun,
    prelude,
  )
}

/** A loop that pauses in a fan-out runs its earlier steps again for that row, so they must give the same once more. */
function countFusable(steps: readonly Step[]): number {
  let canPause = true
  let size = 0
  for (const [i, step] of steps.entries()) {
    const multiplies = step.kind === 'unnest' || (step.kind === 'probe' && multipliesRows(step))
    if (step.kind === 'limit' || (multiplies && !canPause) || size > LARGEST_LOOP) return i
    if (multiplies || step.kind === 'count' || exprsOf(step).some(isVolatile)) canPause = false
    size += sizeOf(exprsOf(step)) + (step.kind === 'probe' ? 20 : 0)
  }
  return steps.length
}

const sizeOf = (exprs: readonly Expr[]): number => exprs.reduce((size, expr) => size + 1 + sizeOf(argsOf(expr)), 0)

type FusedStep = Exclude<Step, LimitStep>

function operatorOf(space: Workspace, step: FusedStep): Operator {
  switch (step.kind) {
    case 'filter':
      return ({ g }, row, next) => emitWhere(g, step.predicate, row, () => next(row))
    case 'project':
      return ({ g }, row, next) => {
        const slot = (expr: Expr) => (expr.kind === 'column' ? slotIn(row, expr) : slotOf(emitExpr(g, expr, row)))
        next(extend(row, columnsAddedBy(step), (_, i) => slot(step.assignments[i].expr)))
      }
    case 'keyFilter':
      return keyFilterOperator(step)
    case 'finishGroups':
      return new StateLayout(step.aggregation).finish
    case 'probe':
      return probeOperator(step)
    case 'unnest':
      return unnestOperator(step)
    case 'count':
      return ({ g }, row, next) => {
        g.run(js`${g.bind(step.rows)}[${g.readInt(() => space.worker)}]++`)
        next(row)
      }
  }
}

function exprsOf(step: Step): readonly Expr[] {
  switch (step.kind) {
    case 'filter':
      return [step.predicate]
    case 'project':
      return step.assignments.map(({ expr }) => expr)
    case 'keyFilter':
      return [step.column]
    case 'finishGroups':
      return new StateLayout(step.aggregation).columns
    case 'probe':
      return [...step.join.keys.map(({ probe }) => probe), ...(step.join.condition ? [step.join.condition] : [])]
    case 'unnest':
      return step.sources.map(({ expr }) => expr)
    case 'limit':
    case 'count':
      return []
  }
}

function columnsAddedBy(step: Step): readonly Column[] {
  if (step.kind === 'project') return step.assignments.map(({ column }) => column)
  if (step.kind === 'finishGroups') return step.aggregation.calls.map(({ column }) => column)
  if (step.kind === 'unnest')
    return [...step.sources.flatMap(({ columns }) => columns), ...(step.ordinality ? [step.ordinality] : [])]
  if (step.kind !== 'probe') return []
  return step.join.mark ? [step.join.mark] : step.join.buildColumns
}
