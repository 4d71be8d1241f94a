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

const onlyOfKind = (kind: Type['kind']) => (arg: Type) => (arg.kind === kind ? arg : undefined)

/** For a dialect's variants, which must not catch the other types that would convert to these. */
export const TRUE_TIMESTAMP = variable('timestamp(p)', onlyOfKind('timestamp'))
export const TRUE_ZONED_TIME = variable('time(p) with time zone', onlyOfKind('time with time zone'))
