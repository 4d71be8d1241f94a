import { notSupported } from '../../errors/index.js'
import type { Column, Expr } from '../../spi/index.js'
import { isZoned, VARCHAR } from '../../types/index.js'
import { passThrough } from '../build.js'
import { isVolatile } from '../effects.js'
import { cast, hasZones, notDistinct, type ColumnIds } from '../exprs.js'
import type { ColumnFactory, Plan } from '../plan.js'
import { pruneColumns } from '../prune.js'
import { copyPlan, exprsOf, freeColumns, nodesOf, outputIds } from '../tree.js'
import { withTiesBroken } from './ties.js'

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
    const keys = [...standIns.values()]
      .flatMap(identityOf)
      .map((expr) =>
        expr.kind === 'column' ? passThrough(expr) : { column: this.factory.create('zoned', expr.type), expr },
      )
    return { plan: { kind: 'aggregate', input, keys, calls: [] }, standIns }
  }
}

/** Conditions that hold where the stand-in has the outer column's very value. */
export function standsFor(standIn: Column, column: Column): Expr[] {
  const outer = identityOf(column)
  return identityOf(standIn).map((expr, i) => notDistinct(expr, outer[i]))
}

/** What tells a column's values apart. Equality ignores zones, which a subquery may well look at. */
function identityOf(column: Column): Expr[] {
  if (isZoned(column.type)) return [column, cast(column, VARCHAR)]
  if (hasZones(column.type)) throw notSupported('This kind of subquery over nested values with time zones')
  return [column]
}
