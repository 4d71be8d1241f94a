import { notSupported } from '../../errors/index.js'
import { columnsIn, type Column } from '../../spi/index.js'
import { isOrderable } from '../../types/index.js'
import { isPassThrough, passThrough } from '../build.js'
import { isVolatile } from '../effects.js'
import { idsOf, type ColumnIds } from '../exprs.js'
import { outputsOf, type ColumnFactory, type Plan } from '../plan.js'
import { pruneColumns } from '../prune.js'
import { copyPlan, exprsOf, freeColumns, mapChildren, nodesOf, outputIds } from '../tree.js'

/** A plan with a column that stands in for each of some outer columns, by the outer column's id. */
export interface Bound {
  readonly plan: Plan
  readonly standIns: ReadonlyMap<number, Column>
}

/** The rows for each of which a subquery is to run. */
export class OuterRows {
  readonly ids: ColumnIds
  readonly #plan: Plan
  readonly #repeatable: Plan
  #isCopied = false

  constructor(
    plan: Plan,
    subquery: Plan,
    readonly factory: ColumnFactory,
  ) {
    this.ids = outputIds(plan)
    this.#plan = plan
    this.#repeatable = withTiesBroken(plan, freeColumns(subquery))
  }

  /** Read this last: once a domain has been made, the rows must be the very ones that its copy gives. */
  get plan(): Plan {
    return this.#isCopied ? this.#repeatable : this.#plan
  }

  /** Those of these rows' columns that a part of the subquery reads. */
  readBy(plan: Plan): Column[] {
    return freeColumns(plan).filter(({ id }) => this.ids.has(id))
  }

  /** The distinct values that these columns take. */
  domain(columns: readonly Column[]): Bound {
    const source = pruneColumns(this.#repeatable, columns)
    if (nodesOf(source).flatMap(exprsOf).some(isVolatile)) {
      throw notSupported('This kind of subquery over rows that depend on a non-deterministic function')
    }
    this.#isCopied = true
    const { plan: input, copies } = copyPlan(source, this.factory)
    const standIns = new Map(columns.map(({ id }) => [id, copies.get(id)!]))
    return { plan: { kind: 'aggregate', input, keys: [...standIns.values()].map(passThrough), calls: [] }, standIns }
  }
}

/** Makes every LIMIT choose alike each time that it runs, as far as the given columns can show. */
function withTiesBroken(root: Plan, columns: readonly Column[]): Plan {
  const nodes = nodesOf(root)
  if (!nodes.some(({ kind }) => kind === 'limit')) return root
  const read = nodes.flatMap((node) =>
    node.kind === 'project' ? node.assignments.filter((a) => !isPassThrough(a)).map(({ expr }) => expr) : exprsOf(node),
  )
  const significant = idsOf(columnsIn([...columns, ...read]))

  const visit = (plan: Plan, isLimited: boolean): Plan => {
    const keepsOrder = plan.kind === 'filter' || plan.kind === 'project' || plan.kind === 'limit'
    const node = mapChildren(plan, (child) => visit(child, plan.kind === 'limit' || (isLimited && keepsOrder)))
    if (!isLimited || keepsOrder) return node
    const { input, keys } = node.kind === 'sort' ? node : { input: node, keys: [] }
    const tieBreakers = outputsOf(input)
      .filter(({ id, type }) => significant.has(id) && isOrderable(type) && !keys.some((key) => key.column.id === id))
      .map((column) => ({ column, descending: false, nullsFirst: false }))
    return tieBreakers.length === 0 ? node : { kind: 'sort', input, keys: [...keys, ...tieBreakers] }
  }
  return visit(root, false)
}
