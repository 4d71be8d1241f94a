import { SqlError } from '../errors/index.js'
import { ONE_ROW } from '../planner/build.js'
import type * as ast from '../sql/index.js'
import { BIGINT, childTypes, typeName, type RowField, type Type } from '../types/index.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { value } from './expressions.js'
import { columnsOf } from './plans.js'
import { fieldName, Scope, type Field, type Relation } from './scope.js'

/** As a subquery of one row. A join puts its own left side in that row's place. */
export function planUnnest(analysis: Analysis, node: ast.Unnest, beside: Scope | undefined): Relation {
  if (node.args.length === 0) throw new SqlError('SYNTAX_ERROR', 'UNNEST needs an array or a map', node.position)
  const factory = analysis.context.columns
  const clause = new Clause(analysis, 'UNNEST', new Scope([], beside))
  const fields: Field[] = []
  const sources = node.args.map((arg) => {
    const expr = value(clause, arg)
    const own = at(arg, () => partsOf(expr.type)).map(({ name, type }) => ({
      name: fieldName(name),
      column: factory.create(name ?? 'element', type),
    }))
    fields.push(...own)
    return {
      expr,
      columns: columnsOf(own),
      expandsRows: expr.type.kind === 'array' && expr.type.element.kind === 'row',
    }
  })
  const ordinality = node.withOrdinality ? factory.create('ordinality', BIGINT) : undefined
  if (ordinality) fields.push({ column: ordinality })
  return { plan: { kind: 'unnest', input: clause.prepare(ONE_ROW), sources, ordinality }, fields }
}

function partsOf(type: Type): readonly RowField[] {
  if (type.kind !== 'array' && type.kind !== 'map') {
    throw new SqlError('INVALID_FUNCTION_ARGUMENT', `Cannot unnest type: ${typeName(type)}`)
  }
  if (type.kind === 'array' && type.element.kind === 'row') return type.element.fields
  return childTypes(type).map((part) => ({ type: part }))
}
