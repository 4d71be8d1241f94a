import { box, js, unbox, type Code, type Emitter } from '../../codegen/index.js'
import { DATE, isZoned, VARCHAR, type Type } from '../../types/index.js'
import {
  fixedZoneAt,
  formatPrestoZonedTime,
  localTicks,
  parseZonedTimestamp,
  parseValue,
  unparsable,
  zoneNamed,
  type Exact,
  type SqlValue,
  type TimeZone,
} from '../../values/index.js'
import type { Cast, CastFinder } from '../casts/index.js'
import { castToText } from '../casts/text.js'
import { scalar, type ScalarOverload } from '../declare.js'
import { ANY_TIMESTAMP } from '../overloads.js'
import {
  emitLocal,
  inZone,
  isTimeOfDay,
  join,
  precisionOf,
  sessionZone,
  split,
  timeOfDay,
  type Moment,
} from './moment.js'
import { ANY_ZONED_TIMESTAMP } from './parameters.js'

/** Casts among dates, times and timestamps, and from text to them. */

const isTemporal = (type: Type) => type.kind === 'date' || type.kind.startsWith('time')

/** A date has no time, and a time no date. */
const converts = (from: Type, to: Type) =>
  isTemporal(from) &&
  isTemporal(to) &&
  !([from, to].some(isTimeOfDay) && [from, to].some(({ kind }) => kind === 'date'))

export const emitNow = (g: Emitter): Code<number> => g.bind(Date.now())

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
  const { picos, zone = sessionZone(g) } = moment
  const local = emitLocal(g, moment)
  const isDateless = isTimeOfDay(from) || to.kind === 'time with time zone'
  const instant = isDateless ? inZone(g, { millis: g.call(timeOfDay, local), picos }, zone) : moment
  if (isZoned(to)) return instant
  const offset = js`${sessionZone(g)}.offsetAt(${to.kind === 'time' ? 0 : instant.millis})`
  return { millis: js`${instant.millis} + ${offset}`, picos }
}

function castFromText(parse: (type: Type, text: string, timeZone: string) => SqlValue): Cast {
  return (g, value, _, to) => unbox(g, to, g.call(parse, g.bind(to), box(g, value) as Code<string>, g.bind(g.timeZone)))
}

const standardCast = castBy(standardConversion)
const textCast = castFromText(parseValue)

export const datetimeCasts: CastFinder = (from, to) => {
  if (from.kind === 'varchar' && isTemporal(to)) return textCast
  return converts(from, to) ? standardCast : undefined
}

/** Text that names a zone is an instant, even where the type has none. */
function legacyTimestamp(type: Type, text: string, timeZone: string): Exact {
  const [precision, zone] = [precisionOf(type), zoneNamed(timeZone)]
  const value = parseZonedTimestamp(text, precision, zone, 'drop')
  if (value === undefined) throw unparsable(type, text)
  return isZoned(type) ? value : localTicks(value, precision, zone)
}

const zonedTimeText = (type: Type, value: SqlValue) => formatPrestoZonedTime(value as Exact, precisionOf(type))

/** Only those in which Presto differs from Trino. */
export const legacyDatetimeCasts: CastFinder = (from, to) => {
  if (from.kind === 'varchar' && to.kind.startsWith('timestamp')) return castFromText(legacyTimestamp)
  if (from.kind === 'time with time zone' && to.kind === 'varchar') return castToText(zonedTimeText)
  if (!converts(from, to) || from.kind === to.kind || to.kind === 'date') return undefined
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
