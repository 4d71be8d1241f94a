import { argsOf, type Expr } from '../spi/index.js'
import { definitionsOf } from './build.js'
import { isVolatile } from './effects.js'
import type { Substitution } from './exprs.js'
import type { Assignment } from './plan.js'

/** Worth repeating so that a condition can move. With no bound, a chain of projections would double it at each step. */
export const FEW_OPERATIONS = 50

/** What a lambda's body reads is read once for each element. */
const RUNS_OF_A_LAMBDA = 1000

/**
 * The assignments that can be written into the expressions that read them, each repeating at most `spare` operations.
 * One that gives another value each time never can.
 */
export function inlinable(assignments: readonly Assignment[], readers: readonly Expr[], spare: number): Substitution {
  const uses = new Map<number, number>()
  const count = (expr: Expr, times: number): void => {
    if (expr.kind === 'column') uses.set(expr.id, (uses.get(expr.id) ?? 0) + times)
    for (const arg of argsOf(expr)) count(arg, expr.kind === 'lambda' ? RUNS_OF_A_LAMBDA : times)
  }
  for (const reader of readers) count(reader, 1)
  const repeats = ({ column, expr }: Assignment) => ((uses.get(column.id) ?? 0) - 1) * operationsIn(expr)
  return definitionsOf(assignments.filter((assignment) => repeats(assignment) <= spare && !isVolatile(assignment.expr)))
}

const operationsIn = (expr: Expr): number =>
  'args' in expr ? argsOf(expr).reduce((total, arg) => total + operationsIn(arg), 1) : 0
