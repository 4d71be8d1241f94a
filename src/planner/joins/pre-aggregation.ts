import { columnsIn, type Expr } from '../../spi/index.js'
import { allowingNoRows, combinerOf, withoutAverages } from '../aggregates.js'
import { passThrough } from '../build.js'
import { isHarmless, propagatesNulls } from '../effects.js'
import { hasZones, partition, readsAny, readsOnly, substitute, type ColumnIds } from '../exprs.js'
import type { Aggregate, ColumnFactory, Plan } from '../plan.js'
import { exprsOf, mapExprs, outputIds } from '../tree.js'
import type { JoinGraph, Relation } from './graph.js'

/**
 * An aggregate over joins, done in two steps. The relations that its calls read are grouped first, by every column of
 * theirs that the rest of the query reads. The rows of such a group all join alike, so one row can stand for them.
 *
 * The arguments now also meet rows that a join would have dropped, so they must not be able to fail. A sum over such
 * rows could still overflow; that is accepted, as it is that any sum may overflow in one order of rows and not another.
 */
export interface PreAggregation {
  readonly lowerGraph: JoinGraph
  readonly partial: Omit<Aggregate, 'input'>
  upperGraph(partial: Plan): JoinGraph
  readonly final: Omit<Aggregate, 'input'>
  finish(final: Plan): Plan
}

/**
 * Three are worth weighing: as early as can be, after all joins but those that bring the keys, and after all but the
 * largest of those, which has the costliest keys to group by.
 */
export function preAggregationsOf(
  node: Aggregate,
  graph: JoinGraph,
  rowsOf: (relation: Relation) => number,
  factory: ColumnFactory,
): PreAggregation[] {
  const sums = withoutAverages(node.calls, factory)
  const aggregate = mapExprs({ ...node, calls: sums.calls }, (expr) => substitute(expr, graph.renames)) as Aggregate
  const inputs = exprsOf({ ...aggregate, keys: [] })
  if (!aggregate.calls.every(combinerOf) || !inputs.every(isHarmless) || graph.finalConditions.length > 0) return []

  const readBy = (exprs: readonly Expr[]) =>
    graph.relations.filter((relation) => exprs.some((expr) => readsAny(expr, columnsOf([relation]))))
  const measured = readBy(inputs)
  const largestOf = (relations: readonly Relation[]) => relations.toSorted((a, b) => rowsOf(b) - rowsOf(a)).slice(0, 1)
  const earliest = measured.length > 0 ? measured : largestOf(graph.relations.filter(({ attachment }) => !attachment))
  const keyed = readBy(aggregate.keys.map(({ expr }) => expr)).filter((relation) => !earliest.includes(relation))
  const choices = [earliest, grown(earliest, graph, keyed), grown(earliest, graph, largestOf(keyed))]
  return choices
    .filter((lower, i) => i === 0 || lower.length > choices[i - 1].length)
    .flatMap((lower) => split(aggregate, graph, lower, factory) ?? [])
    .map((steps) => ({ ...steps, finish: (final) => sums.finish(steps.finish(final)) }))
}

const columnsOf = (relations: readonly Relation[]): ColumnIds => ({
  has: (id) => relations.some(({ plan, attachment }) => outputIds(plan).has(id) || attachment?.mark?.id === id),
})

/** Adds every relation that can be joined to these without going by way of an excluded one. */
function grown(start: readonly Relation[], graph: JoinGraph, excluded: readonly Relation[]): readonly Relation[] {
  const next = graph.relations.find((relation) => {
    if (start.includes(relation) || excluded.includes(relation)) return false
    const [own, both] = [columnsOf([relation]), columnsOf([...start, relation])]
    if (relation.attachment) return exprsOf(relation.attachment).every((expr) => readsOnly(expr, both))
    return graph.conditions.some(
      (condition) => readsOnly(condition, both) && readsAny(condition, own) && !readsOnly(condition, own),
    )
  })
  return next ? grown([...start, next], graph, excluded) : start
}

function split(
  aggregate: Aggregate,
  graph: JoinGraph,
  chosen: readonly Relation[],
  factory: ColumnFactory,
): PreAggregation | undefined {
  const [lower, upper] = partition(graph.relations, (relation) => chosen.includes(relation))
  const ids = columnsOf(lower)
  const isPadded = lower.length === 1 && lower[0].attachment?.type === 'left'
  if (upper.length === 0 || !(isPadded ? ignoresPadding(aggregate, ids) : standsAlone(lower))) return undefined

  const [inner, outer] = partition(graph.conditions, (condition) => !isPadded && readsOnly(condition, ids))
  const attachments = (isPadded ? graph.relations : upper).flatMap(({ attachment }) => attachment ?? [])
  const readAbove = [...outer, ...attachments.flatMap(exprsOf), ...aggregate.keys.map(({ expr }) => expr)]
  const keys = columnsIn(readAbove).filter(({ id }) => ids.has(id))
  // With no keys there would be a row even for no input.
  if (keys.length === 0 || keys.some(({ type }) => hasZones(type))) return undefined

  const partials = aggregate.calls.map((call) => ({
    ...call,
    column: factory.create(call.column.name, call.column.type),
  }))
  const { calls: results, finish } = allowingNoRows(aggregate.calls, factory)
  const calls = partials.map((call, i) => ({ column: results[i].column, name: combinerOf(call)!, args: [call.column] }))
  const graphOf = (relations: readonly Relation[], conditions: readonly Expr[]) => ({
    relations,
    conditions,
    finalConditions: [],
    renames: new Map(),
  })
  return {
    lowerGraph: graphOf(isPadded ? [{ plan: lower[0].plan }] : lower, inner),
    partial: { kind: 'aggregate', keys: keys.map(passThrough), calls: partials },
    upperGraph: (plan) =>
      graphOf(
        isPadded
          ? graph.relations.map((other) => (other === lower[0] ? { ...other, plan } : other))
          : [{ plan }, ...upper],
        outer,
      ),
    final: { kind: 'aggregate', keys: aggregate.keys, calls },
    finish,
  }
}

/** Whether the relations can be joined without any other. */
function standsAlone(relations: readonly Relation[]): boolean {
  const ids = columnsOf(relations)
  const isComplete = ({ attachment }: Relation) =>
    !attachment || exprsOf(attachment).every((expr) => readsOnly(expr, ids))
  return !relations[0].attachment && relations.every(isComplete)
}

/** A row that a left join pads has no partial results, which is right only if the calls would have skipped it. */
const ignoresPadding = ({ calls }: Aggregate, padded: ColumnIds): boolean =>
  calls.every(({ args }) => args.length > 0 && propagatesNulls(args[0], padded))
