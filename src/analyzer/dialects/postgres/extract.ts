import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import { decimal, INTEGER, VARCHAR } from '../../../types/index.js'
import { adopt, call, convert } from '../../typing.js'
import type { Reuse } from '../dialect.js'
import { extractField } from '../extract.js'
import { isInterval, TIMESTAMP } from './types.js'

const WHOLE_NUMBER = decimal(19, 0)

const RENAMED = new Map([
  ['isodow', 'day_of_week'],
  ['isoyear', 'year_of_week'],
])
const LACKING = /^(?:century|decade|julian|millennium|m(?:illi|icro)seconds?|timezone)$/

/** The result is numeric, so that dividing it keeps the fraction. */
export function extract(field: string, untyped: Expr, reuse: Reuse): Expr {
  const operand = adopt(untyped, TIMESTAMP)
  if (LACKING.test(field)) throw notSupported(`EXTRACT(${field.toUpperCase()})`)
  if (field === 'epoch') return call('epoch', operand)
  if (field === 'second') return seconds(reuse(operand))
  const part = extractField(RENAMED.get(field) ?? field, operand)
  return convert(field === 'dow' ? call('%', part, literal(INTEGER, 7)) : part, WHOLE_NUMBER)
}

/** With their fraction. */
function seconds(operand: Expr): Expr {
  if (isInterval(operand.type)) return call('%', call('epoch', operand), literal(INTEGER, 60))
  return call('-', call('epoch', operand), call('epoch', call('date_trunc', literal(VARCHAR, 'minute'), operand)))
}
