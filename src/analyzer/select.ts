import { SqlError } from '../errors/index.js'
import { ONE_ROW } from '../planner/build.js'
import type { Assignment, Plan } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { condition } from './expressions.js'
import { analyzeGroupBy } from './group-by.js'
import { Grouping, substitute } from './grouping.js'
import { planSort, queryOrder } from './ordering.js'
import { columnsOf, distinct, exprsOf, extend } from './plans.js'
import { planRelation } from './relations.js'
import { Scope, type Field, type Relation } from './scope.js'
import { expandItems, outputOf, type Output } from './select-list.js'
import { Windows } from './windows.js'

/** ORDER BY is planned here too, since it sees the aggregates and the columns that SELECT leaves out. */
export function planSelect(
  analysis: Analysis,
  node: ast.Select,
  orderBy: readonly ast.SortItem[],
  outer: Scope | undefined,
): Relation {
  const source = planRows(analysis, node, outer)
  const grouping = new Grouping(analysis, new Scope(source.fields, outer))
  const windows = new Windows(analysis.dialect, node.windows)

  const selectClause = grouping.clause('SELECT', windows)
  const items = expandItems(selectClause, node.items)
  const groupBy = node.groupBy && analyzeGroupBy(grouping.keyClause, node.groupBy, items)
  if (groupBy) grouping.groupBy(grouping.keyClause.prepare(source.plan), groupBy.sets)
  const outputs = items.map((item) => groupBy?.outputs.get(item) ?? outputOf(selectClause, item))
  const fields = outputs.map((output) => outputField(analysis, source, grouping, output))
  const selected = outputs.map(({ expr }, index): Assignment => ({ column: fields[index].column, expr }))

  const havingClause = grouping.clause('HAVING')
  const having = node.having && condition(havingClause, node.having)

  const orderClause = grouping.clause('ORDER BY', windows, orderByFields(analysis, source.fields, fields))
  const order = queryOrder(orderClause, orderBy, fields)
  const sortKeys = order.map(({ expr }) => substitute(expr, selected))

  const isGrouped = grouping.isNeeded || having !== undefined
  const lift = (clause: Clause, exprs: readonly Expr[]) => (isGrouped ? grouping.lift(clause, exprs) : exprs)

  let plan: Plan = isGrouped ? grouping.plan(source.plan) : source.plan
  const results = lift(selectClause, exprsOf(outputs))
  if (having) plan = havingClause.filter(plan, lift(havingClause, [having])[0])
  const assignments = selected.map(({ column }, index) => ({ column, expr: results[index] }))
  plan = extend(selectClause.prepare(plan), assignments)
  if (node.distinct) {
    requireSelected(sortKeys, orderBy, fields)
    plan = at(node, () => distinct(plan, columnsOf(fields)))
  }
  const lifted = lift(orderClause, sortKeys).map((expr, index) => ({ ...order[index], expr }))
  return { plan: planSort(orderClause, plan, lifted), fields }
}

/** FROM and WHERE. */
function planRows(analysis: Analysis, { from, where }: ast.Select, outer: Scope | undefined): Relation {
  const { plan, fields } = from ? planRelation(analysis, from, outer) : { plan: ONE_ROW, fields: [] }
  if (!where) return { plan, fields }
  const clause = new Clause(analysis, 'WHERE', new Scope(fields, outer))
  return { plan: clause.filter(plan, condition(clause, where)), fields }
}

/** A column of the rows that is selected as it is keeps its identity, or that of its key. */
function outputField({ context }: Analysis, source: Relation, grouping: Grouping, { name, expr }: Output): Field {
  const passed = source.fields.find(({ column }) => column === expr)?.column
  if (!passed) return { name, column: context.columns.create(name?.key ?? 'expr', expr.type) }
  return { name, column: grouping.keyColumns.get(passed) ?? passed }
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
