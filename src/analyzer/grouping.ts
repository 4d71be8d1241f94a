import { isDeepStrictEqual } from 'node:util'
import { SqlError } from '../errors/index.js'
import { fingerprint, mapArgs } from '../planner/exprs.js'
import type { AggregateCall, Assignment, Plan } from '../planner/index.js'
import { columnsIn, type Column, type Expr } from '../spi/index.js'
import type { Type } from '../types/index.js'
import { Clause, takeSteps, type Step } from './clause.js'
import type { Analysis } from './context.js'
import { assign, eachOnce } from './plans.js'
import { Scope, type Use } from './scope.js'

export const INSIDE_AGGREGATE = 'An aggregate'

/**
 * The keys and aggregates of one SELECT. Its clauses are first analyzed as if over single rows, with each aggregate
 * already a column; `lift` then restates them over the groups.
 */
export class Grouping {
  readonly keyClause: Clause
  readonly argumentClause: Clause
  private readonly calls = new Map<string, AggregateCall>()
  private keys: readonly Assignment[] = []

  constructor(
    private readonly analysis: Analysis,
    private readonly rows: Scope,
  ) {
    this.keyClause = new Clause(analysis, 'GROUP BY', rows)
    this.argumentClause = new Clause(analysis, INSIDE_AGGREGATE, rows)
  }

  get hasAggregates(): boolean {
    return this.calls.size > 0
  }

  /** A clause that is evaluated after grouping. Its own scope keeps its references apart from those inside aggregates. */
  clause(name: string, fields = this.rows.fields): Clause {
    return new Clause(this.analysis, name, new Scope(fields, this.rows.outer), this)
  }

  add(call: Omit<AggregateCall, 'column'>, type: Type): Column {
    const { name, distinct, filter, args } = call
    const key = JSON.stringify([name, distinct, filter && fingerprint(filter), args.map(fingerprint)])
    const same = this.calls.get(key)
    if (same) return same.column
    const column = this.analysis.context.columns.create(name, type)
    this.calls.set(key, { ...call, column })
    return column
  }

  plan(rows: Plan, keys: readonly Expr[]): Plan {
    const input = takeSteps(rows, [...this.keyClause.steps, ...this.argumentClause.steps])
    this.keys = eachOnce(assign(this.analysis.context.columns, input, keys))
    return { kind: 'aggregate', input, keys: this.keys, calls: [...this.calls.values()] }
  }

  /** Restates the expressions and the clause's steps over the keys. Fails if they read any other column of the rows. */
  lift(clause: Clause, exprs: readonly Expr[]): Expr[] {
    const { uses } = clause.scope
    const ungrouped = new Set(this.rows.fields.map(({ column }) => column))
    for (const { column } of this.keys) ungrouped.delete(column)
    const refuse = (isAtFault: (use: Use) => boolean) => {
      const use = uses.find((use) => ungrouped.has(use.field.column) && isAtFault(use))
      if (use) throw notGrouped(use)
    }
    const liftExpr = (expr: Expr) => {
      const lifted = substitute(expr, this.keys)
      for (const column of columnsIn([lifted]))
        if (ungrouped.has(column)) refuse(({ field }) => field.column === column)
      return lifted
    }

    // A subquery's plan stays as it is, so it can only read keys that are plain columns: those keep their identity.
    refuse(({ fromSubquery }) => fromSubquery)
    clause.steps.forEach((step, index) => (clause.steps[index] = mapStep(step, liftExpr)))
    return exprs.map(liftExpr)
  }
}

/** Replaces each largest part that an assignment already computes with that assignment's column. */
export function substitute(expr: Expr, assignments: readonly Assignment[]): Expr {
  if (expr.kind === 'literal') return expr
  const computed = assignments.find((assignment) => isDeepStrictEqual(assignment.expr, expr))
  return computed?.column ?? mapArgs(expr, (arg) => substitute(arg, assignments))
}

function mapStep(step: Step, change: (expr: Expr) => Expr): Step {
  if (step.kind === 'compute')
    return { ...step, assignment: { ...step.assignment, expr: change(step.assignment.expr) } }
  return step.use.kind === 'any' ? { ...step, use: { ...step.use, test: change(step.use.test) } } : step
}

function notGrouped({ field, position }: Use): SqlError {
  const name = field.name?.text ?? field.column.name
  const message = `'${name}' must be an aggregate expression or appear in GROUP BY clause`
  return new SqlError('EXPRESSION_NOT_AGGREGATE', message, position)
}
