import { columnsIn, type Column, type Expr } from '../spi/index.js'
import { idsOf, mapShared, memoized, substitute } from './exprs.js'
import { outputsOf } from './plan.js'
import type { AggregateCall, Assignment, ColumnFactory, FrameBound, Plan, SortKey } from './plan.js'

/** Walking and copying plans. A new kind of node is taught here once, for every rule. */

/** The same node if no child changes. */
export function mapChildren(plan: Plan, change: (child: Plan) => Plan): Plan {
  switch (plan.kind) {
    case 'scan':
    case 'values':
    case 'earlierRows':
      return plan
    case 'shared':
    case 'window':
    case 'unnest':
    case 'filter':
    case 'project':
    case 'aggregate':
    case 'sort':
    case 'limit': {
      const input = change(plan.input)
      return input === plan.input ? plan : { ...plan, input }
    }
    case 'join': {
      const left = change(plan.left)
      const right = change(plan.right)
      return left === plan.left && right === plan.right ? plan : { ...plan, left, right }
    }
    case 'apply': {
      const input = change(plan.input)
      const subquery = change(plan.subquery)
      return input === plan.input && subquery === plan.subquery ? plan : { ...plan, input, subquery }
    }
    case 'union':
    case 'recursion': {
      const inputs = mapShared(plan.inputs, (input) => {
        const changed = change(input.plan)
        return changed === input.plan ? input : { ...input, plan: changed }
      })
      return inputs === plan.inputs ? plan : { ...plan, inputs }
    }
  }
}

export function childrenOf(plan: Plan): Plan[] {
  const children: Plan[] = []
  mapChildren(plan, (child) => (children.push(child), child))
  return children
}

/** The plan and all below it. */
export function nodesOf(plan: Plan): Plan[] {
  const nodes: Plan[] = []
  const visit = (node: Plan): Plan => (nodes.push(node), mapChildren(node, visit))
  visit(plan)
  return nodes
}

const same = <T>(value: T): T => value

/** Changes one node's expressions, and the columns that it makes or names outside of any expression. */
export function mapExprs(plan: Plan, change: (expr: Expr) => Expr, rename: (column: Column) => Column = same): Plan {
  const assign = ({ column, expr }: Assignment) => ({ column: rename(column), expr: change(expr) })
  const sortKey = (key: SortKey) => ({ ...key, column: rename(key.column) })
  const callParts = ({ column, args, filter }: AggregateCall) => ({
    column: rename(column),
    args: args.map(change),
    filter: filter && change(filter),
  })
  switch (plan.kind) {
    case 'scan':
    case 'earlierRows':
    case 'shared':
      return { ...plan, columns: plan.columns.map(rename) }
    case 'values':
      return { ...plan, columns: plan.columns.map(rename), rows: plan.rows.map((row) => row.map(change)) }
    case 'filter':
      return { ...plan, predicate: change(plan.predicate) }
    case 'project':
      return { ...plan, assignments: plan.assignments.map(assign) }
    case 'aggregate': {
      const calls = plan.calls.map((call) => ({
        ...call,
        ...callParts(call),
        orderBy: call.orderBy?.map((key) => ({ ...key, expr: change(key.expr) })),
      }))
      return { ...plan, keys: plan.keys.map(assign), calls }
    }
    case 'window': {
      const calls = plan.calls.map(({ frame, ...call }) => ({
        ...call,
        ...callParts(call),
        frame: { ...frame, start: mapBound(frame.start, change), end: mapBound(frame.end, change) },
      }))
      return { ...plan, partitionBy: plan.partitionBy.map(rename), orderBy: plan.orderBy.map(sortKey), calls }
    }
    case 'unnest': {
      const sources = plan.sources.map((source) => ({
        ...source,
        expr: change(source.expr),
        columns: source.columns.map(rename),
      }))
      return { ...plan, sources, ordinality: plan.ordinality && rename(plan.ordinality) }
    }
    case 'join': {
      const keys = plan.keys.map((key) => ({ ...key, left: change(key.left), right: change(key.right) }))
      return {
        ...plan,
        keys,
        condition: plan.condition && change(plan.condition),
        mark: plan.mark && rename(plan.mark),
      }
    }
    case 'apply': {
      const { use } = plan
      if (use.kind === 'scalar') return plan
      if (use.kind === 'lateral') return { ...plan, use: { ...use, condition: use.condition && change(use.condition) } }
      const result = rename(use.result)
      return { ...plan, use: use.kind === 'any' ? { ...use, result, test: change(use.test) } : { ...use, result } }
    }
    case 'sort':
      return { ...plan, keys: plan.keys.map(sortKey) }
    case 'limit':
      return plan
    case 'union':
    case 'recursion': {
      const inputs = plan.inputs.map((input) => ({ ...input, columns: input.columns.map(rename) }))
      return { ...plan, columns: plan.columns.map(rename), inputs }
    }
  }
}

function mapBound(bound: FrameBound, change: (expr: Expr) => Expr): FrameBound {
  if (!('offset' in bound)) return bound
  const range = bound.range && { key: change(bound.range.key), boundary: change(bound.range.boundary) }
  return { ...bound, offset: change(bound.offset), range }
}

/** All that one node reads. */
export function exprsOf(plan: Plan): Expr[] {
  if (plan.kind === 'sort') return plan.keys.map(({ column }) => column)
  if ('inputs' in plan) return plan.inputs.flatMap(({ columns }) => columns)
  const exprs: Expr[] = plan.kind === 'window' ? [...plan.partitionBy, ...plan.orderBy.map(({ column }) => column)] : []
  mapExprs(plan, (expr) => (exprs.push(expr), expr))
  return exprs
}

export const outputIds: (plan: Plan) => ReadonlySet<number> = memoized((plan) => idsOf(outputsOf(plan)))

/** The columns of enclosing queries that the plan reads. */
export const freeColumns: (plan: Plan) => readonly Column[] = memoized((plan) => {
  const children = childrenOf(plan)
  const read = columnsIn([...exprsOf(plan), ...children.flatMap(freeColumns)])
  return read.filter(({ id }) => !children.some((child) => outputIds(child).has(id)))
})

/** The same plan with columns of its own, and what each of the original's columns became. */
export function copyPlan(plan: Plan, factory: ColumnFactory): { plan: Plan; copies: ReadonlyMap<number, Column> } {
  const copies = new Map<number, Column>()
  const rename = (column: Column): Column => {
    const copy = copies.get(column.id) ?? factory.create(column.name, column.type)
    copies.set(column.id, copy)
    return copy
  }
  const copy = (node: Plan): Plan => mapExprs(mapChildren(node, copy), (expr) => substitute(expr, copies), rename)
  return { plan: copy(plan), copies }
}
