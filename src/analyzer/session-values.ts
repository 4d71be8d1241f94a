import { notSupported, SqlError } from '../errors/index.js'
import { literal, type Literal } from '../spi/index.js'
import { DATE, timestamp, VARCHAR } from '../types/index.js'
import { dayOfTimestamp, rescaleTimestamp } from '../values/index.js'
import type { Analysis, AnalyzerContext } from './context.js'

/** Those that are written with parentheses. */
export const SESSION_FUNCTIONS = ['current_database', 'current_schema', 'current_timezone', 'now', 'version']

const MILLISECONDS = 3
const OFFSET = /^(?:GMT|UTC)?(?:([+-])(\d\d?)(?::?(\d\d))?)?$/

/** What holds still for the whole of a statement is a literal in its plan. */
export function sessionValue({ context, dialect }: Analysis, name: string, precision?: number): Literal {
  const text = (value: string | undefined) => literal(VARCHAR, value ?? null)
  switch (name) {
    case 'current_user':
      return text(context.user)
    case 'current_catalog':
    case 'current_database':
      return text(context.catalog)
    case 'current_schema':
      return text(context.schema)
    case 'current_timezone':
      return text(context.timeZone)
    case 'version':
      return text(context.version)
    case 'current_date':
      return literal(DATE, dayOfTimestamp(wallClock(context), MILLISECONDS))
    case 'localtimestamp': {
      const type = timestamp(precision ?? dialect.timestampPrecision)
      if (type.precision > 12) throw new SqlError('INVALID_FUNCTION_ARGUMENT', 'The precision must be from 0 to 12')
      return literal(type, rescaleTimestamp(wallClock(context), MILLISECONDS, type.precision))
    }
    case 'now':
    case 'current_timestamp':
      throw new SqlError(
        'NOT_SUPPORTED',
        `${name} is not supported, as timestamp with time zone is not: use localtimestamp`,
      )
    default:
      throw notSupported(name)
  }
}

/** The start of the statement on the clocks of the session's time zone, in milliseconds. */
function wallClock({ startTime, timeZone }: AnalyzerContext): number {
  const [, sign, hours = 0, minutes = 0] = OFFSET.exec(timeZone) ?? OFFSET.exec(offsetName(timeZone, startTime)) ?? []
  return startTime + (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000
}

/** Such as `GMT+05:30`. */
function offsetName(timeZone: string, instant: number): string {
  const parts = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).formatToParts(instant)
  return parts.find(({ type }) => type === 'timeZoneName')?.value ?? ''
}
