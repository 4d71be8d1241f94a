import { SqlError } from '../errors/index.js'
import type { Expr } from '../spi/index.js'
import type * as ast from '../sql/index.js'
import { typeName } from '../types/index.js'
import type { Clause } from './clause.js'
import { value } from './expressions.js'
import { renamed } from './relations.js'
import { fieldName, type Name } from './scope.js'
import { fieldsOf } from './typing.js'

export interface Output {
  readonly name?: Name
  readonly expr: Expr
}

/** One column of a select list: either part of a star, or an expression that is yet to be analyzed. */
export type Item = Output | { readonly name?: Name; readonly node: ast.Expression }

export function expandItems(clause: Clause, items: readonly ast.SelectItem[]): Item[] {
  const { dialect } = clause.analysis
  return items.flatMap((item): readonly Item[] => {
    if (item.kind === 'star') return renamed(dialect, expandStar(clause, item), item.aliases?.map(canonical))
    return [
      { name: item.alias ? dialect.name(item.alias) : dialect.columnName(item.expression), node: item.expression },
    ]
  })
}

export function outputOf(clause: Clause, item: Item): Output {
  return 'expr' in item ? item : { name: item.name, expr: value(clause, item.node) }
}

/** Only Trino has `t.* AS (a, b)`, and it names those columns `A` and `B`. */
const canonical = (alias: ast.Identifier) => (alias.quoted ? alias : { ...alias, value: alias.value.toUpperCase() })

function expandStar(clause: Clause, star: ast.SelectAll): Output[] {
  const { of, position } = star
  if (of && of.kind !== 'name') return expandRow(clause, of)
  const keys = of?.parts.map((part) => clause.analysis.dialect.name(part).key) ?? []
  const fields = clause.scope.expand(keys, star)
  if (fields.length > 0) return fields.map(({ name, column }) => ({ name, expr: column }))
  if (!of) throw new SqlError('COLUMN_NOT_FOUND', 'SELECT * not allowed in queries without FROM clause', position)
  if (keys.length > 1 || clause.scope.resolve(keys, of)) return expandRow(clause, of)
  throw new SqlError('TABLE_NOT_FOUND', `Unable to resolve reference ${keys[0]}`, position)
}

function expandRow(clause: Clause, node: ast.Expression): Output[] {
  const row = clause.reuse(value(clause, node))
  const { type } = row
  if (type.kind !== 'row') {
    throw new SqlError('TYPE_MISMATCH', `Only a table or a row has a *, not ${typeName(type)}`, node.position)
  }
  return (fieldsOf(row) ?? []).map((expr, index) => ({ expr, name: fieldName(type.fields[index].name) }))
}
