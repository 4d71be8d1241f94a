import type { Expr } from '../spi/index.js'
import type { SqlValue } from '../values/index.js'
import type { ColumnFactory, Plan } from './plan.js'
import { mapChildren } from './tree.js'

export interface PlannerContext {
  readonly columns: ColumnFactory
  /** Runs an expression that reads no column. Throws what the query would. */
  evaluate(expr: Expr): SqlValue
  readonly signal: AbortSignal
  /** Leaves out every rule that only makes the plan faster, so that tests can compare answers. */
  readonly onlyRequiredRules?: boolean
}

/** Gives a plan with the same rows and at least the same columns, or undefined where it does not apply. */
export type Rule = (plan: Plan, context: PlannerContext) => Plan | undefined

type NodeOf<Kind> = Extract<Plan, { kind: Kind }>

export function rule<Kind extends Plan['kind']>(
  kind: Kind,
  rewrite: (node: NodeOf<Kind>, context: PlannerContext) => Plan | undefined,
): Rule {
  return (plan, context) => (plan.kind === kind ? rewrite(plan as NodeOf<Kind>, context) : undefined)
}

/** Each rule gets one turn at a node, in order, so that planning ends without a search for a fixed point. */
function applyRules(plan: Plan, rules: readonly Rule[], context: PlannerContext): Plan {
  for (const rule of rules) plan = rule(plan, context) ?? plan
  return plan
}

/** Parents first, so that what a rule moves down is met again. */
export function topDown(plan: Plan, rules: readonly Rule[], context: PlannerContext): Plan {
  const visit = (node: Plan): Plan => mapChildren(applyRules(node, rules, context), visit)
  return visit(plan)
}

export function bottomUp(plan: Plan, rules: readonly Rule[], context: PlannerContext): Plan {
  const visit = (node: Plan): Plan => applyRules(mapChildren(node, visit), rules, context)
  return visit(plan)
}
