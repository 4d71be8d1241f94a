/** The functions to which Postgres gives another meaning than Presto does. Each is lowered, or else refused. */
import { notSupported } from '../../../errors/index.js'
import { literal, type Expr } from '../../../spi/index.js'
import {
  asDecimal,
  BIGINT,
  decimal,
  DOUBLE,
  INTEGER,
  isInteger,
  MAX_DECIMAL_PRECISION,
  VARCHAR,
} from '../../../types/index.js'
import { adopt, and, call, caseOf, coalesce, convert, isPresent, unify } from '../../typing.js'
import type { AggregateLowering, Lowering } from '../dialect.js'
import { asText } from './casts.js'
import { extract } from './extract.js'
import { divide } from './operators.js'
import { isFloat, isText, TIMESTAMP } from './types.js'

const text = (value: string) => literal(VARCHAR, value)
const ONE = literal(BIGINT, 1)

const REFUSED = ['format', 'md5', 'regexp_replace', 'split_part', 'to_char', 'to_date', 'to_timestamp']

export const FUNCTIONS: Record<string, string | Lowering> = {
  ...Object.fromEntries(REFUSED.map((name) => [name, refused(name)])),

  'at time zone': refused('AT TIME ZONE'),

  greatest: skippingNulls('greatest'),
  least: skippingNulls('least'),

  round: rounding('round', 'round half even'),
  trunc: rounding('truncate'),
  floor: rounding('floor'),
  ceil: rounding('ceiling'),
  ceiling: rounding('ceiling'),
  log: (args) => (args.length === 1 ? call('log10', ...args) : undefined),

  concat(args) {
    const parts = args.map((arg) => coalesce(printed(arg), text('')))
    return parts.length === 1 ? parts[0] : call('concat', ...parts)
  },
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
    const [whole, sought, replacement] = args.map(reuse)
    const isEmpty = and([call('=', sought, text('')), isPresent(replacement)])
    return caseOf([[isEmpty, whole]], call('replace', whole, sought, replacement))
  },

  date_part(args, reuse) {
    const [field, operand] = args
    if (args.length !== 2 || field.kind !== 'literal') throw notSupported('date_part without a literal field')
    return convert(extract(String(field.value).toLowerCase(), operand, reuse), DOUBLE)
  },
  date_trunc(args) {
    const [unit, operand] = args
    return args.length === 2 && operand.type.kind === 'date'
      ? call('date_trunc', unit, convert(operand, TIMESTAMP))
      : undefined
  },
}

export const AGGREGATES: Record<string, AggregateLowering> = {
  sum: (args, aggregate) =>
    args.length === 1 && args[0].type.kind === 'bigint' ? aggregate('sum', numeric(args[0])) : undefined,

  avg(args, aggregate, reuse) {
    if (args.length !== 1) return undefined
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

function asInteger(name: string): Lowering {
  return (args) => convert(call(name, ...args.map((arg) => (isText(arg.type) ? asText(arg) : arg))), INTEGER)
}

/** Takes off only spaces, where Presto takes off any white space. */
function trimming(name: string): Lowering {
  return (args) => call(name, ...args, ...(args.length === 1 ? [text(' ')] : []))
}

/** Any argument that is there can stand in for one that is not. */
function skippingNulls(name: string): Lowering {
  return (args, reuse) => {
    if (args.length === 0) return undefined
    const candidates = unify(args, `The arguments of ${name}`).map(reuse)
    const standIn = reuse(coalesce(...candidates))
    return call(name, ...candidates.map((candidate) => coalesce(candidate, standIn)))
  }
}

/** An integer comes out as a double, and a numeric with as many places as were asked for. */
function rounding(name: string, forFloats = name): Lowering {
  return (args) => {
    const [operand, places] = args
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
  const [start, count] = args.slice(1).map((arg) => reuse(adopt(arg, BIGINT)))
  if (start.kind === 'literal' && Number(start.value) >= 1) return undefined
  const first = call('greatest', start, ONE)
  return call('substr', args[0], first, ...(count ? [call('-', call('+', start, count), first)] : []))
}
