import { js, type Code, type Emitter } from '../../codegen/index.js'
import { DATE, isZoned, VARCHAR, type Type } from '../../types/index.js'
import { fixedZoneAt, type TimeZone } from '../../values/index.js'
import type { Cast, CastFinder } from '../casts/index.js'
import { scalar, type ScalarOverload } from '../declare.js'
import { ANY_TIMESTAMP } from '../overloads.js'
import {
  emitLocal,
  emitNow,
  inZone,
  isTemporal,
  isTimeOfDay,
  join,
  legacyInstant,
  sessionZone,
  split,
  timeOfDay,
  type Moment,
} from './moment.js'
import { ANY_ZONED_TIMESTAMP } from './parameters.js'
import { legacyTextCasts, textCasts } from './text-casts.js'

/** Casts among dates, times and timestamps. */

/** A date has no time, and a time no date. */
const converts = (from: Type, to: Type) =>
  isTemporal(from) &&
  isTemporal(to) &&
  !([from, to].some(isTimeOfDay) && [from, to].some(({ kind }) => kind === 'date'))

function startOfDay(instant: number, zone: TimeZone): number {
  const local = zone.toLocal(instant)
  return local - timeOfDay(local)
}

type Conversion = (g: Emitter, moment: Moment, from: Type, to: Type) => Moment

const castBy =
  (convert: Conversion): Cast =>
  (g, value, from, to) =>
    join(g, to, convert(g, split(g, value, from), from, to))

/** Keeps what the clocks show. A time gets today's date, and what has no zone gets the session's. */
const standardConversion: Conversion = (g, moment, from, to) => {
  if (from.kind === to.kind) return moment
  const { millis, picos, zone } = moment
  const local = emitLocal(g, moment)
  if (to.kind === 'time with time zone') {
    const offset = g.call(fixedZoneAt, zone ?? sessionZone(g), zone ? millis : emitNow(g))
    return inZone(g, { millis: local, picos }, g.constant(offset))
  }
  const onToday = (time: Code<number>) =>
    js`${g.call(startOfDay, emitNow(g), sessionZone(g))} + ${g.call(timeOfDay, time)}`
  if (zone && isZoned(to)) return { millis: onToday(millis), picos, zone }
  const dated = { millis: isTimeOfDay(from) ? onToday(local) : local, picos }
  return isZoned(to) ? inZone(g, dated, sessionZone(g)) : dated
}

/** Presto's legacy times lie on 1970-01-01, and a value that loses its zone is first moved to the session's. */
const legacyConversion: Conversion = (g, moment, from, to) => {
  const instant = from.kind === 'timestamp with time zone' ? moment : legacyInstant(g, moment)
  if (isZoned(to)) return instant
  const offset = js`${sessionZone(g)}.offsetAt(${to.kind === 'time' ? 0 : instant.millis})`
  return { millis: js`${instant.millis} + ${offset}`, picos: instant.picos }
}

const standardCast = castBy(standardConversion)

export const datetimeCasts: CastFinder = (from, to) => (converts(from, to) ? standardCast : textCasts(from, to))

/** Only those in which Presto differs from Trino. */
export const legacyDatetimeCasts: CastFinder = (from, to) => {
  if (!converts(from, to)) return legacyTextCasts(from, to)
  if (from.kind === to.kind || to.kind === 'date') return undefined
  return isZoned(from) || isTimeOfDay(from) || to.kind === 'time with time zone' ? castBy(legacyConversion) : undefined
}

export const DATE_FUNCTION = scalar(
  'date',
  'The same as a cast to date.',
  ...[ANY_TIMESTAMP, ANY_ZONED_TIMESTAMP, VARCHAR].map((type): ScalarOverload => ({
    args: [type],
    returns: DATE,
    emit: (g, [value], { args: [from] }) => datetimeCasts(from, DATE)!(g, value, from, DATE),
  })),
)
