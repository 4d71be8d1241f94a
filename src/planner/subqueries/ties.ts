import { columnsIn, type Column } from '../../spi/index.js'
import { isOrderable } from '../../types/index.js'
import { isPassThrough } from '../build.js'
import { idsOf, partition } from '../exprs.js'
import { outputsOf, type Plan, type SortKey, type Window, type WindowCall } from '../plan.js'
import { exprsOf, mapChildren, nodesOf } from '../tree.js'

/** Makes every LIMIT and window choose alike each time that it runs, as far as the given columns can show. */
export function withTiesBroken(root: Plan, columns: readonly Column[]): Plan {
  const nodes = nodesOf(root)
  if (!nodes.some(({ kind }) => kind === 'limit' || kind === 'window')) return root
  const read = nodes.flatMap((node) =>
    node.kind === 'project' ? node.assignments.filter((a) => !isPassThrough(a)).map(({ expr }) => expr) : exprsOf(node),
  )
  const significant = idsOf(columnsIn([...columns, ...read]))
  const totalOrder = (input: Plan, keys: readonly SortKey[]): SortKey[] => [
    ...keys,
    ...outputsOf(input)
      .filter(({ id, type }) => significant.has(id) && isOrderable(type) && !keys.some((key) => key.column.id === id))
      .map((column) => ({ column, descending: false, nullsFirst: false })),
  ]

  const visit = (plan: Plan, isLimited: boolean): Plan => {
    const keepsOrder = plan.kind === 'filter' || plan.kind === 'project' || plan.kind === 'limit'
    let node = mapChildren(plan, (child) => visit(child, plan.kind === 'limit' || (isLimited && keepsOrder)))
    if (node.kind === 'window') node = countingIn(totalOrder(node.input, node.orderBy), node)
    if (!isLimited || keepsOrder) return node
    const { input, keys } = node.kind === 'sort' ? node : { input: node, keys: [] }
    const order = totalOrder(input, keys)
    return order.length === keys.length ? node : { kind: 'sort', input, keys: order }
  }
  return visit(root, false)
}

const IGNORE_FRAMES = new Set(['row_number', 'ntile', 'lag', 'lead'])
const RANK_PEERS = new Set(['rank', 'dense_rank', 'percent_rank', 'cume_dist'])

const countsRows = ({ name, frame }: WindowCall): boolean =>
  IGNORE_FRAMES.has(name) || (frame.unit === 'rows' && !RANK_PEERS.has(name))

/** Only the calls that count rows get the finer order: it would change the peers of the others. */
function countingIn(orderBy: readonly SortKey[], node: Window): Plan {
  const [counting, others] = partition(node.calls, countsRows)
  if (counting.length === 0) return node
  return { ...node, input: others.length > 0 ? { ...node, calls: others } : node.input, orderBy, calls: counting }
}
