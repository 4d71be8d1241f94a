import { notSupported } from '../../errors/index.js'
import { columnsIn, type Column, type Expr } from '../../spi/index.js'
import { allowingNoRows, type Replacement } from '../aggregates.js'
import { asLeftJoin, conditionOf, emptied, extend, filter, join, passThrough, project } from '../build.js'
import { keyBetween } from '../equalities.js'
import { coalesce, conjuncts, notDistinct, partition, predicate, readsAny, substitute } from '../exprs.js'
import type { Aggregate, Assignment, Join, Limit, Plan, Project, Union, Window } from '../plan.js'
import { hasAtMostOneRow } from '../properties.js'
import { exprsOf, mapExprs, outputIds } from '../tree.js'
import { withoutLimit } from './limits.js'
import { standsFor, type Bound, type OuterRows } from './outer-rows.js'

/**
 * Takes the outer columns out of a subquery. Conditions on them are pulled up as far as they can be, which for the
 * usual subquery is all the way. Where they cannot, the plan is joined there to the distinct outer values (the "domain"
 * of Neumann and Kemper's "Unnesting Arbitrary Queries"), which leaves only equalities, and those can go on up.
 */

/** A plan that reads no outer column. The rows that meet the conditions are the subquery's rows for an outer row. */
export interface Lifted {
  readonly plan: Plan
  readonly conditions: readonly Expr[]
}

export function lift(plan: Plan, outer: OuterRows): Lifted {
  const isLeaf = plan.kind === 'scan' || plan.kind === 'values' || plan.kind === 'earlierRows'
  if (isLeaf || outer.readBy(plan).length === 0) return { plan, conditions: [] }
  switch (plan.kind) {
    case 'filter':
      return restrict(lift(plan.input, outer), conjuncts(plan.predicate), outer)
    case 'project':
      return liftProject(plan, outer)
    case 'aggregate':
      return plan.keys.length > 0 ? liftGroups(plan, outer) : liftGlobalAggregate(plan, outer)
    case 'join':
      return plan.type === 'full' ? liftFullJoin(plan, outer) : liftJoin(asLeftJoin(plan), outer)
    case 'union':
      return liftUnion(plan, outer)
    case 'sort':
      return lift(plan.input, outer)
    case 'limit':
      return liftLimit(plan, outer)
    case 'window':
      return liftWindow(plan, outer)
    case 'unnest': {
      const [node, { plan: input, conditions }] = supply(plan, lift(plan.input, outer), outer)
      return { plan: { ...node, input }, conditions }
    }
    case 'recursion':
      throw notSupported('A recursive query that reads columns of an enclosing query')
    case 'apply':
    case 'shared':
      throw new Error('Subqueries are decorrelated from the inside out, and before plans are shared')
  }
}

function restrict(input: Lifted, conditions: readonly Expr[], outer: OuterRows): Lifted {
  const [correlated, local] = partition(conditions, (condition) => readsAny(condition, outer.ids))
  return { plan: filter(input.plan, local), conditions: [...input.conditions, ...correlated] }
}

const outerColumnsIn = (exprs: readonly Expr[], outer: OuterRows): Column[] =>
  columnsIn(exprs).filter(({ id }) => outer.ids.has(id))

/** Joins the plan to the domain of the outer columns that its conditions or the given expressions read. */
function bind({ plan, conditions }: Lifted, exprs: readonly Expr[], outer: OuterRows): Bound & Lifted {
  const columns = outerColumnsIn([...exprs, ...conditions], outer)
  const { plan: domain, standIns } = outer.domain(columns)
  const bound = conditions.map((condition) => substitute(condition, standIns))
  return { plan: join('inner', plan, domain, bound), standIns, conditions: tiedTo(columns, standIns) }
}

const tiedTo = (columns: readonly Column[], standIns: Bound['standIns']): Expr[] =>
  columns.flatMap((column) => standsFor(standIns.get(column.id)!, column))

/** Gives a node's own expressions an input in which they find the outer columns that they read. */
function supply<Node extends Plan>(node: Node, input: Lifted, outer: OuterRows, mustBind = false): [Node, Lifted] {
  const exprs = exprsOf(node)
  if (!mustBind && outerColumnsIn(exprs, outer).length === 0) return [node, input]
  const bound = bind(input, exprs, outer)
  const standIn = (column: Column) => bound.standIns.get(column.id) ?? column
  return [mapExprs(node, (expr) => substitute(expr, bound.standIns), standIn) as Node, bound]
}

function liftProject(node: Project, outer: OuterRows): Lifted {
  const [{ assignments }, { plan, conditions }] = supply(node, lift(node.input, outer), outer)
  const hidden = columnsIn(conditions).filter(({ id }) => outputIds(plan).has(id) && !outputIds(node).has(id))
  return { plan: project(plan, [...assignments, ...hidden.map(passThrough)]), conditions }
}

