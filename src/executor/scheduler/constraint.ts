import type { Scan } from '../../planner/index.js'
import { columnsIn, type Constraint, type Domain } from '../../spi/index.js'
import type { SqlValue } from '../../values/index.js'
import { batchOf } from '../../vector/index.js'
import { evaluator } from '../loop/evaluate.js'
import { isSlow, isVolatile } from '../loop/expression.js'
import { hasKey, type KeyFilter } from '../pipeline.js'

/** What the plan's conditions, and the keys of the joins built so far, let a connector skip. */
export function constraintOf(
  { columns, pushdown }: Scan,
  keyFilters: readonly KeyFilter[],
  timeZone: string,
): Constraint {
  const nameOf = (id: number) => columns.find((column) => column.id === id)!.name
  const domains = new Map<string, Domain>(pushdown?.domains)
  for (const { column, set } of keyFilters) {
    const range = { low: { value: set.min, inclusive: true }, high: { value: set.max, inclusive: true } }
    if (!domains.has(nameOf(column.id))) domains.set(nameOf(column.id), { ranges: [range], nullAllowed: false })
  }
  return {
    domains,
    admits(names, groups) {
      const known = columns.filter(({ name }) => names.includes(name))
      const isKnown = ({ id }: { id: number }) => known.some((column) => column.id === id)
      const rows = groups.map((group) => known.map(({ name }) => group[names.indexOf(name)]))
      const batch = batchOf(
        known.map(({ type }) => type),
        rows,
      )
      const conditions = (pushdown?.conditions ?? [])
        .filter((condition) => columnsIn([condition]).every(isKnown) && !isVolatile(condition) && !isSlow(condition))
        .map((condition) => evaluator(condition, timeZone, known, batch))
      const filters = keyFilters.filter(({ column }) => isKnown(column))
      const hasKeys = (group: readonly SqlValue[]) =>
        filters.every(({ column, set }) => {
          const value = group[names.indexOf(nameOf(column.id))]
          return typeof value === 'number' && hasKey(set, value)
        })
      return groups.map((group, row) => hasKeys(group) && conditions.every((condition) => mayHold(condition, row)))
    },
  }
}

/** A condition that fails is left to the filter, which knows whether any row gets as far as it. */
function mayHold(condition: (row: number) => SqlValue, row: number): boolean {
  try {
    return condition(row) === true
  } catch {
    return true
  }
}
