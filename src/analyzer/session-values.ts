import { notSupported } from '../errors/index.js'
import { literal, type Expr } from '../spi/index.js'
import { DATE, VARCHAR, zonedTimestamp } from '../types/index.js'
import { zoned, zoneKeyOf } from '../values/index.js'
import type { Analysis, AnalyzerContext } from './context.js'
import { clockType, type ClockKind } from './dialects/type-names.js'
import { convert } from './typing.js'

/** Those that are written with parentheses. */
export const SESSION_FUNCTIONS = ['current_database', 'current_schema', 'current_timezone', 'now', 'version']

const MILLISECONDS = 3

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