/** An equality with an outer value picks whole groups or partitions, once its inner side is one of their keys. */
function liftByKeys<Node extends Aggregate | Window>(node: Node, outer: OuterRows) {
  const lifted = lift(node.input, outer)
  const keyIn = ({ plan }: Lifted, condition: Expr) =>
    keyBetween(condition, outputIds(plan), { has: (id) => !outputIds(plan).has(id) })
  const splitsGroups = (condition: Expr) => readsAny(condition, outputIds(lifted.plan)) && !keyIn(lifted, condition)
  const [supplied, input] = supply(node, lifted, outer, lifted.conditions.some(splitsGroups))

  const keys: Assignment[] = []
  const conditions = input.conditions.map((condition) => {
    const key = keyIn(input, condition)
    if (!key) return condition
    const column = outer.factory.create(key.left.kind === 'column' ? key.left.name : 'key', key.left.type)
    keys.push({ column, expr: key.left })
    return key.nullsMatch ? notDistinct(column, key.right) : predicate('=', column, key.right)
  })
  return { supplied, input: input.plan, keys, conditions }
}

function liftGroups(node: Aggregate, outer: OuterRows): Lifted {
  const { supplied, input, keys, conditions } = liftByKeys(node, outer)
  return { plan: { ...supplied, input, keys: [...supplied.keys, ...keys] }, conditions }
}

function liftWindow(node: Window, outer: OuterRows): Lifted {
  const { supplied, input, keys, conditions } = liftByKeys(node, outer)
  const partitionBy = [...supplied.partitionBy, ...keys.map(({ column }) => column)]
  return { plan: { ...supplied, input: extend(input, keys), partitionBy }, conditions }
}

/**
 * An aggregate with no keys has a row even for an outer row that no group belongs to. So its groups are for a left
 * join, after which `finish` gives the missing ones their values, such as a count's 0.
 */
export function liftForLeftJoin(node: Aggregate, outer: OuterRows): Lifted & Pick<Replacement, 'finish'> {
  const { calls, finish } = allowingNoRows(node.calls, outer.factory)
  return { ...liftGroups({ ...node, calls }, outer), finish }
}

function liftGlobalAggregate(node: Aggregate, outer: OuterRows): Lifted {
  const groups = liftForLeftJoin(node, outer)
  const columns = outer.readBy(node)
  const { plan: domain, standIns } = outer.domain(columns)
  const bound = groups.conditions.map((condition) => substitute(condition, standIns))
  return {
    plan: groups.finish(join('left', domain, groups.plan, bound)),
    conditions: tiedTo(columns, standIns),
  }
}

function liftJoin(node: Join, outer: OuterRows): Lifted {
  const left = lift(node.left, outer)
  const right = lift(node.right, outer)
  const matching = [...right.conditions, ...conjuncts(node.condition)]
  if (node.type === 'inner') {
    return restrict({ plan: join('inner', left.plan, right.plan, []), conditions: left.conditions }, matching, outer)
  }
  // A left row that belongs to no outer row must not raise the error of a second match.
  const mustBind = node.type === 'single' && left.conditions.length > 0
  const [joined, input] = supply(
    { ...node, right: right.plan, condition: conditionOf(matching) },
    left,
    outer,
    mustBind,
  )
  return { plan: { ...joined, left: input.plan }, conditions: input.conditions }
}

/** Either side may be the one that says which outer values a row belongs to. */
function liftFullJoin(node: Join, outer: OuterRows): Lifted {
  const columns = outer.readBy(node)
  const [left, right] = [node.left, node.right].map((side) => bind(lift(side, outer), columns, outer))
  const matching = [...right.conditions, ...conjuncts(node.condition)].map((expr) => substitute(expr, left.standIns))
  const merged = columns.map(({ id, name, type }) => ({
    column: outer.factory.create(name, type),
    expr: coalesce(left.standIns.get(id)!, right.standIns.get(id)!),
  }))
  return {
    plan: extend(join('full', left.plan, right.plan, matching), merged),
    conditions: merged.flatMap(({ column }, i) => standsFor(column, columns[i])),
  }
}

function liftUnion(node: Union, outer: OuterRows): Lifted {
  const columns = outer.readBy(node)
  const inputs = node.inputs.map((input) => {
    const { plan, standIns } = bind(lift(input.plan, outer), columns, outer)
    return { plan, columns: [...input.columns, ...columns.map(({ id }) => standIns.get(id)!)] }
  })
  const merged = columns.map(({ name, type }) => outer.factory.create(name, type))
  return {
    plan: { ...node, columns: [...node.columns, ...merged], inputs },
    conditions: merged.flatMap((column, i) => standsFor(column, columns[i])),
  }
}

function liftLimit(node: Limit, outer: OuterRows): Lifted {
  if (node.count === 0) return { plan: emptied(node), conditions: [] }
  if (node.offset === 0 && (node.count === undefined || hasAtMostOneRow(node.input))) return lift(node.input, outer)
  return lift(withoutLimit(node, outer.factory), outer)
}
