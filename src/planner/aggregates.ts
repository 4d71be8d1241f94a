import { SAFE_TO_SUM } from '../functions/aggregates/general.js'
import { columnsIn, literal, type Column, type Expr } from '../spi/index.js'
import { asDecimal, BIGINT, decimal, DOUBLE, MAX_DECIMAL_PRECISION, type Type } from '../types/index.js'
import { extend, join } from './build.js'
import { cast, coalesce } from './exprs.js'
import { outputsOf, type AggregateCall, type Assignment, type ColumnFactory, type Plan } from './plan.js'
import { copyPlan } from './tree.js'

/** What rules must know about aggregate functions in order to regroup them. */

/** Whether repeating a row changes nothing. With a second argument, `min` and `max` give several values. */
export const ignoresDuplicates = ({ name, args }: Pick<AggregateCall, 'name' | 'args'>): boolean =>
  ['min', 'max', 'bool_and', 'bool_or'].includes(name) && args.length === 1

const isCount = ({ name }: AggregateCall): boolean => name === 'count' || name === 'count_if'

/** The function that makes the call's result of its results over parts of a group, if there is one. */
export function combinerOf(call: AggregateCall): string | undefined {
  const { name, column, distinct } = call
  if (ignoresDuplicates(call)) return name
  if (distinct) return undefined
  // A sum of reals is kept as a double until the end, so partial sums would round.
  return isCount(call) || (name === 'sum' && column.type.kind !== 'real') ? 'sum' : undefined
}

/** Calls to compute in place of some others, and the step after them that makes the columns of those others. */
export interface Replacement {
  readonly calls: readonly AggregateCall[]
  finish(plan: Plan): Plan
}

/** avg(x) → sum(x) / count(x), both of which can be combined. */
export function withoutAverages(original: readonly AggregateCall[], factory: ColumnFactory): Replacement {
  const quotients: Assignment[] = []
  const calls = original.flatMap((call) => {
    const [arg] = call.args
    if (call.name !== 'avg' || call.distinct) return call
    // As decimals, bigints do not overflow in the sum.
    const exact = asDecimal(arg.type)
    if (exact ? exact.precision > SAFE_TO_SUM : arg.type.kind !== 'double') return call
    const sum = factory.create('sum', exact ? decimal(MAX_DECIMAL_PRECISION, exact.scale) : DOUBLE)
    const count = factory.create('count', BIGINT)
    quotients.push({ column: call.column, expr: quotient(sum, count, call.column.type) })
    return [
      { ...call, column: sum, name: 'sum', args: [cast(arg, exact ?? DOUBLE)] },
      { ...call, column: count, name: 'count' },
    ]
  })
  return { calls, finish: (plan) => extend(plan, quotients) }
}

function quotient(sum: Column, count: Column, type: Type): Expr {
  const args = type.kind === 'double' ? [cast(sum, type), cast(count, type)] : [sum, cast(count, asDecimal(BIGINT)!)]
  return cast({ kind: 'call', type: args[0].type, name: '/', args }, type)
}

/**
 * For calls whose group may go missing, which shows as NULL: they are to give what they would over no rows. The common
 * functions are known. Any other is asked, by a join to an aggregate of no rows.
 */
export function allowingNoRows(original: readonly AggregateCall[], factory: ColumnFactory): Replacement {
  const repairs: Assignment[] = []
  const probes: Plan[] = []
  const valueOverNoRows = (call: AggregateCall): Expr => {
    if (isCount(call)) return literal(call.column.type, 0)
    const probe = overNoRows(call, factory)
    probes.push(probe)
    return outputsOf(probe)[0]
  }
  const calls = original.map((call) => {
    if (isNullOverNoRows(call)) return call
    const column = factory.create(call.column.name, call.column.type)
    repairs.push({ column: call.column, expr: coalesce(column, valueOverNoRows(call)) })
    return { ...call, column }
  })
  const withProbes = (plan: Plan) => probes.reduce((left, probe) => join('inner', left, probe, []), plan)
  return { calls, finish: (plan) => extend(withProbes(plan), repairs) }
}

const isNullOverNoRows = ({ name }: AggregateCall): boolean =>
  ['sum', 'avg', 'min', 'max', 'bool_and', 'bool_or'].includes(name)

function overNoRows({ column, name, args }: AggregateCall, factory: ColumnFactory): Plan {
  const input: Plan = { kind: 'values', columns: columnsIn(args), rows: [] }
  return copyPlan({ kind: 'aggregate', input, keys: [], calls: [{ column, name, args }] }, factory).plan
}
