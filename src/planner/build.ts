import type { Column, Expr } from '../spi/index.js'
import { and, conjuncts, isLiteral, type Substitution } from './exprs.js'
import { outputsOf, type Assignment, type Join, type JoinType, type Plan, type Project, type Values } from './plan.js'

/** Short ways for rules to make nodes. */

export const ONE_ROW: Values = { kind: 'values', columns: [], rows: [[]] }

/** No rows, with the plan's columns. */
export const emptied = (plan: Plan): Values => ({ kind: 'values', columns: outputsOf(plan), rows: [] })

/** Joins the input's own filter, if it has one, whose conditions stay first. */
export function filter(input: Plan, conditions: readonly Expr[]): Plan {
  const predicate = and(conditions)
  if (isLiteral(predicate, true)) return input
  if (input.kind === 'filter') return filter(input.input, [input.predicate, predicate])
  return { kind: 'filter', input, predicate }
}

export const passThrough = (column: Column): Assignment => ({ column, expr: column })

export const isPassThrough = ({ column, expr }: Assignment): boolean => expr.kind === 'column' && expr.id === column.id

export const project = (input: Plan, assignments: readonly Assignment[]): Project => ({
  kind: 'project',
  input,
  assignments,
})

/** All of the input's columns, and some more. */
export const extend = (input: Plan, assignments: readonly Assignment[]): Plan =>
  assignments.length === 0 ? input : project(input, [...outputsOf(input).map(passThrough), ...assignments])

export const definitionsOf = (assignments: readonly Assignment[]): Substitution =>
  new Map(assignments.map(({ column, expr }) => [column.id, expr]))

export function conditionOf(conditions: readonly Expr[]): Expr | undefined {
  const condition = and(conditions)
  return isLiteral(condition, true) ? undefined : condition
}

export function join(type: JoinType, left: Plan, right: Plan, conditions: readonly Expr[], mark?: Column): Join {
  return { kind: 'join', type, left, right, keys: [], condition: conditionOf(conditions), mark }
}

/** The type that gives the same rows when the sides change places. */
export const SWAPPED: Partial<Record<JoinType, JoinType>> = {
  inner: 'inner',
  full: 'full',
  left: 'right',
  right: 'left',
  semi: 'rightSemi',
  anti: 'rightAnti',
}

/** Spares a rule the mirror image of each case of a left join. */
export const asLeftJoin = (node: Join): Join =>
  node.type === 'right' ? join('left', node.right, node.left, conjuncts(node.condition)) : node
