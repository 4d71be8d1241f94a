import { divisionByZero } from '../../codegen/index.js'
import { DOUBLE } from '../../types/index.js'
import { hidden } from '../declare.js'
import { checkArgument, outOfRange } from '../numeric.js'
import { onDouble, onDoubles } from './basics.js'

/** Postgres refuses what has no real answer, or none that a double holds. */
function refusing(impl: (x: number, y: number) => number, check: (result: number, x: number, y: number) => void) {
  return (x: number, y = 0) => {
    const result = impl(x, y)
    if (!Number.isNaN(x) && !Number.isNaN(y)) check(result, x, y)
    return result
  }
}

const withinDomain = (impl: (x: number) => number, message: string) =>
  onDouble(refusing(impl, (result) => checkArgument(!Number.isNaN(result), message)))

function checkLogarithm(x: number): void {
  checkArgument(x !== 0, 'cannot take logarithm of zero')
  checkArgument(x > 0, 'cannot take logarithm of a negative number')
}

const ofPositive = (impl: (x: number) => number) => onDouble(refusing(impl, (_, x) => checkLogarithm(x)))

function checkFinite(result: number, x: number, y: number): void {
  if (!Number.isFinite(result) && Number.isFinite(x) && Number.isFinite(y)) throw outOfRange(DOUBLE)
}

const postgresLogarithm = refusing(
  (base, x) => Math.log10(x) / Math.log10(base),
  (_, base, x) => {
    checkLogarithm(Math.min(base, x))
    if (base === 1) throw divisionByZero()
  },
)

const postgresPower = refusing(Math.pow, (result, x, y) => {
  checkArgument(x !== 0 || y >= 0, 'zero raised to a negative power is undefined')
  checkArgument(!Number.isNaN(result), 'a negative number raised to a non-integer power yields a complex result')
  checkFinite(result, x, y)
})

export const POSTGRES_MATH = [
  hidden('postgres sqrt', withinDomain(Math.sqrt, 'cannot take square root of a negative number')),
  hidden('postgres ln', ofPositive(Math.log)),
  hidden('postgres log10', ofPositive(Math.log10)),
  hidden('postgres log', ofPositive(Math.log10), onDoubles(postgresLogarithm)),
  hidden('postgres exp', onDouble(refusing(Math.exp, checkFinite))),
  ...['power', 'pow'].map((name) => hidden(`postgres ${name}`, onDoubles(postgresPower))),
  ...(['acos', 'asin', 'cos', 'sin', 'tan'] as const).map((name) =>
    hidden(`postgres ${name}`, withinDomain(Math[name], 'input is out of range')),
  ),
]
