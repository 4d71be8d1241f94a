import { commonSuperType, time, zonedTime, zonedTimestamp, type Type } from '../../types/index.js'
import { family, variable } from '../overloads.js'

/** The parameters that take times and timestamps of any precision. */

const convertingTo = (narrowest: Type) => (arg: Type) => {
  const common = commonSuperType(arg, narrowest)
  return common?.kind === narrowest.kind ? common : undefined
}

export const ANY_TIME = family('time(p)', convertingTo(time(0)))
export const ANY_ZONED_TIME = family('time(p) with time zone', convertingTo(zonedTime(0)))
export const ANY_ZONED_TIMESTAMP = family('timestamp(p) with time zone', convertingTo(zonedTimestamp(0)))

/** For several arguments, which take the largest of their precisions. */
export const ONE_TIME = variable('time(p)', convertingTo(time(0)))
export const ONE_ZONED_TIME = variable('time(p) with time zone', convertingTo(zonedTime(0)))
export const ONE_ZONED_TIMESTAMP = variable('timestamp(p) with time zone', convertingTo(zonedTimestamp(0)))

/** For a dialect's variant, which must not catch the dates and NULLs that would convert to it. */
export const TRUE_TIMESTAMP = variable('timestamp(p)', (arg) => (arg.kind === 'timestamp' ? arg : undefined))
