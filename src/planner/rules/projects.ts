import { argsOf, type Expr } from '../../spi/index.js'
import { definitionsOf } from '../build.js'
import { isVolatile } from '../effects.js'
import { substitute } from '../exprs.js'
import { rule } from '../rule.js'

/** Project(Project(x)) → Project(x), unless that would compute something twice. */
export const mergeProjects = rule('project', (node) => {
  if (node.input.kind !== 'project') return undefined
  const definitions = definitionsOf(node.input.assignments)
  const used = new Set<number>()
  const isInlinable = (expr: Expr): boolean => {
    if (expr.kind !== 'column') return argsOf(expr).every(isInlinable)
    const definition = definitions.get(expr.id) ?? expr
    if (definition.kind === 'column' || definition.kind === 'literal') return true
    return !used.has(expr.id) && !!used.add(expr.id) && !isVolatile(definition)
  }
  if (!node.assignments.every(({ expr }) => isInlinable(expr))) return undefined
  const assignments = node.assignments.map(({ column, expr }) => ({ column, expr: substitute(expr, definitions) }))
  return { ...node, input: node.input.input, assignments }
})
