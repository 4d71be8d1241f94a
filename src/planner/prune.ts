import { argsOf, type Column, type Expr } from '../spi/index.js'
import { ONE_ROW } from './build.js'
import { idsOf } from './exprs.js'
import { outputsOf, type Join, type Plan } from './plan.js'
import { hasExactlyOneRow, matchesAtMostOnce, onlyNarrows } from './properties.js'
import { exprsOf, freeColumns, mapChildren } from './tree.js'

/** Stops computing what nothing reads. The plan may still put out more than the wanted columns. */
export const pruneColumns = (plan: Plan, wanted: readonly Column[]): Plan => prune(plan, idsOf(wanted))

function prune(plan: Plan, wanted: ReadonlySet<number>): Plan {
  if (plan.kind === 'join' && addsNothing(plan, wanted)) return prune(plan.left, wanted)
  const node = withoutUnwanted(plan, wanted)
  const isIdle = node.kind === 'window' ? node.calls.length === 0 : onlyNarrows(node)
  if (isIdle && 'input' in node) return prune(node.input, wanted)

  const passesColumns = node.kind !== 'project' && node.kind !== 'aggregate' && !('inputs' in node)
  const needed = new Set(passesColumns ? wanted : [])
  const need = (expr: Expr): void => (expr.kind === 'column' ? void needed.add(expr.id) : argsOf(expr).forEach(need))
  exprsOf(node).forEach(need)
  if (node.kind === 'apply') freeColumns(node.subquery).forEach(need)
  return mapChildren(node, (child) => prune(child, needed))
}

/** A join that puts out each left row once, and nothing else that is wanted. */
function addsNothing(node: Join, wanted: ReadonlySet<number>): boolean {
  if (node.mark) return !wanted.has(node.mark.id)
  if (outputsOf(node.right).some(({ id }) => wanted.has(id))) return false
  if (node.type === 'inner') return !node.condition && hasExactlyOneRow(node.right)
  return node.type === 'single' || (node.type === 'left' && matchesAtMostOnce(node))
}

function withoutUnwanted(plan: Plan, wanted: ReadonlySet<number>): Plan {
  const isWanted = ({ column }: { column: Column }) => wanted.has(column.id)
  const pick = <T>(items: readonly T[], columns: readonly Column[]) => items.filter((_, i) => wanted.has(columns[i].id))
  switch (plan.kind) {
    case 'scan':
      return { ...plan, columns: pick(plan.columns, plan.columns) }
    case 'values':
      return {
        ...plan,
        columns: pick(plan.columns, plan.columns),
        rows: plan.rows.map((row) => pick(row, plan.columns)),
      }
    case 'union': {
      const inputs = plan.inputs.map((input) => ({ ...input, columns: pick(input.columns, plan.columns) }))
      return { ...plan, columns: pick(plan.columns, plan.columns), inputs }
    }
    case 'project':
      return { ...plan, assignments: plan.assignments.filter(isWanted) }
    case 'window':
      return { ...plan, calls: plan.calls.filter(isWanted) }
    case 'unnest':
      return plan.ordinality && !wanted.has(plan.ordinality.id) ? { ...plan, ordinality: undefined } : plan
    case 'aggregate': {
      const calls = plan.calls.filter(isWanted)
      return calls.length + plan.keys.length > 0 ? { ...plan, calls } : ONE_ROW
    }
    default:
      return plan
  }
}
