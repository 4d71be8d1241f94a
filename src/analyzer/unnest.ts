import { notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import { ONE_ROW } from '../planner/build.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { BIGINT, childTypes, typeName, type RowField, type Type } from '../types/index.js'
import { Clause } from './clause.js'
import { at, type Analysis } from './context.js'
import { analyze, value } from './expressions.js'
import { columnsOf } from './plans.js'
import { fieldName, Scope, type Field, type Relation } from './scope.js'
import { adopt, call, signatureOf, typesOf } from './typing.js'

/** As a subquery of one row. A join puts its own left side in that row's place. */
export function planUnnest(
  analysis: Analysis,
  node: ast.Unnest | ast.TableFunction,
  beside: Scope | undefined,
  alias?: ast.Identifier,
): Relation {
  const { dialect } = analysis
  const factory = analysis.context.columns
  const clause = new Clause(analysis, 'UNNEST', new Scope([], beside))
  const fields: Field[] = []
  const functionName = node.kind === 'unnest' ? 'unnest' : node.name.map((part) => dialect.name(part).key).join('.')
  const collections = at(node, () => collectionsOf(clause, functionName, node))
  const columnName = alias && collections.length === 1 ? dialect.name(alias) : fieldName(functionName)
  const sources = collections.map(([arg, expr]) => {
    const own = at(arg, () => partsOf(expr.type)).map(({ name, type }) => ({
      name: fieldName(name) ?? (dialect.namesFunctionColumns && expr.type.kind === 'array' ? columnName : undefined),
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
  if (ordinality)
    fields.push({ column: ordinality, name: dialect.namesFunctionColumns ? fieldName('ordinality') : undefined })
  return { plan: { kind: 'unnest', input: clause.prepare(ONE_ROW), sources, ordinality }, fields }
}

/** A function declared as `postgres rows of f` gives, as an array, the rows that `f` has in that dialect's FROM. */
function collectionsOf(clause: Clause, name: string, node: ast.Unnest | ast.TableFunction): [ast.Located, Expr][] {
  if (node.kind === 'unnest') {
    if (node.args.length === 0) throw new SqlError('SYNTAX_ERROR', 'UNNEST needs an array or a map')
    return node.args.map((arg) => [arg, value(clause, arg)])
  }
  const declared = `${clause.analysis.dialect.variants} rows of ${name}`
  if (!kindOfFunction(declared)) throw notSupported(`The function ${name} in FROM`)
  const args = node.args.map((arg) => adopt(analyze(clause, arg), BIGINT))
  if (!signatureOf(declared, typesOf(args))) throw notSupported(`${name}(${typesOf(args).map(typeName).join(', ')})`)
  return [[node, call(declared, ...args)]]
}

function partsOf(type: Type): readonly RowField[] {
  if (type.kind !== 'array' && type.kind !== 'map') {
    throw new SqlError('INVALID_FUNCTION_ARGUMENT', `Cannot unnest type: ${typeName(type)}`)
  }
  if (type.kind === 'array' && type.element.kind === 'row') return type.element.fields
  return childTypes(type).map((part) => ({ type: part }))
}
