import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import { decimal, INTEGER, VARCHAR } from '../../../types/index.js'
import { postgresUnit } from '../../../values/index.js'
import { adopt, call, convert } from '../../typing.js'
import type { Reuse } from '../dialect.js'
import { extractField } from '../extract.js'
import { isInterval, TIMESTAMP } from './types.js'

const WHOLE_NUMBER = decimal(19, 0)

const RENAMED = new Map([
  ['isodow', 'day_of_week'],
  ['isoyear', 'year_of_week'],
])
const LACKING = /^(?:century|decade|julian|millennium|m(?:illi|icro)second|timezone)$/

/** The result is numeric, so that dividing it keeps the fraction. */
export function extract(spelling: string, untyped: Expr, reuse: Reuse): Expr {
  const field = postgresUnit(spelling) ?? spelling
  const operand = adopt(untyped, TIMESTAMP)
  if (LACKING.test(field)) throw notSupported(`EXTRACT(${field.toUpperCase()})`)
  if (isInterval(operand.type) && (field === 'day' || field === 'hour') && !isTimestampDifference(operand)) {
    throw notSupported(`EXTRACT(${field.toUpperCase()}) of an interval, other than of one timestamp minus another,`)
  }
  if (field === 'epoch') return call('epoch', operand)
  if (field === 'second') return seconds(reuse(operand))
  const part = extractField(RENAMED.get(field) ?? field, operand)
  return convert(field === 'dow' ? call('%', part, literal(INTEGER, 7)) : part, WHOLE_NUMBER)
}

/** Only of these is it known that Postgres, too, counts every 24 hours as a day. */
const isTimestampDifference = (expr: Expr) =>
  expr.kind === 'call' && expr.name === '-' && expr.args[0].type.kind.startsWith('timestamp')

/** With their fraction. */
function seconds(operand: Expr): Expr {
  if (isInterval(operand.type)) return call('%', call('epoch', operand), literal(INTEGER, 60))
  return call('-', call('epoch', operand), call('epoch', call('date_trunc', literal(VARCHAR, 'minute'), operand)))
}
