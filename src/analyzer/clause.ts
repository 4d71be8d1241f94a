import { SqlError } from '../errors/index.js'
import { isVolatile } from '../planner/effects.js'
import type { Apply, Assignment, Plan } from '../planner/index.js'
import { someExpr, type Expr } from '../spi/index.js'
import { MAX_DEPTH } from '../sql/index.js'
import type { Analysis } from './context.js'
import type { Grouping } from './grouping.js'
import { extend } from './plans.js'
import type { Scope } from './scope.js'

/** What must join the plan before an expression can be evaluated over it. */
export type Step = Omit<Apply, 'input'> | { readonly kind: 'compute'; readonly assignment: Assignment }

/** Nested forms that each repeat an operand double the expression at every level. */
const MAX_REPEATED_PARTS = 50_000

/** The place in a query where some expressions stand: what they can see, and what they need of the plan. */
export class Clause {
  readonly steps: Step[] = []

  constructor(
    readonly analysis: Analysis,
    /** For error messages. */
    readonly name: string,
    readonly scope: Scope,
    /** Absent where aggregates are not allowed. */
    readonly grouping?: Grouping,
  ) {}

  /** A form of the expression that can be written twice, as in `x >= 1 AND x <= 2`, and still has one value. */
  readonly reuse = (expr: Expr): Expr => {
    let parts = 0
    if (this.steps.length > MAX_DEPTH || someExpr(expr, () => ++parts > MAX_REPEATED_PARTS)) {
      throw new SqlError('QUERY_TEXT_TOO_LARGE', 'Expression is too complex')
    }
    if (!isVolatile(expr)) return expr
    const column = this.analysis.context.columns.create('expr', expr.type)
    this.steps.push({ kind: 'compute', assignment: { column, expr } })
    return column
  }

  filter(input: Plan, predicate: Expr): Plan {
    return { kind: 'filter', input: takeSteps(input, this.steps), predicate }
  }
}

export function takeSteps(plan: Plan, steps: readonly Step[]): Plan {
  return steps.reduce<Plan>(
    (input, step) => (step.kind === 'apply' ? { ...step, input } : extend(input, [step.assignment])),
    plan,
  )
}
