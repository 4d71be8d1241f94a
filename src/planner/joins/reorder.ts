import type { TableStatistics } from '../../spi/index.js'
import { filter, isPassThrough, join, project } from '../build.js'
import { estimateScan, withAvoidableCost, type ColumnEstimate, type Estimate } from '../estimates/estimate.js'
import { estimateOperator } from '../estimates/operators.js'
import { orderConjuncts } from '../estimates/ordering.js'
import { predicate, substitute } from '../exprs.js'
import { outputsOf, type Aggregate, type ColumnFactory, type Join, type Plan, type Scan } from '../plan.js'
import { mapChildren } from '../tree.js'
import { Edges, indexOfLast } from './edges.js'
import { isReorderable, joinGraphOf, type JoinGraph } from './graph.js'
import { preAggregationsOf, type PreAggregation } from './pre-aggregation.js'
import { findCheapestTree } from './search.js'
import { avoidableIn, TreeBuilder, type Tree } from './trees.js'

interface Estimated {
  readonly plan: Plan
  readonly estimate: Estimate
}

/** An extra aggregate must leave no more than this share of its rows, or errors of estimation may outweigh its gain. */
const MOST_GROUPS_PER_ROW = 0.8

/** Chooses the order of every tree of joins, which side of each is built, and whether to aggregate below it. */
export function reorderJoins(plan: Plan, statistics: ReadonlyMap<Scan, TableStatistics>, factory: ColumnFactory): Plan {
  return new Chooser(statistics, factory).bestOf(plan).plan
}

class Chooser {
  readonly #known = new Map<Plan, Estimated>()

  constructor(
    private readonly statistics: ReadonlyMap<Scan, TableStatistics>,
    private readonly factory: ColumnFactory,
  ) {}

  bestOf(plan: Plan): Estimated {
    const best = this.#known.get(plan) ?? this.#settle(this.#choose(plan))
    this.#known.set(plan, best)
    return best
  }

  #choose(plan: Plan): Estimated {
    switch (plan.kind) {
      case 'apply':
      case 'shared':
        throw new Error('Joins are ordered after subqueries have become joins, and before plans are shared')
      case 'scan': {
        const estimate = estimateScan(plan, this.statistics.get(plan)!)
        return { plan: { ...plan, estimatedRows: estimate.rows }, estimate }
      }
      case 'join':
        return this.#chooseJoins(plan)
      case 'aggregate':
        return this.#chooseAggregate(plan)
      default:
        return this.#overBestInputs(plan)
    }
  }

  #overBestInputs(plan: Exclude<Plan, { kind: 'apply' | 'shared' | 'scan' | 'join' }>): Estimated {
    const inputs: Estimate[] = []
    let node = mapChildren(plan, (child) => {
      const best = this.bestOf(child)
      inputs.push(best.estimate)
      return best.plan
    })
    const estimate = estimateOperator(plan, inputs)
    if (node.kind === 'filter') node = { ...node, predicate: orderConjuncts(node.predicate, inputs[0]) }
    if (node.kind === 'filter' || node.kind === 'aggregate') node = { ...node, estimatedRows: estimate.rows }
    return this.#settle({ plan: node, estimate })
  }

  #chooseJoins(root: Join): Estimated {
    const graph = joinGraphOf(root)
    const joined = this.#join(graph)
    const assignments = outputsOf(root).map((column) => ({ column, expr: substitute(column, graph.renames) }))
    return assignments.every(isPassThrough) ? joined : this.bestOf(project(joined.plan, assignments))
  }

  #join(graph: JoinGraph): Estimated {
    const inputs = graph.relations.map(({ plan }) => this.bestOf(plan))
    if (inputs.length === 1) return this.bestOf(filter(inputs[0].plan, graph.conditions))
    const edges = new Edges(
      graph,
      inputs.map(({ estimate }) => estimate),
    )
    const builder = new TreeBuilder(edges)
    const tree = findCheapestTree(builder)
    const plan = filter(planOf(tree, builder, inputs), graph.finalConditions)
    return this.#settle({ plan, estimate: { rows: tree.rows, cost: tree.cost, columns: joinedColumns(tree, edges) } })
  }

  #chooseAggregate(node: Aggregate): Estimated {
    const plain = this.#overBestInputs(node)
    if (node.input.kind !== 'join' || !isReorderable(node.input)) return plain
    const graph = joinGraphOf(node.input)
    const rowsOf = ({ plan }: { plan: Plan }) => this.bestOf(plan).estimate.rows
    return preAggregationsOf(node, graph, rowsOf, this.factory)
      .flatMap((choice) => this.#inTwoSteps(choice) ?? [])
      .reduce((a, b) => (b.estimate.cost < a.estimate.cost ? b : a), plain)
  }

  #inTwoSteps({ lowerGraph, partial, upperGraph, final, finish }: PreAggregation): Estimated | undefined {
    const lower = this.#join(lowerGraph)
    const grouped = this.#overBestInputs({ ...partial, input: lower.plan })
    if (grouped.estimate.rows > MOST_GROUPS_PER_ROW * lower.estimate.rows) return undefined
    const finished = this.#overBestInputs({ ...final, input: this.#join(upperGraph(grouped.plan)).plan })
    return this.bestOf(finish(finished.plan))
  }

  /** What has been chosen is not searched again when another node is put on top of it. */
  #settle(chosen: Estimated): Estimated {
    this.#known.set(chosen.plan, chosen)
    return chosen
  }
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
function joinedColumns(tree: Tree, { estimates, classes }: Edges): Map<number, ColumnEstimate> {
  const columns = new Map<number, ColumnEstimate>()
  estimates.forEach(({ rows, columns: own }, i) => {
    for (const [id, column] of own) {
      const capped = { ...column, distinct: Math.min(column.distinct, rows) }
      columns.set(
        id,
        withAvoidableCost(capped, (ownCost) => avoidableIn(tree, 1 << i, ownCost)),
      )
    }
  })
  for (const { members } of classes) {
    const distinct = Math.min(...members.map(({ column }) => column.distinct))
    const ceiling = Math.min(...members.map(({ column }) => column.ceiling))
    for (const { expr, spread } of members) {
      const column = expr.kind === 'column' && columns.get(expr.id)
      if (column) columns.set(expr.id, { ...column, distinct, ceiling, population: Math.min(spread, ceiling) })
    }
  }
  return columns
}
