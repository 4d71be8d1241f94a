import { isDeepStrictEqual } from 'node:util'
import { SqlError } from '../errors/index.js'
import { mapArgs } from '../planner/exprs.js'
import type { AggregateCall, Assignment, Plan } from '../planner/index.js'
import { columnsIn, type Column, type Expr } from '../spi/index.js'
import type { Type } from '../types/index.js'
import { Clause } from './clause.js'
import type { Analysis } from './context.js'
import { GroupingSets } from './grouping-sets.js'
import { Scope, type Use } from './scope.js'
import { mapStep } from './steps.js'
import type { Windows } from './windows.js'

export const INSIDE_AGGREGATE = 'An aggregate'

/**
 * The keys and aggregates of one SELECT. Its clauses are first analyzed as if over single rows, with each aggregate
 * already a column; `lift` then restates them over the groups.
 */
export class Grouping {
  readonly keyClause: Clause
  readonly argumentClause: Clause
  /** Absent where there is no GROUP BY. */
  sets?: GroupingSets
  /** For each column of the rows that is a key, the column that holds it once they are grouped. */
  readonly keyColumns = new Map<Column, Column>()
  private readonly calls: AggregateCall[] = []

  constructor(
    private readonly analysis: Analysis,
    private readonly rows: Scope,
  ) {
    this.keyClause = new Clause(analysis, 'GROUP BY', rows)
    this.argumentClause = new Clause(analysis, INSIDE_AGGREGATE, rows)
  }

  get isNeeded(): boolean {
    return this.sets !== undefined || this.calls.length > 0
  }

  /** A clause that is evaluated after grouping. Its own scope keeps its references apart from those inside aggregates. */
  clause(name: string, windows?: Windows, fields = this.rows.fields): Clause {
    const scope = new Scope(fields, this.rows.outer, this.keyColumns)
    return new Clause(this.analysis, name, scope, { grouping: this, windows })
  }

  groupBy(rows: Plan, sets: readonly (readonly Expr[])[]): void {
    this.sets = new GroupingSets(this.analysis.context.columns, rows, sets)
    for (const { expr, column } of this.sets.keys) if (expr.kind === 'column') this.keyColumns.set(expr, column)
  }

  add(call: Omit<AggregateCall, 'column'>, type: Type): Column {
    const same = this.calls.find((earlier) => isDeepStrictEqual(earlier, { ...call, column: earlier.column }))
    if (same) return same.column
    const column = this.analysis.context.columns.create(call.name, type)
    this.calls.push({ ...call, column })
    return column
  }

  plan(rows: Plan): Plan {
    const input = this.argumentClause.prepare(this.keyClause.prepare(rows))
    return this.sets?.plan(input, this.calls) ?? { kind: 'aggregate', input, keys: [], calls: this.calls }
  }

  /** Restates the expressions and the clause's steps over the keys. Fails if they read any other column of the rows. */
  lift(clause: Clause, exprs: readonly Expr[]): Expr[] {
    const { uses } = clause.scope
    const ungrouped = new Set(this.rows.fields.map(({ column }) => column))
    for (const column of this.keyColumns.keys()) ungrouped.delete(column)
    const refuse = (isAtFault: (use: Use) => boolean) => {
      const use = uses.find((use) => ungrouped.has(use.field.column) && isAtFault(use))
      if (use) throw notGrouped(use)
    }
    const liftExpr = (expr: Expr) => {
      const lifted = substitute(expr, this.sets?.keys ?? [])
      for (const column of columnsIn([lifted]))
        if (ungrouped.has(column)) refuse(({ field }) => field.column === column)
      return lifted
    }

    // A subquery's plan stays as it is, so it can only read keys that are plain columns.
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

function notGrouped({ field, position }: Use): SqlError {
  const name = field.name?.text ?? field.column.name
  const message = `'${name}' must be an aggregate expression or appear in GROUP BY clause`
  return new SqlError('EXPRESSION_NOT_AGGREGATE', message, position)
}
