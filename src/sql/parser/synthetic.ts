import type { Position } from '../../errors/index.js'
import type { Call, Expression } from '../ast.js'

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
