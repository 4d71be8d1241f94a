import { notSupported, SqlError } from '../errors/index.js'
import { filter, ONE_ROW } from '../planner/build.js'
import { conjuncts, idsOf, readsAny } from '../planner/exprs.js'
import { outputsOf, type Plan } from '../planner/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { applyOperator } from './calls.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { condition } from './expressions.js'
import { assign, columnsOf, extend } from './plans.js'
import { planRelation } from './relations.js'
import { findField, Scope, type Field, type Name, type Relation } from './scope.js'
import { mapStep, takeStep } from './steps.js'
import { and, coalesce, unify } from './typing.js'

interface Sides {
  readonly type: ast.Join['type']
  readonly left: Relation
  readonly right: Relation
  /** The right side reads columns of the left. */
  readonly isLateral: boolean
}

interface SharedColumn extends ast.Located {
  readonly name: Name
}

export function planJoin(analysis: Analysis, node: ast.Join, outer?: Scope, beside?: Scope): Relation {
  const left = planRelation(analysis, node.left, outer, beside)
  const leftScope = new Scope(left.fields, beside)
  const right = planRelation(analysis, node.right, outer, leftScope)

  const [correlation] = leftScope.uses
  if (correlation && (node.type === 'right' || node.type === 'full')) {
    const message = `LATERAL reference not allowed in ${node.type.toUpperCase()} JOIN`
    throw new SqlError('INVALID_COLUMN_REFERENCE', message, correlation.position)
  }
  const sides = { type: node.type, left, right, isLateral: correlation !== undefined }

  if (node.natural) return joinUsing(analysis, sides, commonColumns(sides, node))
  if (node.using) {
    const shared = node.using.map((name) => ({ name: analysis.dialect.name(name), position: name.position }))
    return joinUsing(analysis, sides, shared)
  }
  const fields = [...left.fields, ...right.fields]
  if (!node.on) return { plan: join(sides), fields }
  return { plan: joinOn(new Clause(analysis, 'JOIN ON', new Scope(fields, outer)), sides, node.on), fields }
}

function join({ type, left, right, isLateral }: Sides, condition?: Expr): Plan {
  if (!isLateral) return { kind: 'join', type, left: left.plan, right: right.plan, keys: [], condition }
  if (right.plan.kind === 'unnest' && right.plan.input === ONE_ROW) {
    const unnest = { ...right.plan, input: left.plan }
    if (type === 'inner') return filter(unnest, conjuncts(condition))
    if (conjuncts(condition).length === 0) return { ...unnest, outer: true }
  }
  const use = { kind: 'lateral', type: type === 'left' ? 'left' : 'inner', condition } as const
  return { kind: 'apply', input: left.plan, subquery: right.plan, use }
}

/** A join's condition cannot hold a subquery, so one that does becomes a filter. */
function joinOn(clause: Clause, sides: Sides, node: ast.Expression): Plan {
  const predicate = condition(clause, node)
  if (clause.steps.length === 0) return join(sides, predicate)
  if (sides.type === 'inner') return clause.filter(join(sides), predicate)
  if (sides.type === 'full') return at(node, () => join(withStepsOnEitherSide(clause, sides), predicate))
  const [kept, optional] = sides.type === 'left' ? [sides.left, sides.right] : [sides.right, sides.left]
  const subquery = clause.filter(optional.plan, predicate)
  return { kind: 'apply', input: kept.plan, subquery, use: { kind: 'lateral', type: 'left' } }
}

/** A full join can be no filter, so each subquery joins the one side that it reads. */
function withStepsOnEitherSide({ analysis, scope, steps }: Clause, sides: Sides): Sides {
  const correlated = scope.uses.filter(({ fromSubquery }) => fromSubquery).map(({ field }) => field.column)
  return steps.reduce((joined, step) => {
    const read: Expr[] = [...correlated]
    mapStep(step, (expr) => (read.push(expr), expr))
    const [side = 'left', other] = (['left', 'right'] as const).filter((side) =>
      read.some((expr) => readsAny(expr, idsOf(outputsOf(joined[side].plan)))),
    )
    if (other) throw notSupported('A subquery that reads both sides of a FULL JOIN')
    return { ...joined, [side]: { ...joined[side], plan: takeStep(analysis.context.columns, joined[side].plan, step) } }
  }, sides)
}

function commonColumns({ left, right }: Sides, node: ast.Join): SharedColumn[] {
  return left.fields.flatMap(({ name, qualifiedOnly }) =>
    name && !qualifiedOnly && findField(right.fields, [name.key], node) ? [{ name, position: node.position }] : [],
  )
}

/** Each shared column appears once, ahead of the others. */
function joinUsing(analysis: Analysis, sides: Sides, shared: readonly SharedColumn[]): Relation {
  const { context, dialect } = analysis
  const clause = new Clause(analysis, 'USING', new Scope([]))
  const merged = new Set<Field>()
  const pairs = shared.map((column) =>
    at(column, () => {
      const fields = (['left', 'right'] as const).map((side) => sharedField(sides, side, column))
      if (merged.has(fields[0])) {
        throw new SqlError('DUPLICATE_COLUMN_NAME', `Column '${column.name.text}' appears multiple times in USING`)
      }
      fields.forEach((field) => merged.add(field))
      const [left, right] = unify(columnsOf(fields), `The columns named '${column.name.text}'`)
      const value = sides.type === 'full' ? coalesce(left, right) : sides.type === 'right' ? right : left
      return { value, test: applyOperator(clause, '=', left, right) }
    }),
  )
  const joined = join(sides, pairs.length > 0 ? and(pairs.map(({ test }) => test)) : undefined)
  const assignments = assign(
    context.columns,
    joined,
    pairs.map(({ value }) => value),
  )
  const others = [...sides.left.fields, ...sides.right.fields].flatMap((field) => {
    if (!merged.has(field)) return [field]
    return dialect.qualifiesUsingColumns ? [{ ...field, qualifiedOnly: true }] : []
  })
  return {
    plan: extend(joined, assignments),
    fields: [...assignments.map(({ column }, index) => ({ column, name: shared[index].name })), ...others],
  }
}

function sharedField(sides: Sides, side: 'left' | 'right', column: SharedColumn): Field {
  const field = findField(sides[side].fields, [column.name.key], column)
  if (field) return field
  throw new SqlError('COLUMN_NOT_FOUND', `Column '${column.name.text}' is missing from ${side} side of join`)
}
