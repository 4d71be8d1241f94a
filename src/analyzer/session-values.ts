import { notSupported } from '../errors/index.js'
import { listFunctions, type FunctionInfo } from '../functions/index.js'
import { literal, type Expr } from '../spi/index.js'
import { DATE, time, timestamp, typeName, VARCHAR, zonedTime, zonedTimestamp, type Type } from '../types/index.js'
import { zoned, zoneKeyOf } from '../values/index.js'
import type { Analysis, AnalyzerContext } from './context.js'
import { clockType, type ClockKind } from './dialects/type-names.js'
import { convert } from './typing.js'

const MILLISECONDS = 3

/** Those that can be written with parentheses, if need be after a quoted name. */
export const SESSION_FUNCTIONS: ReadonlyMap<string, { readonly returns: Type; readonly doc: string }> = new Map([
  ['current_database', { returns: VARCHAR, doc: "The session's catalog." }],
  ['current_date', { returns: DATE, doc: 'The date on which the statement began.' }],
  ['current_schema', { returns: VARCHAR, doc: "The session's schema." }],
  ['current_time', { returns: zonedTime(), doc: 'The time of day at which the statement began.' }],
  ['current_timestamp', { returns: zonedTimestamp(), doc: 'When the statement began.' }],
  ['current_timezone', { returns: VARCHAR, doc: "The session's time zone." }],
  ['localtime', { returns: time(), doc: 'The time of day at which the statement began, without its zone.' }],
  ['localtimestamp', { returns: timestamp(), doc: 'When the statement began, without its zone.' }],
  ['now', { returns: zonedTimestamp(), doc: 'When the statement began.' }],
  ['version', { returns: VARCHAR, doc: "The server's version." }],
])

/** The declared functions, and those that never get past the analyzer. */
export function callableFunctions(): FunctionInfo[] {
  const folded = [...SESSION_FUNCTIONS].map(([name, { returns, doc }]): FunctionInfo => {
    return { name, kind: 'scalar', args: '', returns: typeName(returns), volatile: false, doc }
  })
  return [...listFunctions(), ...folded]
}

/** What holds still for the whole of a statement is a constant in its plan. */
export function sessionValue({ context, dialect }: Analysis, name: string, precision?: number): Expr {
  const text = (value: string | undefined) => literal(VARCHAR, value ?? null)
  const clock = (kind: ClockKind) => convert(now(context), clockType(kind, precision ?? dialect.timestampPrecision))
  switch (name) {
    case 'current_user':
      return text(context.user)
    case 'current_catalog':
    case 'current_database':
      return text(context.catalog)
    case 'current_schema':
      return text(context.schema)
    case 'current_path':
      return text('')
    case 'current_timezone':
      return text(context.timeZone)
    case 'version':
      return text(context.version)
    case 'current_date':
      return convert(now(context), DATE)
    case 'localtime':
      return clock('time')
    case 'current_time':
      return clock('time with time zone')
    case 'localtimestamp':
      return clock('timestamp')
    case 'now':
    case 'current_timestamp':
      return clock('timestamp with time zone')
    default:
      throw notSupported(name)
  }
}

function now({ startTime, timeZone }: AnalyzerContext): Expr {
  return literal(zonedTimestamp(MILLISECONDS), zoned(startTime, zoneKeyOf(timeZone)))
}
