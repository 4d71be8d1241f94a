import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import type * as ast from '../../../sql/index.js'
import { asDecimal, canCoerce, isInteger, isNumeric, typeName, VARCHAR, type Type } from '../../../types/index.js'
import { adopt, call, caseOf, cast as prestoCast, coalesce } from '../../typing.js'
import type { Reuse } from '../dialect.js'
import { isFloat, isInterval, isText, NUMERIC, type } from './types.js'

export function cast(operand: Expr, node: ast.TypeNode, reuse: Reuse): Expr {
  const target = type(node)
  const typed = adopt(operand, target)
  const wanted = narrowed(target, typed.type)
  return mayOverflow(typed.type, wanted) ? castInRange(reuse(typed), wanted) : castTo(typed, wanted)
}

/** Between integers, Presto's cast already fails as Postgres's does. */
const mayOverflow = (source: Type, target: Type) =>
  isNumeric(source) && asDecimal(target) && !canCoerce(source, target) && ![source, target].every(isInteger)

/** Presto calls a number that does not fit invalid. An error of the operand itself comes up again in the second part. */
function castInRange(operand: Expr, target: Type): Expr {
  const failure = call('out of range', operand, literal(VARCHAR, typeName(target)))
  return coalesce(
    { kind: 'try', type: target, args: [castTo(operand, target)] },
    caseOf([[failure, literal(target, null)]]),
  )
}

export function asText(operand: Expr): Expr {
  return operand.type.kind === 'varchar' ? operand : castTo(operand, VARCHAR)
}

/** Plain `numeric` and `interval` each cover several of our types, and leave a value in the one that it has. */
function narrowed(target: Type, source: Type): Type {
  if (target === NUMERIC) return asDecimal(source) ?? target
  return isInterval(target) && isInterval(source) ? source : target
}

function castTo(operand: Expr, target: Type): Expr {
  const source = operand.type
  if (isFloat(source) && isInteger(target)) return prestoCast(call('round half even', operand), target)
  if (source.kind === 'char' && target.kind === 'varchar') {
    return prestoCast(call('rtrim', prestoCast(operand, VARCHAR), literal(VARCHAR, ' ')), target)
  }
  if (isText(source) && target.kind === 'varbinary') throw notSupported('A cast from text to bytea')
  const isWrittenDifferently = isFloat(source) || isInterval(source) || /^(?:date|time|varbinary)/.test(source.kind)
  return prestoCast(isText(target) && isWrittenDifferently ? call('postgres text', operand) : operand, target)
}
