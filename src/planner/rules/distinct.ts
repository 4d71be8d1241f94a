import { literal, type Expr } from '../../spi/index.js'
import { INTEGER } from '../../types/index.js'
import { allowingNoRows, combinerOf, ignoresDuplicates, withoutAverages } from '../aggregates.js'
import { conditionOf, extend, isPassThrough, join, passThrough } from '../build.js'
import { and, fingerprint, groupedBy, onlyWhen, partition, predicate, TRUE } from '../exprs.js'
import type { AggregateCall, Plan } from '../plan.js'
import { rule } from '../rule.js'

/**
 * f(DISTINCT x) → f(x) over an aggregate that groups by x as well. The other calls are computed in that one and
 * combined above. Where calls need different groupings, each row is repeated with a tag for each grouping, and every
 * call looks only at the rows with its own tag.
 */
export const expandDistinctCalls = rule('aggregate', (node, { columns: factory }) => {
  if (!node.calls.some((call) => call.distinct)) return undefined
  const [distinct, others] = partition(node.calls, (call) => !!call.distinct && !ignoresDuplicates(call))
  if (distinct.length === 0) return { ...node, calls: others.map((call) => ({ ...call, distinct: false })) }

  const { calls: plain, finish: withAverages } = withoutAverages(others, factory)
  const groupings = groupedBy(distinct, (call) => [call.filter ?? TRUE, ...call.args].map(fingerprint).join())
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

  // Only the one group of an aggregate with no keys can be without rows.
  const results = keys.length > 0 ? undefined : allowingNoRows(plain, factory)
  const lowerCalls = plain.map((call, i): AggregateCall => {
    const partial = factory.create(call.column.name, call.column.type)
    upperCalls.push({
      column: (results?.calls[i] ?? call).column,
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
  const upper: Plan = { ...node, input: lower, keys, calls: upperCalls }
  return withAverages(results?.finish(upper) ?? upper)
})

const isFixed = ({ kind }: Expr): boolean => kind === 'literal' || kind === 'lambda'
