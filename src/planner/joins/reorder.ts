import { filter, isPassThrough, join, project } from '../build.js'
import { estimateScan, type ColumnEstimate, type Estimate } from '../estimates/estimate.js'
import { estimateOperator } from '../estimates/operators.js'
import { orderConjuncts } from '../estimates/ordering.js'
import { predicate, substitute } from '../exprs.js'
import type { TableStatistics } from '../../spi/index.js'
import { outputsOf, type Join, type Plan, type Scan } from '../plan.js'
import { mapChildren } from '../tree.js'
import { Edges, indexOfLast } from './edges.js'
import { joinGraphOf } from './graph.js'
import { findCheapestTree } from './search.js'
import { TreeBuilder, type Tree } from './trees.js'

interface Estimated {
  readonly plan: Plan
  readonly estimate: Estimate
}

type Statistics = ReadonlyMap<Scan, TableStatistics>

/** Chooses the order of every tree of joins, and which side of each join is built. */
export const reorderJoins = (plan: Plan, statistics: Statistics): Plan => visit(plan, statistics).plan

function visit(plan: Plan, statistics: Statistics): Estimated {
  if (plan.kind === 'apply') throw new Error('Joins are ordered after subqueries have become joins')
  if (plan.kind === 'join') return reorder(plan, statistics)
  const inputs: Estimate[] = []
  let node = mapChildren(plan, (child) => {
    const { plan, estimate } = visit(child, statistics)
    inputs.push(estimate)
    return plan
  })
  const estimate = plan.kind === 'scan' ? estimateScan(plan, statistics.get(plan)!) : estimateOperator(plan, inputs)
  if (node.kind === 'filter') node = { ...node, predicate: orderConjuncts(node.predicate, inputs[0]) }
  if (node.kind === 'scan' || node.kind === 'filter' || node.kind === 'aggregate') {
    node = { ...node, estimatedRows: estimate.rows }
  }
  return { plan: node, estimate }
}

function reorder(root: Join, statistics: Statistics): Estimated {
  const graph = joinGraphOf(root)
  const inputs = graph.relations.map(({ plan }) => visit(plan, statistics))
  const builder = new TreeBuilder(
    new Edges(
      graph,
      inputs.map(({ estimate }) => estimate),
    ),
  )
  const tree = findCheapestTree(builder)

  const joined = filter(planOf(tree, builder, inputs), graph.finalConditions)
  const assignments = outputsOf(root).map((column) => ({ column, expr: substitute(column, graph.renames) }))
  const columns = joinedColumns(builder.edges)
  const estimate = { rows: tree.rows, work: tree.cost, columns }
  if (assignments.every(isPassThrough)) return { plan: joined, estimate }
  const plan = project(joined, assignments)
  return { plan, estimate: estimateOperator(plan, [estimate]) }
}

function planOf(tree: Tree, builder: TreeBuilder, inputs: readonly Estimated[]): Plan {
  if (!tree.left) return inputs[indexOfLast(tree.relations)].plan
  const { type, attachment, rows: estimatedRows } = tree
  const [left, right] = [planOf(tree.left, builder, inputs), planOf(tree.right, builder, inputs)]
  const predicates = builder.predicatesJoining(tree.left, tree.right).map(({ expr }) => expr)
  if (attachment) return filter({ ...attachment.join, type, left, right, estimatedRows }, predicates)
  const equalities = builder.classKeys(tree.left, tree.right).map(([a, b]) => predicate('=', a.expr, b.expr))
  return { ...join(type, left, right, [...predicates, ...equalities]), estimatedRows }
}

/** A join adds no values to a column, and leaves columns that it makes equal with only the values that they share. */
function joinedColumns({ estimates, classes }: Edges): Map<number, ColumnEstimate> {
  const columns = new Map<number, ColumnEstimate>()
  for (const { rows, columns: own } of estimates) {
    for (const [id, column] of own) columns.set(id, column.distinct > rows ? { ...column, distinct: rows } : column)
  }
  for (const { members } of classes) {
    const distinct = Math.min(...members.map(({ column }) => column.distinct))
    const population = Math.min(...members.map(({ spread }) => spread))
    for (const { expr, column } of members)
      if (expr.kind === 'column') columns.set(expr.id, { ...column, distinct, population })
  }
  return columns
}
