import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import {
  arrayOf,
  asDecimal,
  BIGINT,
  childTypes,
  decimal,
  DOUBLE,
  INTEGER,
  isInteger,
  isNumeric,
  MAX_DECIMAL_PRECISION,
  VARCHAR,
  type Type,
} from '../../../types/index.js'
import { adopt, and, call, caseOf, coalesce, convert, fieldsOf, isPresent, not, or, unify } from '../../typing.js'
import type { Lowering } from '../dialect.js'
import { asText } from './casts.js'
import { compareFloats, mayBeNan } from './floats.js'
import { isFloat, isInterval, isText, TIMESTAMP } from './types.js'

/** Postgres gives a quotient at least 16 significant digits, by its value. A type can only promise places. */
const QUOTIENT_SCALE = 16

const DAY = literal(VARCHAR, 'day')
const BACKSLASH = literal(VARCHAR, '\\')

const COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', 'is distinct from']

export const OPERATORS: Record<string, Lowering> = {
  ...Object.fromEntries(COMPARISONS.map((operator) => [operator, comparison(operator)])),

  'in list'(args, reuse) {
    const [tested, ...list] = unify(args, 'IN and its list')
    if (isFloat(tested.type) && list.length === 1)
      return equals(
        args.map((arg) => adopt(arg, tested.type)),
        reuse,
      )
    if (isFloat(tested.type) ? !list.some(mayBeNan) : !hasParticularEquality(tested.type)) return undefined
    const operand = reuse(tested)
    return or(list.map((item) => equals([operand, item], reuse)))
  },

  // A row is NULL if all its fields are, and NOT NULL if none is.
  'is null': testingFields((field) => call('is null', field)),
  'is not null': testingFields(isPresent),

  '+'([left, right]) {
    const [date, other] = right.type.kind === 'date' ? [right, left] : [left, right]
    if (date.type.kind === 'date' && isInteger(other.type)) return call('date_add', DAY, other, date)
    if (date.type.kind === 'date' && isInterval(other.type)) return call('+', convert(date, TIMESTAMP), other)
    return call('+', ...widenReal([left, right]))
  },

  '-'([left, right]) {
    if (left.type.kind !== 'date') return call('-', ...widenReal([left, right]))
    if (right.type.kind === 'date') return convert(call('date_diff', DAY, right, left), INTEGER)
    if (isInteger(right.type)) return call('date_add', DAY, call('negate', right), left)
    return call('-', convert(left, TIMESTAMP), right)
  },

  '*'(args) {
    const isWhole = args.some(({ type }) => asDecimal(type)?.scale === 0)
    if (!isWhole) refuseMonths(args)
    return call('*', ...widenReal(args))
  },

  '/'(args) {
    refuseMonths(args)
    return divide(args[0], args[1])
  },

  '||'(args, reuse) {
    if (args.some(({ type }) => type.kind === 'array')) {
      const [left, right] = unify(args.map(asArray), 'The operands of ||').map(reuse)
      return coalesce(call('concat', left, right), left, right)
    }
    const joinsText = args.some(({ type }) => isText(type))
    return call('concat', ...(joinsText ? args.map(asText) : args))
  },

  '[]'(args, reuse) {
    if (args[0].type.kind !== 'array') return undefined
    const [array, index] = [reuse(args[0]), reuse(adopt(args[1], BIGINT))]
    const isInside = and([call('>=', index, literal(BIGINT, 1)), call('<=', index, call('cardinality', array))])
    return caseOf([[isInside, call('[]', array, index)]])
  },

  like([text, pattern, escape]) {
    if (escape) return escape.kind === 'literal' && escape.value === '' ? call('like', text, pattern) : undefined
    const hasNoEscapes = pattern.kind === 'literal' && !String(pattern.value).includes('\\')
    return hasNoEscapes ? undefined : call('like', text, pattern, BACKSLASH)
  },
}

/** A bare NULL counts as an array, and a NULL of any other type as an element. */
function asArray(operand: Expr): Expr {
  const { type } = operand
  return type.kind === 'array' || type.kind === 'unknown'
    ? operand
    : { kind: 'array', type: arrayOf(type), args: [operand] }
}

function testingFields(test: (field: Expr) => Expr): Lowering {
  return ([operand], reuse) => (operand.type.kind === 'row' ? and(fieldsOf(reuse(operand))!.map(test)) : undefined)
}

function comparison(operator: string): (...call: Parameters<Lowering>) => Expr {
  return (args, reuse) => {
    const isEquality = operator === '=' || operator === '<>'
    if (isEquality && args.every(({ type }) => type.kind === 'row' && hasParticularEquality(type))) {
      const [left, right] = unify(args, 'The rows').map((row) => fieldsOf(reuse(row))!)
      const same = and(left.map((field, index) => equals([field, right[index]], reuse)))
      return operator === '=' ? same : not(same)
    }
    if (isEquality && args.every(({ type }) => type.kind === 'array')) {
      // Inside arrays, NULL equals NULL.
      const arrays = args.map(reuse)
      const differ = call('is distinct from', ...arrays)
      return caseOf([[and(arrays.map(isPresent)), operator === '=' ? not(differ) : differ]])
    }
    const [left, right] = widenReal(args)
    return compareFloats(operator, left, right, reuse) ?? call(operator, left, right)
  }
}

const equals = comparison('=')

const hasParticularEquality = (type: Type): boolean =>
  isFloat(type) || type.kind === 'array' || childTypes(type).some(hasParticularEquality)

export function divide(dividend: Expr, divisor: Expr): Expr {
  const types = [dividend.type, divisor.type]
  if (types.every(isNumeric) && types.some(isFloat)) return call('divide or fail', ...widenReal([dividend, divisor]))
  const [top, bottom] = types.map(asDecimal)
  if (!top || !bottom || types.every(isInteger)) return call('/', dividend, divisor)
  const scale = Math.max(top.scale, QUOTIENT_SCALE)
  const precision = Math.min(MAX_DECIMAL_PRECISION, top.precision - top.scale + scale)
  return call('/', convert(dividend, decimal(precision, scale)), divisor)
}

/** Postgres turns what is left over of a month into days, where Presto drops it. */
export function refuseMonths(args: readonly Expr[]): void {
  if (args.some(({ type }) => type.kind === 'interval year to month')) throw notSupported('A fraction of a month')
}

/** A real and an exact number meet as doubles here, and as reals in Presto. */
function widenReal(args: readonly Expr[]): readonly Expr[] {
  const isMixed = args.some(({ type }) => type.kind === 'real') && args.some(({ type }) => asDecimal(type))
  return isMixed ? args.map((arg) => convert(arg, DOUBLE)) : args
}
