/** The functions to which Postgres gives another meaning than Presto does. Each is lowered, or else refused. */
import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import {
  asDecimal,
  BIGINT,
  BOOLEAN,
  decimal,
  DOUBLE,
  INTEGER,
  isInteger,
  MAX_DECIMAL_PRECISION,
  VARCHAR,
  zonedTimestamp,
} from '../../../types/index.js'
import { postgresUnit } from '../../../values/index.js'
import {
  adopt,
  and,
  call,
  callVariant,
  caseOf,
  coalesce,
  convert,
  expectType,
  isPresent,
  or,
  unify,
} from '../../typing.js'
import type { AggregateLowering, Lowering } from '../dialect.js'
import { asText } from './casts.js'
import { extract } from './extract.js'
import { isNan, mayBeNan, nanIf } from './floats.js'
import { divide, refuseMonths } from './operators.js'
import { isFloat, isInterval, isText, MICROSECONDS, NUMERIC } from './types.js'

const text = (value: string) => literal(VARCHAR, value)
const ONE = literal(BIGINT, 1)

const REFUSED = ['to_char', 'to_date', 'to_timestamp']

/** These take text, which a char becomes without its padding. */
const ON_TEXT =
  'left lpad regexp_count regexp_like regexp_replace repeat reverse right rpad split_part starts_with translate'.split(
    ' ',
  )

const OF_TWO_DOUBLES = ['corr', 'covar_pop', 'covar_samp', 'regr_intercept', 'regr_slope']

export const FUNCTIONS: Record<string, string | Lowering> = {
  ...Object.fromEntries(REFUSED.map((name) => [name, refused(name)])),
  ...Object.fromEntries(ON_TEXT.map((name) => [name, onText(name)])),

  'at time zone': refused('AT TIME ZONE'),

  greatest: skippingNulls('greatest'),
  least: skippingNulls('least'),

  round: rounding('round', 'round half even'),
  trunc: rounding('truncate'),
  floor: rounding('floor'),
  ceil: rounding('ceiling'),
  ceiling: rounding('ceiling'),
  abs: (args) => call('abs', ...args.map((arg) => adopt(arg, DOUBLE))),
  sign(args, reuse) {
    if (args.length !== 1 || args[0].type.kind === 'decimal') return undefined
    const operand = reuse(expectType(args[0], DOUBLE, 'The argument of sign'))
    return caseOf([[isNan(operand), literal(DOUBLE, 0)]], call('sign', operand))
  },
  width_bucket: (args) => (args.length === 2 ? convert(call('width_bucket', ...args), INTEGER) : undefined),

  concat(args) {
    const parts = args.map((arg) => coalesce(printed(arg), text('')))
    return parts.length === 1 ? parts[0] : call('concat', ...parts)
  },
  concat_ws: (args) => call('concat_ws', ...args.map((arg, index) => (index === 0 ? unpadded(arg) : printed(arg)))),
  md5(args) {
    const bytes = args.map((arg) => (isText(arg.type) ? call('to_utf8', asText(arg)) : arg))
    return call('lower', call('to_hex', call('md5', ...bytes)))
  },
  json_array_length: (args) =>
    call(
      'postgres json_array_length',
      ...args.map((arg) => (arg.type.kind === 'json' ? call('json_format', arg) : arg)),
    ),
  length: asInteger('length'),
  char_length: asInteger('length'),
  character_length: asInteger('length'),
  strpos: asInteger('strpos'),
  btrim: trimming('trim'),
  trim: trimming('trim'),
  ltrim: trimming('ltrim'),
  rtrim: trimming('rtrim'),
  substr: substring,
  substring(args, reuse) {
    const isPattern = args.length > 1 && args.every(({ type }) => isText(type))
    if (isPattern) throw notSupported('substring with a regular expression')
    return substring(args, reuse)
  },
  replace(args, reuse) {
    if (args.length !== 3) return undefined
    const [whole, sought, replacement] = args.map(unpadded).map(reuse)
    const isEmpty = and([call('=', sought, text('')), isPresent(replacement)])
    return caseOf([[isEmpty, whole]], call('replace', whole, sought, replacement))
  },

  date_part(args, reuse) {
    const [field, operand] = args
    if (args.length !== 2 || field.kind !== 'literal') throw notSupported('date_part without a literal field')
    return convert(extract(String(field.value).toLowerCase(), operand, reuse), DOUBLE)
  },
  date_trunc(args) {
    if (args.length !== 2) return undefined
    const [spelling, operand] = args
    if (operand.type.kind === 'time' || isInterval(operand.type))
      throw notSupported('date_trunc of a time or an interval')
    const unit = spelling.kind === 'literal' ? postgresUnit(String(spelling.value).toLowerCase()) : undefined
    if (unit && /^(?:microsecond|decade|century|millennium)$/.test(unit))
      throw notSupported(`date_trunc to the ${unit}`)
    const moment = operand.type.kind === 'date' ? convert(operand, zonedTimestamp(MICROSECONDS)) : operand
    return call('date_trunc', unit ? text(unit) : spelling, moment)
  },
}

