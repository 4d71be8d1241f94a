import { literal, type Expr } from '../../spi/index.js'
import { INTEGER } from '../../types/index.js'
import { allowingNoRows, combinerOf, IGNORES_DUPLICATES } from '../aggregates.js'
import { conditionOf, extend, isPassThrough, join, passThrough } from '../build.js'
import { and, fingerprint, onlyWhen, partition, predicate, TRUE } from '../exprs.js'
import type { AggregateCall, Assignment, Plan } from '../plan.js'
import { rule } from '../rule.js'

/**
 * f(DISTINCT x) → f(x) over an aggregate that groups by x as well. The other calls are computed in that one and
 * combined above. Where calls need different groupings, each row is repeated with a tag for each grouping, and every
 * call looks only at the rows with its own tag.
 */
export const expandDistinctCalls = rule('aggregate', (node, { columns: factory }) => {
  if (!node.calls.some((call) => call.distinct)) return undefined
  const [distinct, plain] = partition(node.calls, (call) => !!call.distinct && !IGNORES_DUPLICATES.has(call.name))
  if (distinct.length === 0) return { ...node, calls: plain.map((call) => ({ ...call, distinct: false })) }

  const groupings = groupByArguments(distinct)
  // A call that cannot be combined needs its groups whole, which takes a tag with no keys of its own.
  const plainTag = plain.every(combinerOf) ? 0 : groupings.length
  const tagCount = Math.max(groupings.length, plainTag + 1)
  const tag = factory.create('tag', INTEGER)
  const hasTag = (value: number) => (tagCount > 1 ? predicate('=', tag, literal(INTEGER, value)) : TRUE)

  const keys = node.keys.map(({ column }) => passThrough(column))
  const lowerKeys = tagCount > 1 ? [...keys, passThrough(tag)] : [...keys]
  const groupBy = (expr: Expr): Expr => {
    const known = lowerKeys.find((key) => fingerprint(key.expr) === fingerprint(expr))
    if (known) return known.column
    const column = factory.create('distinct', expr.type)
    lowerKeys.push({ column, expr })
    return column
  }
  const upperCalls = groupings.flatMap((calls, i): AggregateCall[] => {
    const { filter } = calls[0]
    const counts = and([hasTag(i), filter ?? TRUE])
    const grouped = (expr: Expr) => groupBy(onlyWhen(counts, expr))
    // Some argument must be a key: with none there would be a group even for no rows.
    const args = calls[0].args.map((arg, i) => (i > 0 && isFixed(arg) ? arg : grouped(arg)))
    const upperFilter = filter ? groupBy(counts) : conditionOf([counts])
    return calls.map(({ column, name, orderBy }) => ({
      column,
      name,
      args,
      filter: upperFilter,
      orderBy: orderBy?.map((key) => ({ ...key, expr: grouped(key.expr) })),
    }))
  })

  const repairs: Assignment[] = []
  const lowerCalls = plain.map((call): AggregateCall => {
    const partial = factory.create(call.column.name, call.column.type)
    const { column, repair } = allowingNoRows(call, factory)
    repairs.push(...repair)
    upperCalls.push({
      column,
      name: combinerOf(call) ?? 'arbitrary',
      args: [partial],
      filter: conditionOf([hasTag(plainTag)]),
    })
    return { ...call, column: partial, distinct: false, filter: conditionOf([hasTag(plainTag), call.filter ?? TRUE]) }
  })

  const keyed = extend(
    node.input,
    node.keys.filter((key) => !isPassThrough(key)),
  )
  const tags: Plan = {
    kind: 'values',
    columns: [tag],
    rows: Array.from({ length: tagCount }, (_, i) => [literal(INTEGER, i)]),
  }
  const input = tagCount > 1 ? join('inner', keyed, tags, []) : keyed
  const lower: Plan = { kind: 'aggregate', input, keys: lowerKeys, calls: lowerCalls }
  return extend({ ...node, input: lower, keys, calls: upperCalls }, repairs)
})

const isFixed = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'lambda'

function groupByArguments(calls: readonly AggregateCall[]): AggregateCall[][] {
  const groups = new Map<string, AggregateCall[]>()
  for (const call of calls) {
    const key = [call.filter ?? TRUE, ...call.args].map(fingerprint).join()
    groups.set(key, [...(groups.get(key) ?? []), call])
  }
  return [...groups.values()]
}
