import { literal, type Column, type Expr } from '../../spi/index.js'
import { BOOLEAN, physicalOf } from '../../types/index.js'
import { definitionsOf, extend, filter, join, passThrough, project } from '../build.js'
import { propagatesNulls } from '../effects.js'
import { and, conjuncts, onlyWhen, or, predicate, readsAny, readsOnly, substitute, TRUE } from '../exprs.js'
import { FEW_OPERATIONS, inlinable } from '../inlining.js'
import { outputsOf, type Apply, type Assignment, type ColumnFactory, type JoinKey, type Plan } from '../plan.js'
import { hasExactlyOneRow } from '../properties.js'
import { rule } from '../rule.js'
import { copyPlan, freeColumns, outputIds } from '../tree.js'
import { lift, liftForLeftJoin } from './lift.js'
import { OuterRows } from './outer-rows.js'

/** Apply → joins. It runs bottom-up, so the subquery holds no apply, though it may read columns from further out. */
export const decorrelate = rule('apply', (apply, { columns: factory }) => {
  const { input, subquery, use } = apply
  switch (use.kind) {
    case 'exists':
      return markMatches(input, withoutIrrelevantTop(subquery), TRUE, use.result, factory)
    case 'any':
      return markAny(apply, use.test, use.result, factory)
    case 'scalar':
      return joinRows(apply, 'single', TRUE, factory)
    case 'lateral':
      return joinRows(apply, use.type, use.condition ?? TRUE, factory)
  }
})

/** Leaves off what does not decide whether there is a row. */
function withoutIrrelevantTop(plan: Plan): Plan {
  const isIrrelevant =
    plan.kind === 'project' ||
    plan.kind === 'sort' ||
    (plan.kind === 'aggregate' && plan.keys.length > 0) ||
    (plan.kind === 'limit' && plan.offset === 0 && plan.count !== 0)
  return isIrrelevant ? withoutIrrelevantTop(plan.input) : plan
}

/** Splits off the projections on top of a subquery: above the join they see outer columns, and only matching rows. */
function splitSelectList(subquery: Plan): { core: Plan; selected: readonly Assignment[] } {
  let core = subquery
  let selected = outputsOf(subquery).map(passThrough)
  while (core.kind === 'project') {
    const readers = selected.map(({ expr }) => expr)
    const definitions = inlinable(core.assignments, readers, FEW_OPERATIONS)
    if (definitions.size < core.assignments.length) break
    selected = selected.map(({ column, expr }) => ({ column, expr: substitute(expr, definitions) }))
    core = core.input
  }
  return { core, selected }
}

function markMatches(input: Plan, subquery: Plan, test: Expr, mark: Column, factory: ColumnFactory): Plan {
  const outer = new OuterRows(input, subquery, factory)
  const { plan, conditions } = lift(subquery, outer)
  return join('mark', outer.plan, plan, [...conditions, test], mark)
}

/** ANY is true if the test is true of some row, or else unknown if it is unknown of some row. */
function markAny({ input, subquery }: Apply, test: Expr, result: Column, factory: ColumnFactory): Plan {
  const key = inKeyOf(test, subquery)
  if (key && freeColumns(subquery).length === 0) {
    return { ...join('mark', input, subquery, [], result), keys: [key], nullAware: true }
  }
  const { core, selected } = splitSelectList(subquery)
  const coreTest = substitute(test, definitionsOf(selected))
  let plan = input
  const markCopy = (name: string, rows: Plan, condition: Expr): Column => {
    const mark = factory.create(name, BOOLEAN)
    const copy = copyPlan(rows, factory)
    plan = markMatches(plan, copy.plan, substitute(condition, copy.copies), mark, factory)
    return mark
  }
  const someTrue = markCopy('some_true', core, coreTest)
  const someUnknown = searchesForUnknown(core, coreTest, factory).map((search) => markCopy('some_unknown', ...search))
  return extend(plan, [{ column: result, expr: or([someTrue, and([or(someUnknown), literal(BOOLEAN, null)])]) }])
}

/**
 * Rows and conditions, of which one has a match if the test is unknown of some row. An IN of several columns would
 * compare every pair of rows for this, but it needs only those in which one row or the other has a NULL.
 */
function searchesForUnknown(rows: Plan, test: Expr, factory: ColumnFactory): [Plan, Expr][] {
  const isUnknown = predicate('is null', test)
  const keys = conjuncts(test).map((part) => inKeyOf(part, rows))
  if (keys.length < 2 || !keys.every((key) => key !== undefined)) return [[rows, isUnknown]]
  const hasNull = (side: 'left' | 'right') => or(keys.map((key) => predicate('is null', key[side])))
  // As a key, this spares outer rows that have no NULL the search.
  const always = factory.create('always', BOOLEAN)
  return [
    [filter(rows, [hasNull('right')]), isUnknown],
    [extend(rows, [{ column: always, expr: TRUE }]), and([predicate('=', hasNull('left'), always), isUnknown])],
  ]
}

/** The sides of the test, if it is an equality that is unknown just when one of them is NULL. */
function inKeyOf(test: Expr, subquery: Plan): JoinKey | undefined {
  if (test.kind !== 'call' || test.name !== '=') return undefined
  const [left, right] = test.args
  const inner = outputIds(subquery)
  const isKey = !readsAny(left, inner) && readsOnly(right, inner)
  return isKey && physicalOf(left.type) !== 'nested' ? { left, right } : undefined
}

function joinRows(apply: Apply, type: 'single' | 'inner' | 'left', condition: Expr, factory: ColumnFactory): Plan {
  const { input, subquery } = apply
  const outer = new OuterRows(input, subquery, factory)
  if (outer.readBy(subquery).length === 0) {
    return join(type === 'single' && hasExactlyOneRow(subquery) ? 'inner' : type, input, subquery, [condition])
  }
  const { core, selected } = splitSelectList(subquery)
  const matches = substitute(condition, definitionsOf(selected))
  const select = (plan: Plan, valueOf: (expr: Expr) => Expr) =>
    project(plan, [
      ...outputsOf(input).map(passThrough),
      ...selected.map(({ column, expr }) => ({ column, expr: valueOf(expr) })),
    ])

  if (core.kind === 'aggregate' && core.keys.length === 0 && (type !== 'left' || conjuncts(matches).length === 0)) {
    const { plan, conditions, finish } = liftForLeftJoin(core, outer)
    return select(filter(finish(join('left', outer.plan, plan, conditions)), [matches]), (expr) => expr)
  }
  const { plan, conditions } = lift(core, outer)
  const isMatched = factory.create('matched', BOOLEAN)
  const joined = join(type, outer.plan, extend(plan, [{ column: isMatched, expr: TRUE }]), [...conditions, matches])
  const isNullUnlessMatched = (expr: Expr) => type === 'inner' || propagatesNulls(expr, outputIds(core))
  return select(joined, (expr) => (isNullUnlessMatched(expr) ? expr : onlyWhen(isMatched, expr)))
}
