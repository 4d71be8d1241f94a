import { columnsIn, type Column } from '../../spi/index.js'
import { definitionsOf, passThrough, project } from '../build.js'
import { fingerprint, substitute } from '../exprs.js'
import { outputsOf, type Window } from '../plan.js'
import { rule } from '../rule.js'
import { exprsOf, mapExprs, outputIds } from '../tree.js'

/**
 * Window(Project?(Window(x))) → Project(Window(x)), which sorts once, if both sort alike and the upper reads only
 * columns of x.
 */
export const mergeWindows = rule('window', (node) => {
  const { input } = node
  const lower = input.kind === 'project' ? input.input : input
  if (lower.kind !== 'window') return undefined
  const between = input.kind === 'project' ? input.assignments : outputsOf(lower).map(passThrough)
  const sources = definitionsOf(
    between.filter(({ expr }) => expr.kind === 'column' && outputIds(lower.input).has(expr.id)),
  )
  if (!columnsIn(exprsOf(node)).every(({ id }) => sources.has(id))) return undefined
  const upper = mapExprs(
    node,
    (expr) => substitute(expr, sources),
    (column) => substitute(column, sources) as Column,
  ) as Window
  if (layoutOf(upper) !== layoutOf(lower)) return undefined
  const merged = { ...lower, calls: [...lower.calls, ...upper.calls] }
  return project(merged, [...between, ...upper.calls.map(({ column }) => passThrough(column))])
})

/** The order in which the partition keys are listed makes no difference. */
const layoutOf = ({ partitionBy, orderBy }: Window): string =>
  JSON.stringify([
    partitionBy.map(fingerprint).sort(),
    orderBy.map(({ column, descending, nullsFirst }) => [column.id, descending, nullsFirst]),
  ])
