import { columnsIn, type Column, type Expr } from '../spi/index.js'
import { ONE_ROW } from './build.js'
import { isVolatile } from './effects.js'
import { FILTERS_LEFT_SIDE, takesKeyFilter } from './estimates/costs.js'
import { sum } from './estimates/estimate.js'
import { fingerprint, memoized, substitute } from './exprs.js'
import { outputsOf, type Aggregate, type Join, type Plan } from './plan.js'
import { childrenOf, exprsOf, mapChildren, mapExprs, nodesOf } from './tree.js'

/** Below this, keeping the groups for later saves less than its extra pipeline costs. */
const FEWEST_SCANNED_ROWS = 50_000
/** Kept groups take memory, so they must be far fewer than the rows that are read to make them. */
const MOST_GROUPS_PER_SCANNED_ROW = 1 / 3
/** A join that passes less than this gains more by filtering the scans with its keys, which sharing prevents. */
const SELECTIVE = 0.1

/**
 * Computes only once an aggregate that a query has several times, as it does when it reads a WITH query twice. This is
 * the last pass, since any other would make a tree of the plan again.
 */
export function shareAggregates(root: Plan): Plan {
  const shapeOf = shapes()
  const copies = new Map<number, Aggregate[]>()
  const collect = (node: Plan, filtered: ReadonlySet<number>): void => {
    if (node.kind === 'aggregate' && isWorthSharing(node, filtered)) {
      const earlier = copies.get(shapeOf(node)) ?? []
      copies.set(shapeOf(node), [...earlier, node])
      if (earlier.length > 0) return
    }
    const below = filteredBelow(node, filtered)
    for (const child of childrenOf(node)) collect(child, below)
  }
  collect(root, new Set())

  const repeated = [...copies.values()].filter(({ length }) => length > 1)
  const originals = new Map<Plan, Plan>(repeated.flatMap((all) => all.map((copy) => [copy, all[0]])))
  const withSharedInputs: (node: Plan) => Plan = memoized((node) => mapChildren(node, share))
  const share = (node: Plan): Plan => {
    const original = originals.get(node)
    return original
      ? { kind: 'shared', input: withSharedInputs(original), columns: outputsOf(node) }
      : withSharedInputs(node)
  }
  return share(root)
}

const rowsOf = (plan: Plan): number =>
  ('estimatedRows' in plan ? plan.estimatedRows : undefined) ?? sum(childrenOf(plan).map(rowsOf))

function isWorthSharing(node: Aggregate, filtered: ReadonlySet<number>): boolean {
  if (node.keys.some(({ column }) => filtered.has(column.id))) return false
  const nodes = nodesOf(node)
  const scanned = sum(nodes.filter(({ kind }) => kind === 'scan').map(rowsOf))
  if (scanned < FEWEST_SCANNED_ROWS || rowsOf(node) > MOST_GROUPS_PER_SCANNED_ROW * scanned) return false
  return !nodes.some((part) => part.kind === 'earlierRows' || exprsOf(part).some(isVolatile))
}

/** The columns of a node's inputs that the keys of some selective join will filter, given those of its own. */
function filteredBelow(node: Plan, filtered: ReadonlySet<number>): ReadonlySet<number> {
  const isFiltered = ({ id }: Column) => filtered.has(id)
  const withColumnsIn = (exprs: readonly Expr[]) => new Set([...filtered, ...columnsIn(exprs).map(({ id }) => id)])
  switch (node.kind) {
    case 'window':
    case 'limit':
      return new Set()
    case 'project':
    case 'aggregate': {
      const assignments = node.kind === 'project' ? node.assignments : node.keys
      return withColumnsIn(assignments.filter(({ column }) => isFiltered(column)).map(({ expr }) => expr))
    }
    case 'union':
      return withColumnsIn(node.inputs.flatMap(({ columns }) => columns.filter((_, i) => isFiltered(node.columns[i]))))
    case 'join': {
      const twins = node.keys.map(({ left, right }) => [left, right]).filter((key) => columnsIn(key).some(isFiltered))
      return withColumnsIn([...twins.flat(), ...sharplyFilteredKeys(node)])
    }
    default:
      return filtered
  }
}

function sharplyFilteredKeys(node: Join): Expr[] {
  if (!FILTERS_LEFT_SIDE.has(node.type) || rowsOf(node) >= SELECTIVE * rowsOf(node.left)) return []
  return node.keys.map(({ left }) => left).filter(({ type }) => takesKeyFilter(type))
}

/** Numbers plans so that two have the same number if they differ in nothing but the ids and names of their columns. */
function shapes(): (plan: Plan) => number {
  const numbers = new Map<string, number>()
  const shapeOf: (plan: Plan) => number = memoized((plan) => {
    const text = `${childrenOf(plan).map(shapeOf).join()} ${describe(plan)}`
    if (!numbers.has(text)) numbers.set(text, numbers.size)
    return numbers.get(text)!
  })
  return shapeOf
}

/** One node as text, in which a column that it reads is known by its place among the inputs. */
function describe(node: Plan): string {
  // The advice to a scan follows from the filter above it.
  if (node.kind === 'scan') return JSON.stringify([node.name, node.columns.map(({ name }) => name)])
  const inputs = childrenOf(node).flatMap(outputsOf)
  const places = new Map(inputs.map((column, id) => [column.id, { ...column, id, name: '' }]))
  const anonymous = mapExprs(
    mapChildren(node, () => ONE_ROW),
    (expr) => substitute(expr, places),
    (column) => places.get(column.id) ?? { ...column, id: -1, name: '' },
  )
  return JSON.stringify(anonymous, (_, part?: Expr) => (part?.kind === 'literal' ? fingerprint(part) : part))
}
