import type { Column, Expr } from '../../spi/index.js'
import { physicalOf } from '../../types/index.js'
import { conditionOf } from '../build.js'
import { conjuncts, fingerprint, memoized, MIRRORED, readsOnly, substitute } from '../exprs.js'
import type { Assignment, Plan } from '../plan.js'
import { rule } from '../rule.js'
import { outputIds } from '../tree.js'
import { dropsUnmatched, isPadded } from './joins.js'

/**
 * a = b AND a < 5 → also b < 5, so that both sides of a join are filtered. What the inputs' rows and the condition imply
 * together can be added to the condition of any join, since it changes no match.
 */
export const inferAcrossJoin = rule('join', (node) => {
  const conditions = conjuncts(node.condition)
  const equalities = conditions.flatMap(equalColumnsIn)
  if (equalities.length === 0) return undefined
  const facts = [...conditions, ...factsOf(node.left), ...factsOf(node.right)]
  const bounds = facts.filter(boundedColumnIn)
  if (bounds.length === 0) return undefined

  const pairs = facts.flatMap(equalColumnsIn)
  const inferred = new Map<string, Expr>()
  for (const [source, target] of equalities) {
    if (!dropsUnmatched(node, outputIds(node.left).has(target.id) ? 'left' : 'right')) continue
    const equal = equivalentsOf(source, pairs)
    for (const bound of bounds) {
      const { id } = boundedColumnIn(bound)!
      if (!equal.has(id)) continue
      const moved = substitute(bound, new Map([[id, target]]))
      inferred.set(fingerprint(moved), moved)
    }
  }
  if (inferred.size > 0) for (const bound of bounds) inferred.delete(fingerprint(bound))
  return inferred.size > 0 ? { ...node, condition: conditionOf([...conditions, ...inferred.values()]) } : undefined
})

/** Both ways round, if the condition equates two columns. */
function equalColumnsIn(condition: Expr): [Column, Column][] {
  if (condition.kind !== 'call' || condition.name !== '=') return []
  const [a, b] = condition.args
  if (a.kind !== 'column' || b.kind !== 'column' || physicalOf(a.type) === 'nested') return []
  return [
    [a, b],
    [b, a],
  ]
}

/** The column, if the condition compares one with literals. */
function boundedColumnIn(condition: Expr): Column | undefined {
  if (condition.kind !== 'in' && (condition.kind !== 'call' || !MIRRORED.has(condition.name))) return undefined
  const [column, ...values] = condition.args
  return column.kind === 'column' && values.every(({ kind }) => kind === 'literal') ? column : undefined
}

function equivalentsOf(column: Column, pairs: readonly [Column, Column][]): Set<number> {
  const found = new Set([column.id])
  for (const id of found) for (const [a, b] of pairs) if (a.id === id) found.add(b.id)
  return found
}

const factsIn = (condition: Expr | undefined): Expr[] =>
  conjuncts(condition).filter((conjunct) => boundedColumnIn(conjunct) || equalColumnsIn(conjunct).length > 0)

/** Equalities and bounds that hold for every row of the plan. */
const factsOf: (plan: Plan) => readonly Expr[] = memoized((plan) => {
  switch (plan.kind) {
    case 'filter':
      return [...factsOf(plan.input), ...factsIn(plan.predicate)]
    case 'sort':
    case 'limit':
    case 'apply':
    case 'window':
    case 'unnest':
      return factsOf(plan.input)
    case 'project':
      return renamed(factsOf(plan.input), plan.assignments)
    case 'aggregate':
      return renamed(factsOf(plan.input), plan.keys)
    case 'join':
      return [
        ...(isPadded(plan, 'left') ? [] : factsOf(plan.left)),
        ...(plan.type === 'inner' || plan.type === 'right' ? factsOf(plan.right) : []),
        ...(plan.type === 'inner' ? factsIn(plan.condition) : []),
      ]
    default:
      return []
  }
})

function renamed(facts: readonly Expr[], assignments: readonly Assignment[]): Expr[] {
  if (facts.length === 0) return []
  const names = new Map(assignments.flatMap(({ column, expr }) => (expr.kind === 'column' ? [[expr.id, column]] : [])))
  return facts.filter((fact) => readsOnly(fact, names)).map((fact) => substitute(fact, names))
}
