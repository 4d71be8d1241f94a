import { substitute } from '../exprs.js'
import { inlinable } from '../inlining.js'
import type { Aggregate, Plan, Project } from '../plan.js'
import { rule } from '../rule.js'
import { exprsOf, mapExprs } from '../tree.js'

/** Project(Project(x)) → Project(x), unless that would compute something twice. */
export const mergeProjects = rule('project', absorbProject)

/** Likewise for an aggregate, which then sees the joins below it. */
export const mergeProjectIntoAggregate = rule('aggregate', absorbProject)

function absorbProject(node: Project | Aggregate): Plan | undefined {
  if (node.input.kind !== 'project') return undefined
  const definitions = inlinable(node.input.assignments, exprsOf(node), 0)
  if (definitions.size < node.input.assignments.length) return undefined
  return mapExprs({ ...node, input: node.input.input }, (expr) => substitute(expr, definitions))
}
