import { SqlError, type ErrorName } from '../errors/index.js'
import { join } from '../planner/build.js'
import { notDistinct } from '../planner/exprs.js'
import type { EarlierRows } from '../planner/index.js'
import type * as ast from '../sql/index.js'
import { childNodes } from '../sql/index.js'
import { at, type Analysis } from './context.js'
import { columnsOf, distinct, project, type Projection } from './plans.js'
import { planBody } from './queries.js'
import type { Relation, Scope } from './scope.js'
import { expectType } from './typing.js'

/** Undefined for a WITH query that does not name itself. The part before its last UNION decides its types. */
export function planRecursion(
  analysis: Analysis,
  definition: ast.NamedQuery,
  outer: Scope | undefined,
): Relation | undefined {
  const parts = partsOf(analysis, definition)
  if (!parts) return undefined
  const factory = analysis.context.columns
  const base = planBody(analysis, parts.base, outer)
  const fresh = () => base.fields.map(({ column }) => factory.create(column.name, column.type))
  const asRelation = ({ plan, columns }: Projection): Relation => ({
    plan,
    fields: base.fields.map(({ name }, index) => ({ name, column: columns[index] })),
  })

  const columns = fresh()
  const { id } = columns[0]
  const earlier = (rounds: EarlierRows['rounds']): Projection => {
    const own = fresh()
    return { plan: { kind: 'earlierRows', recursion: id, rounds, columns: own }, columns: own }
  }
  analysis.latestRounds.set(definition, asRelation(earlier('latest')))
  const step = planBody(analysis, parts.step, outer)
  const first = { plan: base.plan, columns: columnsOf(base.fields) }
  const next = at(parts.step, () => {
    if (step.fields.length !== columns.length) {
      const message = `The parts of a recursion have different numbers of fields: ${columns.length}, ${step.fields.length}`
      throw new SqlError('TYPE_MISMATCH', message)
    }
    const coerced = step.fields.map(({ column }, index) =>
      expectType(column, columns[index].type, `Column ${index + 1} of the recursive part`),
    )
    return project(factory, step.plan, coerced)
  })

  const inputs = parts.all ? [first, next] : [unique(first), without(unique(next), earlier('all'))]
  const maxDepth = analysis.context.maxRecursionDepth
  return asRelation({ plan: { kind: 'recursion', id, columns, inputs, maxDepth }, columns })
}

export const latestRound = (analysis: Analysis, definition: ast.NamedQuery): Relation =>
  analysis.latestRounds.get(definition)!

const unique = ({ plan, columns }: Projection): Projection => ({ plan: distinct(plan, columns), columns })

function without({ plan, columns }: Projection, seen: Projection): Projection {
  const same = columns.map((column, index) => notDistinct(column, seen.columns[index]))
  return { plan: join('anti', plan, seen.plan, same), columns }
}

/** Checks that each round can be computed from the rows of the one before it alone. */
function partsOf({ sources }: Analysis, definition: ast.NamedQuery) {
  const isItself = (node: ast.Node) => {
    const source = node.kind === 'table' ? sources.get(node) : undefined
    return source?.kind === 'itself' && source.definition === definition
  }
  /** For each reference, the nodes from this one down to it. */
  const paths = (node: ast.Node): ast.Node[][] =>
    isItself(node) ? [[node]] : childNodes(node).flatMap((child) => paths(child).map((path) => [node, ...path]))

  const { query } = definition
  const isRecursive = [...sources.keys()].some(isItself)
  if (!isRecursive) return undefined
  const [path, another] = paths(query)
  const refuse = (problem: string, node = path[path.length - 1], code: ErrorName = 'INVALID_RECURSIVE_REFERENCE') =>
    new SqlError(code, `The recursive query ${definition.name.value} ${problem}`, node.position)

  const { body } = query
  if (body.kind !== 'setOperation' || body.operator !== 'union') throw refuse('must be a UNION')
  if (query.with || query.orderBy.length > 0 || query.offset) {
    throw refuse('cannot have a WITH, ORDER BY or OFFSET of its own', query, 'NOT_SUPPORTED')
  }
  if (query.limit) throw refuse('cannot have a LIMIT of its own', query.limit, 'INVALID_LIMIT_CLAUSE')
  const [step, bases] = [body.operands[body.operands.length - 1], body.operands.slice(0, -1)]
  if (!path.includes(step)) throw refuse('can name itself only after its last UNION')
  if (another) throw refuse('can name itself only once', another[another.length - 1])
  for (let index = path.indexOf(step); index < path.length - 1; index++) {
    const place = forbiddenPlace(path[index], path[index + 1])
    if (place) throw refuse(`cannot name itself ${place}`)
  }
  return { base: bases.length === 1 ? bases[0] : { ...body, operands: bases }, step, all: body.all }
}

function forbiddenPlace(parent: ast.Node, child: ast.Node): string | undefined {
  switch (parent.kind) {
    case 'subquery':
    case 'exists':
    case 'quantified':
      return 'inside an expression'
    case 'query':
      return child === parent.body ? undefined : 'inside another WITH'
    case 'join': {
      const isOptional = parent.type === 'full' || parent.type === (child === parent.left ? 'right' : 'left')
      return isOptional ? 'on the optional side of an outer join' : undefined
    }
    case 'setOperation': {
      const isSubtracted = parent.operator === 'except' && child !== parent.operands[0]
      const isCounted = parent.operator !== 'union' && parent.all
      return isSubtracted || isCounted ? `in this operand of ${parent.operator.toUpperCase()}` : undefined
    }
  }
}
