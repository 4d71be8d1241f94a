import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import type * as ast from '../../../sql/index.js'
import { asDecimal, isInteger, VARCHAR, type Type } from '../../../types/index.js'
import { adopt, call, cast as prestoCast } from '../../typing.js'
import { isFloat, isInterval, isText, NUMERIC, type } from './types.js'

export function cast(operand: Expr, node: ast.TypeNode): Expr {
  const target = type(node)
  const typed = adopt(operand, target)
  return castTo(typed, narrowed(target, typed.type))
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
  const isWrittenDifferently =
    isFloat(source) || isInterval(source) || ['date', 'timestamp', 'varbinary'].includes(source.kind)
  return prestoCast(isText(target) && isWrittenDifferently ? call('postgres text', operand) : operand, target)
}
