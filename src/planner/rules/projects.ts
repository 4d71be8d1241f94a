import { argsOf, type Expr } from '../../spi/index.js'
import { definitionsOf } from '../build.js'
import { isVolatile } from '../effects.js'
import { substitute } from '../exprs.js'
import type { Aggregate, Plan, Project } from '../plan.js'
import { rule } from '../rule.js'
import { exprsOf, mapExprs } from '../tree.js'

/** Project(Project(x)) → Project(x), unless that would compute something twice. */
export const mergeProjects = rule('project', absorbProject)

/** Likewise for an aggregate, which then sees the joins below it. */
export const mergeProjectIntoAggregate = rule('aggregate', absorbProject)

function absorbProject(node: Project | Aggregate): Plan | undefined {
  if (node.input.kind !== 'project') return undefined
  const definitions = definitionsOf(node.input.assignments)
  const used = new Set<number>()
  const isInlinable = (expr: Expr): boolean => {
    if (expr.kind !== 'column') return argsOf(expr).every(isInlinable)
    const definition = definitions.get(expr.id) ?? expr
    if (definition.kind === 'column' || definition.kind === 'literal') return true
    const isFirstUse = !used.has(expr.id)
    used.add(expr.id)
    return isFirstUse && !isVolatile(definition)
  }
  if (!exprsOf(node).every(isInlinable)) return undefined
  return mapExprs({ ...node, input: node.input.input }, (expr) => substitute(expr, definitions))
}
