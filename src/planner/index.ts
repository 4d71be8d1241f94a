import type { Expr } from '../spi/index.js'
import type { SqlValue } from '../values/index.js'
import type { ColumnFactory, Query } from './plan.js'

export * from './plan.js'

export interface PlannerContext {
  readonly columns: ColumnFactory
  /** Runs an expression that reads no column. Throws what the query would. */
  evaluate(expr: Expr): SqlValue
  readonly signal: AbortSignal
  /** Leaves out every rule that only makes the plan faster, so that tests can compare answers. */
  readonly onlyRequiredRules?: boolean
}

export declare function optimize(query: Query, context: PlannerContext): Promise<Query>

/** The plan as an indented tree, a line a node. */
export declare function explain(query: Query): string
