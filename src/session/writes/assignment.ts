/** Trino's rules for putting a query's columns into a table's, which are wider than those of implicit coercion. */
import { project } from '../../analyzer/plans.js'
import { and, call, caseOf, convert } from '../../analyzer/typing.js'
import type { ColumnFactory, Query } from '../../planner/index.js'
import { literal, type ColumnInfo, type Expr } from '../../spi/index.js'
import { canCoerce, childTypes, commonSuperType, INTEGER, typeName, VARCHAR, type Type } from '../../types/index.js'

const lengthOf = (type: Type) => (type.kind === 'varchar' || type.kind === 'char' ? type.length : undefined)

const holdsBoundedText = (type: Type): boolean =>
  childTypes(type).some((child) => lengthOf(child) !== undefined || holdsBoundedText(child))

/** Text is checked for its length only at the top, so within an array, a map or a row it must be sure to fit. */
export function isAssignable(from: Type, to: Type): boolean {
  return holdsBoundedText(to) ? canCoerce(from, to) : commonSuperType(from, to) !== undefined
}

export interface Assigned {
  readonly query: Query
  /** Whether it has the last column that a `checked` encoding takes. */
  readonly isChecked: boolean
}

/** Puts out the table's columns. `names` says which one each of the query's goes to, and the others are NULL. */
export function assign(
  source: Query,
  names: readonly string[],
  targets: readonly ColumnInfo[],
  factory: ColumnFactory,
): Assigned {
  const values = targets.map(({ name, type }): Expr => source.columns[names.indexOf(name)] ?? literal(type, null))
  const outputs = targets.map(({ type }, i) => convert(values[i], type))
  const checks = targets.flatMap((target, i) => truncationCheck(values[i], target))
  const isChecked = checks.length > 0
  return { query: project(factory, source.plan, isChecked ? [...outputs, caseOf(checks)] : outputs), isChecked }
}

/** A cast cuts text to length in silence. An INSERT may cut only spaces. */
function truncationCheck(value: Expr, { name, type }: ColumnInfo): [when: Expr, problem: Expr][] {
  const length = lengthOf(type)
  if (length === undefined || value.type.kind === 'unknown' || (lengthOf(value.type) ?? Infinity) <= length) return []
  const text = convert(value, VARCHAR)
  const excess = call('substr', text, literal(INTEGER, length + 1))
  const loses = and([
    call('>', call('length', text), literal(INTEGER, length)),
    call('<>', call('replace', excess, literal(VARCHAR, ' ')), literal(VARCHAR, '')),
  ])
  const cast = `casting from ${typeName(value.type)} to ${typeName(type)}`
  return [[loses, literal(VARCHAR, `Cannot truncate non-space characters when ${cast} on INSERT into column ${name}`)]]
}
