import { SqlError } from '../errors/index.js'
import { literal, type Expr } from '../spi/index.js'
import type { Analysis } from './context.js'
import { Untyped } from './typing.js'

/** A plan is made for one set of values, so a parameter is a literal: NULL while the statement is only described. */
export function parameter({ context, dialect, inferredTypes }: Analysis, index: number): Expr {
  const { parameters } = context
  if (index >= parameters.length) {
    const message = `No value for parameter ${index + 1}: ${parameters.length} were given`
    throw new SqlError('INVALID_PARAMETER_USAGE', message)
  }
  const { type, value = null } = parameters[index]
  if (type) return literal(type, value)

  const text = value === null ? null : String(value)
  return new Untyped(dialect.untypedParameter, text, (wanted) => {
    // It has one type wherever it appears, which its first use decides.
    const inferred = inferredTypes.get(index) ?? wanted
    inferredTypes.set(index, inferred)
    return text === null ? literal(inferred, null) : dialect.read(text, inferred)
  })
}
