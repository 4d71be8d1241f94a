import type { Apply, Assignment, ColumnFactory, FrameBound, Plan, WindowCall } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import { assign, columnsOf, eachOnce, extend, sortKeys, type Ordering } from './plans.js'

export interface WindowStep {
  readonly kind: 'window'
  readonly partitionBy: readonly Expr[]
  readonly orderBy: readonly Ordering[]
  readonly calls: WindowCall[]
}

/** What must join the plan before an expression can be evaluated over it. */
export type Step = Omit<Apply, 'input'> | WindowStep | { readonly kind: 'compute'; readonly assignment: Assignment }

export function takeStep(factory: ColumnFactory, input: Plan, step: Step): Plan {
  if (step.kind === 'apply') return { ...step, input }
  if (step.kind === 'compute') return extend(input, [step.assignment])
  const partitions = assign(factory, input, step.partitionBy)
  const sorted = sortKeys(factory, extend(input, partitions), step.orderBy)
  return { ...step, input: sorted.input, partitionBy: columnsOf(eachOnce(partitions)), orderBy: sorted.keys }
}

/** Changes the step's own expressions, but not those inside its subquery. */
export function mapStep(step: Step, change: (expr: Expr) => Expr): Step {
  switch (step.kind) {
    case 'compute':
      return { ...step, assignment: { ...step.assignment, expr: change(step.assignment.expr) } }
    case 'apply':
      return step.use.kind === 'any' ? { ...step, use: { ...step.use, test: change(step.use.test) } } : step
    case 'window':
      return {
        ...step,
        partitionBy: step.partitionBy.map(change),
        orderBy: step.orderBy.map((ordering) => ({ ...ordering, expr: change(ordering.expr) })),
        calls: step.calls.map(({ args, filter, frame, ...call }) => ({
          ...call,
          args: args.map(change),
          filter: filter && change(filter),
          frame: { ...frame, start: mapBound(frame.start, change), end: mapBound(frame.end, change) },
        })),
      }
  }
}

function mapBound(bound: FrameBound, change: (expr: Expr) => Expr): FrameBound {
  if (!('offset' in bound)) return bound
  const { kind, offset, range } = bound
  return { kind, offset: change(offset), range: range && { key: change(range.key), boundary: change(range.boundary) } }
}
