import { notSupported, SqlError } from '../errors/index.js'
import { ONE_ROW } from '../planner/build.js'
import type { Assignment, Plan } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { Clause, takeSteps } from './clause.js'
import type { Analysis } from './context.js'
import { condition, value } from './expressions.js'
import { Grouping, substitute } from './grouping.js'
import { ordinal, planSort, sortExpressions } from './ordering.js'
import { columnsOf, distinct, extend } from './plans.js'
import { planRelation } from './relations.js'
import { findField, Scope, type Field, type Relation } from './scope.js'
import { expandItems, outputOf, type Item, type Output } from './select-list.js'

/** ORDER BY is planned here too, since it sees the aggregates and the columns that SELECT leaves out. */
export function planSelect(
  analysis: Analysis,
  node: ast.Select,
  orderBy: readonly ast.SortItem[],
  outer: Scope | undefined,
): Relation {
  if (node.windows.length > 0) throw notSupported('WINDOW', node.windows[0].name.position)
  const source = planRows(analysis, node, outer)
  const grouping = new Grouping(analysis, new Scope(source.fields, outer))

  const selectClause = grouping.clause('SELECT')
  const items = expandItems(selectClause, node.items)
  const { keys, grouped } = groupingKeys(grouping.keyClause, node.groupBy, items)
  const outputs = items.map((item) => grouped.get(item) ?? outputOf(selectClause, item))
  const fields = outputs.map((output) => outputField(analysis, source, output))
  const selected = outputs.map(({ expr }, index): Assignment => ({ column: fields[index].column, expr }))

  const havingClause = grouping.clause('HAVING')
  const having = node.having && condition(havingClause, node.having)

  const orderClause = grouping.clause('ORDER BY', orderByFields(analysis, source.fields, fields))
  const sortKeys = sortExpressions(orderClause, orderBy, fields).map((key) => substitute(key, selected))

  const isGrouped = node.groupBy !== undefined || having !== undefined || grouping.hasAggregates
  const lift = (clause: Clause, exprs: readonly Expr[]) => (isGrouped ? grouping.lift(clause, exprs) : exprs)

  let plan: Plan = isGrouped ? grouping.plan(source.plan, keys) : source.plan
  const results = lift(selectClause, exprsOf(outputs))
  if (having) plan = havingClause.filter(plan, lift(havingClause, [having])[0])
  const assignments = selected.map(({ column }, index) => ({ column, expr: results[index] }))
  plan = extend(takeSteps(plan, selectClause.steps), assignments)
  if (node.distinct) {
    requireSelected(sortKeys, orderBy, fields)
    plan = distinct(plan, columnsOf(fields))
  }
  return { plan: planSort(orderClause, plan, orderBy, lift(orderClause, sortKeys)), fields }
}

/** FROM and WHERE. */
function planRows(analysis: Analysis, { from, where }: ast.Select, outer: Scope | undefined): Relation {
  const { plan, fields } = from ? planRelation(analysis, from, outer) : { plan: ONE_ROW, fields: [] }
  if (!where) return { plan, fields }
  const clause = new Clause(analysis, 'WHERE', new Scope(fields, outer))
  return { plan: clause.filter(plan, condition(clause, where)), fields }
}

/** An item that GROUP BY points at is analyzed here and only here, so that its subqueries run before the grouping. */
function groupingKeys(clause: Clause, groupBy: ast.GroupBy | undefined, items: readonly Item[]) {
  const grouped = new Map<Item, Output>()
  const keys = (groupBy?.elements ?? []).flatMap(({ form, sets, position }) => {
    if (form !== 'plain') throw notSupported(form.toUpperCase(), position)
    return sets[0].map((key) => {
      const item = ordinal(clause, key, items) ?? aliasedItem(clause, key, items)
      if (!item) return value(clause, key)
      const output = grouped.get(item) ?? outputOf(clause, item)
      grouped.set(item, output)
      return output.expr
    })
  })
  return { keys, grouped }
}

function aliasedItem({ analysis, scope }: Clause, node: ast.Expression, items: readonly Item[]): Item | undefined {
  if (!analysis.dialect.groupsByAlias || node.kind !== 'name' || node.parts.length > 1) return undefined
  const { key } = analysis.dialect.name(node.parts[0])
  if (findField(scope.fields, [key], node)) return undefined
  const [item, another] = items.filter(({ name }) => name?.key === key)
  if (another) throw new SqlError('AMBIGUOUS_NAME', `GROUP BY '${key}' is ambiguous`, node.position)
  return item
}

/** A column of the rows that is selected as it is keeps its identity. */
function outputField(analysis: Analysis, source: Relation, { name, expr }: Output): Field {
  const passed = source.fields.find(({ column }) => column === expr)
  return { name, column: passed?.column ?? analysis.context.columns.create(name?.key ?? 'expr', expr.type) }
}

function orderByFields({ dialect }: Analysis, inputs: readonly Field[], outputs: readonly Field[]): readonly Field[] {
  if (!dialect.sortExpressionsSeeAliases) return inputs
  const aliases = new Set(outputs.flatMap(({ name }) => name?.key ?? []))
  const shadow = (field: Field) =>
    field.name && aliases.has(field.name.key) ? { ...field, qualifiedOnly: true } : field
  return [...outputs, ...inputs.map(shadow)]
}

function requireSelected(keys: readonly Expr[], orderBy: readonly ast.SortItem[], fields: readonly Field[]): void {
  const index = keys.findIndex((key) => !fields.some(({ column }) => column === key))
  if (index < 0) return
  const message = 'For SELECT DISTINCT, ORDER BY expressions must appear in select list'
  throw new SqlError('EXPRESSION_NOT_IN_DISTINCT', message, orderBy[index].key.position)
}

const exprsOf = (outputs: readonly Output[]): Expr[] => outputs.map(({ expr }) => expr)
