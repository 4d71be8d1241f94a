import { isDeepStrictEqual } from 'node:util'
import { SqlError } from '../errors/index.js'
import { combinerOf, withoutAverages } from '../planner/aggregates.js'
import { join, passThrough } from '../planner/build.js'
import { or, TRUE } from '../planner/exprs.js'
import type { AggregateCall, Assignment, ColumnFactory, Plan } from '../planner/index.js'
import { literal, type Column, type Expr } from '../spi/index.js'
import { BIGINT, BOOLEAN, INTEGER } from '../types/index.js'
import { exact } from '../values/index.js'
import { assign, exprsOf, extend } from './plans.js'
import { and, caseOf, coalesce } from './typing.js'

interface Key extends Assignment {
  /** The numbers of the sets that it is in. */
  readonly sets: ReadonlySet<number>
}

/**
 * The sets of one GROUP BY, which mostly has just one. With several, each row is repeated for each set and grouped by
 * the set's number and by all keys, of which those outside the set are made NULL.
 */
export class GroupingSets {
  readonly keys: readonly Key[]
  private readonly numbers: readonly number[]
  private readonly number: Column

  constructor(
    private readonly factory: ColumnFactory,
    rows: Plan,
    sets: readonly (readonly Expr[])[],
  ) {
    const found: { expr: Expr; sets: Set<number> }[] = []
    sets.forEach((set, number) => {
      for (const expr of set) {
        const key = found.find((other) => isDeepStrictEqual(other.expr, expr))
        if (key) key.sets.add(number)
        else found.push({ expr, sets: new Set([number]) })
      }
    })
    this.keys = found.map((key) => {
      const [{ column }] = assign(factory, rows, [key.expr])
      return { ...key, column: key.sets.size < sets.length ? this.twin(column) : column }
    })
    this.numbers = sets.map((_, number) => number)
    this.number = factory.create('set', INTEGER)
  }

  /** `GROUPING(a, b)`: a bit for each argument, the last one lowest, which is 1 where the row's set leaves it out. */
  absence(args: readonly Expr[]): Expr {
    if (args.length > 63) throw new SqlError('TOO_MANY_ARGUMENTS', 'GROUPING supports up to 63 column arguments')
    const keys = args.map((arg) => {
      const key = this.keys.find(({ expr }) => isDeepStrictEqual(expr, arg))
      if (key) return key
      throw new SqlError('INVALID_ARGUMENTS', 'The arguments to GROUPING must be keys of the GROUP BY')
    })
    const masks = this.numbers.map((number) =>
      keys.reduce((bits, { sets }) => 2n * bits + (sets.has(number) ? 0n : 1n), 0n),
    )
    const result = (mask: bigint) => literal(args.length > 31 ? BIGINT : INTEGER, exact(mask))
    const [first, ...others] = new Set(masks)
    const branches = others.map((mask) => [this.isSet((number) => masks[number] === mask), result(mask)] as const)
    return branches.length > 0 ? caseOf(branches, result(first)) : result(first)
  }

  plan(input: Plan, calls: readonly AggregateCall[]): Plan {
    const keys = this.keys.map(({ column, expr }) => ({ column, expr }))
    if (this.numbers.length === 1) return { kind: 'aggregate', input, keys, calls }

    const values = assign(this.factory, input, exprsOf(keys))
    const parts = withoutAverages(calls, this.factory)
    const combiners = parts.calls.flatMap((call) => combinerOf(call) ?? [])
    if (combiners.length < parts.calls.length) return this.groupEachSet(extend(input, values), values, calls)

    // Grouping by all keys first leaves far fewer rows to repeat.
    const partial = parts.calls.map((call) => ({ ...call, column: this.twin(call.column) }))
    const combined = partial.map(({ column }, i) => ({ column: this.twin(column), name: combiners[i], args: [column] }))
    const results = parts.calls.map(({ column, name }, index) => {
      const total = combined[index].column
      return { column, expr: name.startsWith('count') ? coalesce(total, literal(BIGINT, 0)) : total }
    })
    const finest: Plan = { kind: 'aggregate', input, keys: values, calls: partial }
    return parts.finish(extend(this.groupEachSet(finest, values, combined), results))
  }

  private twin({ name, type }: Column): Column {
    return this.factory.create(name, type)
  }

  private groupEachSet(rows: Plan, values: readonly Assignment[], calls: readonly AggregateCall[]): Plan {
    const keys = this.keys.map(({ column, sets }, index) => {
      const value = values[index].column
      const isInAll = sets.size === this.numbers.length
      return { column, expr: isInAll ? value : caseOf([[this.isSet((number) => sets.has(number)), value]]) }
    })
    const aggregate = (input: Plan, calls: readonly AggregateCall[]): Plan => ({
      kind: 'aggregate',
      input,
      keys: [passThrough(this.number), ...keys],
      calls,
    })
    const numbers: Plan = {
      kind: 'values',
      columns: [this.number],
      rows: this.numbers.map((number) => [literal(INTEGER, number)]),
    }
    const isEmpty = (number: number) => this.keys.every(({ sets }) => !sets.has(number))
    if (!this.numbers.some(isEmpty)) return aggregate(join('inner', rows, numbers, []), calls)

    // An empty set has a group even if there are no rows. An outer join makes it one, which the aggregates pass over.
    const isReal = this.factory.create('present', BOOLEAN)
    const padded = join('right', extend(rows, [{ column: isReal, expr: TRUE }]), numbers, [])
    return aggregate(
      { kind: 'filter', input: padded, predicate: or([isReal, this.isSet(isEmpty)]) },
      calls.map((call) => ({ ...call, filter: call.filter ? and([isReal, call.filter]) : isReal })),
    )
  }

  private isSet(isWanted: (number: number) => boolean): Expr {
    const wanted = this.numbers.filter(isWanted).map((number) => literal(INTEGER, number))
    return { kind: 'in', type: BOOLEAN, args: [this.number, ...wanted] }
  }
}
