import type { Expr } from '../../spi/index.js'
import { conditionOf, filter, join, passThrough, project } from '../build.js'
import { isVolatile } from '../effects.js'
import { fingerprint, groupedBy, or, substitute, TRUE } from '../exprs.js'
import { outputsOf, type Aggregate, type Assignment, type Plan, type Scan } from '../plan.js'
import { rule } from '../rule.js'
import { mapExprs } from '../tree.js'

/** Project?(Aggregate(Filter?(Scan))) with no keys, as a scalar subquery over one table is. */
interface Summary {
  readonly plan: Plan
  readonly assignments: readonly Assignment[]
  readonly aggregate: Aggregate
  readonly predicate: Expr
  readonly scan: Scan
}

/**
 * Summaries of one table that are joined side by side → one, in which each call has its own filter. They must want the
 * same rows or the same columns, so that the one scan reads nothing that none of theirs would have.
 */
export const fuseSummaries = rule('join', (node) => {
  const factors = factorsOf(node)
  const summaries = factors.flatMap((factor) => summaryOf(factor) ?? [])
  const groups = groupedBy(groupedBy(summaries, rowsWantedBy), columnsWantedBy)
    .map((group) => group.flat())
    .filter(({ length }) => length > 1)
  if (groups.length === 0) return undefined
  const fused = new Set(groups.flat().map(({ plan }) => plan))
  return [...factors.filter((factor) => !fused.has(factor)), ...groups.map(fuse)].reduce((left, right) =>
    join('inner', left, right, []),
  )
})

const factorsOf = (plan: Plan): Plan[] =>
  plan.kind === 'join' && plan.type === 'inner' && !plan.condition ? [plan.left, plan.right].flatMap(factorsOf) : [plan]

function summaryOf(plan: Plan): Summary | undefined {
  const aggregate = plan.kind === 'project' ? plan.input : plan
  if (aggregate.kind !== 'aggregate' || aggregate.keys.length > 0) return undefined
  const { input, calls } = aggregate
  const [scan, predicate] = input.kind === 'filter' ? [input.input, input.predicate] : [input, TRUE]
  // Distinct calls with different filters would have each row repeated.
  if (scan.kind !== 'scan' || isVolatile(predicate) || calls.some(({ distinct }) => distinct)) return undefined
  const assignments = plan.kind === 'project' ? plan.assignments : outputsOf(plan).map(passThrough)
  return { plan, assignments, aggregate, predicate, scan }
}

function rowsWantedBy({ scan, predicate }: Summary): string {
  const place = (name: string) => scan.table.columns.findIndex((column) => column.name === name)
  const byPlace = new Map(scan.columns.map((column) => [column.id, { ...column, id: place(column.name) }]))
  return JSON.stringify([scan.name, fingerprint(substitute(predicate, byPlace))])
}

const columnsByName = (summaries: readonly Summary[]) =>
  new Map(summaries.flatMap(({ scan }) => scan.columns).map((column) => [column.name, column]))

const columnsWantedBy = (summaries: readonly Summary[]): string =>
  JSON.stringify([summaries[0].scan.name, ...[...columnsByName(summaries).keys()].sort()])

function fuse(summaries: readonly Summary[]): Plan {
  const columns = columnsByName(summaries)
  const renames = new Map(summaries.flatMap(({ scan }) => scan.columns).map(({ id, name }) => [id, columns.get(name)!]))
  const rename = (expr: Expr) => substitute(expr, renames)
  const predicates = groupedBy(summaries, rowsWantedBy).map(([{ predicate }]) => rename(predicate))
  const calls = summaries.flatMap(({ aggregate, predicate }) => {
    const own = predicates.length > 1 ? predicate : TRUE
    const filtered = aggregate.calls.map((call) => ({ ...call, filter: conditionOf([own, call.filter ?? TRUE]) }))
    return (mapExprs({ ...aggregate, calls: filtered }, rename) as Aggregate).calls
  })
  const scan: Scan = { ...summaries[0].scan, columns: [...columns.values()], pushdown: undefined }
  return project(
    { kind: 'aggregate', input: filter(scan, [or(predicates)]), keys: [], calls },
    summaries.flatMap(({ assignments }) => assignments),
  )
}
