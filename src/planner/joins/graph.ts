import { columnsIn, type Expr } from '../../spi/index.js'
import { asLeftJoin } from '../build.js'
import { canFail, implied, isHarmless, isVolatile, strictFormOf } from '../effects.js'
import { equalityOf, keyBetween } from '../equalities.js'
import { conjuncts, fingerprint, mapShared, substitute, type Substitution } from '../exprs.js'
import type { Join, Plan } from '../plan.js'
import { mapExprs, outputIds } from '../tree.js'

/** A tree of joins, taken apart into what may be put together in another order. */
export interface JoinGraph {
  readonly relations: readonly Relation[]
  /** Of inner joins and filters. Each may be tested as soon as its columns are there. */
  readonly conditions: readonly Expr[]
  /** Conditions that can fail. They are tested last, in this order, so that they meet no row they did not before. */
  readonly finalConditions: readonly Expr[]
  /** What each column that a projection between the joins renamed stands for. */
  readonly renames: Substitution
}

export interface Relation {
  readonly plan: Plan
  /**
   * For the right side of a left, semi, anti or mark join: that join. What it does to a left row depends on that row
   * alone, so it may come at any point after the columns that it reads.
   */
  readonly attachment?: Join
}

/** Sets of relations are bit masks. */
const MAX_RELATIONS = 30

export function joinGraphOf(root: Join): JoinGraph {
  const relations: Relation[] = []
  const found: Expr[] = []
  const renames = new Map<number, Expr>()
  const resolve = (expr: Expr) => substitute(expr, renames)
  let count = 1

  const collect = (plan: Plan): void => {
    if (count >= MAX_RELATIONS || !isReorderable(plan)) return void relations.push({ plan })
    if (plan.kind === 'filter') {
      collect(plan.input)
      found.push(...mapShared(conjuncts(plan.predicate), resolve))
    } else if (plan.kind === 'project') {
      collect(plan.input)
      for (const { column, expr } of plan.assignments) renames.set(column.id, resolve(expr))
    } else if (plan.kind === 'join') {
      const node = asLeftJoin(plan)
      count++
      collect(node.left)
      if (node.type !== 'inner')
        return void relations.push({ plan: node.right, attachment: mapExprs(node, resolve) as Join })
      collect(node.right)
      found.push(...mapShared(conjuncts(node.condition), resolve))
    }
  }
  const fixed = asLeftJoin(root)
  if (isReorderable(root)) collect(root)
  else relations.push({ plan: fixed.left }, { plan: fixed.right, attachment: fixed })
  return { relations, renames, ...separateFailing(found, relations) }
}

export function isReorderable(plan: Plan): boolean {
  switch (plan.kind) {
    case 'filter':
      return !isVolatile(plan.predicate) && isReorderable(plan.input)
    case 'project':
      return plan.assignments.every(({ expr }) => expr.kind === 'column') && isReorderable(plan.input)
    case 'join': {
      if (plan.type === 'full' || plan.type === 'single') return false
      const isKey = (condition: Expr) => keyBetween(condition, outputIds(plan.left), outputIds(plan.right))
      return conjuncts(plan.condition).every((condition) =>
        plan.type === 'inner' ? !isVolatile(condition) : isHarmless(condition) || isKey(condition),
      )
    }
    default:
      return false
  }
}

/** A join's key cannot wait for the end. Any other condition that can fail waits, and its lenient form stands in. */
function separateFailing(found: readonly Expr[], relations: readonly Relation[]) {
  if (!found.some(canFail)) return { conditions: found, finalConditions: [] }
  const ownerOf = (id: number) => relations.findIndex(({ plan }) => outputIds(plan).has(id))
  const isWithinOne = (condition: Expr) => new Set(columnsIn([condition]).map(({ id }) => ownerOf(id))).size <= 1
  const finalConditions: Expr[] = []
  const conditions = new Map<string, Expr>()
  for (const condition of found) {
    const waits = canFail(condition) && (!equalityOf(condition) || isWithinOne(condition))
    if (waits) finalConditions.push(condition)
    if (waits && isWithinOne(condition)) continue
    const standIn = waits ? implied(condition, { has: () => true }) : condition
    const key = fingerprint(strictFormOf(standIn) ?? standIn)
    if (!conditions.has(key) || !strictFormOf(standIn)) conditions.set(key, standIn)
  }
  return { conditions: [...conditions.values()], finalConditions }
}
