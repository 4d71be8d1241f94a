import { SqlError } from '../errors/index.js'
import { isVolatile } from '../planner/effects.js'
import type { Plan } from '../planner/index.js'
import { someExpr, type Expr, type Variable } from '../spi/index.js'
import { MAX_DEPTH } from '../sql/index.js'
import type { Analysis } from './context.js'
import type { Grouping } from './grouping.js'
import type { Scope } from './scope.js'
import { takeStep, type Step } from './steps.js'
import type { Windows } from './windows.js'

/** Nested forms that each repeat an operand double the expression at every level. */
const MAX_REPEATED_PARTS = 50_000

/** Each is absent where what it serves is not allowed. */
interface Allowed {
  readonly grouping?: Grouping
  readonly windows?: Windows
  /** Those of the enclosing lambdas, innermost last, each named by its key. */
  readonly variables?: readonly Variable[]
}

/** The place in a query where some expressions stand: what they can see, and what they need of the plan. */
export class Clause {
  readonly steps: Step[] = []

  constructor(
    readonly analysis: Analysis,
    /** For error messages. */
    readonly name: string,
    readonly scope: Scope,
    readonly allowed: Allowed = {},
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

  /** The plan, with all that the clause's expressions need added to it. */
  prepare(plan: Plan): Plan {
    return this.steps.reduce((input, step) => takeStep(this.analysis.context.columns, input, step), plan)
  }

  filter(input: Plan, predicate: Expr): Plan {
    return { kind: 'filter', input: this.prepare(input), predicate }
  }
}