export const AGGREGATES: Record<string, AggregateLowering> = {
  ...Object.fromEntries(OF_TWO_DOUBLES.map((name) => [name, ofDoubles(name)])),

  max(args, aggregate, reuse) {
    if (args.length !== 1 || !mayBeNan(args[0])) return undefined
    const operand = reuse(args[0])
    return nanIf(aggregate('bool_or', isNan(operand)), aggregate('max', operand))
  },

  string_agg(args, aggregate) {
    const [value, separator] = args
    if (args.length !== 2 || separator.kind !== 'literal') throw notSupported('string_agg without a literal separator')
    const [fails, counts] = [literal(BOOLEAN, true), literal(BOOLEAN, false)]
    return aggregate('listagg', unpadded(value), coalesce(separator, text('')), fails, text(''), counts)
  },

  sum: (args, aggregate) =>
    args.length === 1 && args[0].type.kind === 'bigint' ? aggregate('sum', numeric(args[0])) : undefined,

  avg(args, aggregate, reuse) {
    if (args.length !== 1) return undefined
    refuseMonths(args)
    if (args[0].type.kind === 'real') return aggregate('avg', convert(args[0], DOUBLE))
    if (!asDecimal(args[0].type)) return undefined
    const operand = reuse(args[0])
    return divide(aggregate('sum', numeric(operand)), aggregate('count', operand))
  },
}

const numeric = (operand: Expr): Expr => convert(operand, asDecimal(operand.type) ?? operand.type)

/** As a result shows it, which unlike a cast keeps a char's padding and makes a boolean `t` or `f`. */
function printed(operand: Expr): Expr {
  if (operand.type.kind === 'char') return convert(operand, VARCHAR)
  return operand.type.kind === 'boolean' ? call('substr', asText(operand), ONE, ONE) : asText(operand)
}

function refused(name: string): Lowering {
  return () => {
    throw notSupported(`Postgres's ${name}`)
  }
}

const unpadded = (operand: Expr): Expr => (operand.type.kind === 'char' ? asText(operand) : operand)

function onText(name: string): Lowering {
  return (args) => callVariant('postgres', name, args.map(unpadded))
}

/** Presto would take integers as reals. */
function ofDoubles(name: string): AggregateLowering {
  return (args, aggregate) => aggregate(name, ...args.map((arg) => expectType(arg, DOUBLE, `An argument of ${name}`)))
}

function asInteger(name: string): Lowering {
  return (args) => convert(call(name, ...args.map(unpadded)), INTEGER)
}

/** Takes off only spaces, where Presto takes off any white space. */
function trimming(name: string): Lowering {
  return (args) => call(name, ...args.map(unpadded), ...(args.length === 1 ? [text(' ')] : []))
}

/** Any argument that is there can stand in for one that is not. */
function skippingNulls(name: string): Lowering {
  return (args, reuse) => {
    if (args.length === 0) return undefined
    const candidates = unify(args, `The arguments of ${name}`).map(reuse)
    const standIn = reuse(coalesce(...candidates))
    const extreme = call(name, ...candidates.map((candidate) => coalesce(candidate, standIn)))
    return name === 'greatest' && candidates.some(mayBeNan) ? nanIf(or(candidates.map(isNan)), extreme) : extreme
  }
}

/** An integer comes out as a double, and a numeric with as many places as were asked for. */
function rounding(name: string, forFloats = name): Lowering {
  return (args) => {
    if (args.length === 0) return undefined
    const [operand, places] = [adopt(args[0], args.length === 1 ? DOUBLE : NUMERIC), args[1]]
    if (args.length === 1 && (isFloat(operand.type) || isInteger(operand.type))) {
      return call(forFloats, convert(operand, DOUBLE))
    }
    const exact = args.length === 2 ? asDecimal(operand.type) : undefined
    if (!exact) return call(name, ...args)
    const rounded = call(name, numeric(operand), places)
    if (places.kind !== 'literal' || !isInteger(places.type)) return rounded
    const scale = Math.min(MAX_DECIMAL_PRECISION, Math.max(0, Number(places.value)))
    return convert(rounded, decimal(Math.min(MAX_DECIMAL_PRECISION, exact.precision - exact.scale + 1 + scale), scale))
  }
}

/** Positions before the first character are simply empty, where Presto counts them from the end. */
function substring(...[args, reuse]: Parameters<Lowering>): Expr | undefined {
  if (args.length !== 2 && args.length !== 3) return undefined
  const whole = unpadded(args[0])
  const [start, ...given] = args.slice(1).map((arg) => reuse(adopt(arg, BIGINT)))
  const isAtLeast = (operand: Expr, least: number) => operand.kind === 'literal' && Number(operand.value) >= least
  const counts = given.map((count) => (isAtLeast(count, 0) ? count : call('substring length', count)))
  if (isAtLeast(start, 1)) return call('substr', whole, start, ...counts)
  const first = call('greatest', start, ONE)
  return call('substr', whole, first, ...counts.map((length) => call('-', call('+', start, length), first)))
}
