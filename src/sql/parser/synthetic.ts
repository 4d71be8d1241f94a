import type { Position } from '../../errors/index.js'
import type { Call, Expression, Query, Relation } from '../ast.js'

/** An expression, or the value of an option. */
export type Argument = Expression | string | boolean | null

/** A call that stands for syntax, whose options have become literal arguments. */
export function syntheticCall(name: string, args: readonly Argument[], position: Position): Call {
  const asExpression = (value: Argument): Expression => {
    if (value === null) return { kind: 'null', position }
    if (typeof value === 'string') return { kind: 'string', value, position }
    return typeof value === 'boolean' ? { kind: 'boolean', value, position } : value
  }
  return { kind: 'call', name: [{ value: name, quoted: false, position }], args: args.map(asExpression), position }
}

/** `SELECT * FROM UNNEST(array)`. A NULL array gives one NULL, with which any comparison is unknown. */
export function elementsOf(array: Expression): Query {
  const { position } = array
  const orNull = syntheticCall(
    'coalesce',
    [array, { kind: 'array', elements: [{ kind: 'null', position }], position }],
    position,
  )
  const from = { kind: 'unnest', args: [orNull], withOrdinality: false, position } as const
  return selectAll(from, position)
}

/** `SELECT * FROM` a relation. */
export function selectAll(from: Relation, position: Position): Query {
  const body = {
    kind: 'select',
    distinct: false,
    items: [{ kind: 'star', position }],
    from,
    windows: [],
    position,
  } as const
  return { kind: 'query', body, orderBy: [], position }
}
