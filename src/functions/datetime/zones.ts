import { asFloat, js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, DOUBLE, INTERVAL_DAY_TO_SECOND, timestamp, VARCHAR, zonedTimestamp } from '../../types/index.js'
import {
  findZone,
  fixedZoneAt,
  MAX_ZONED_MILLIS,
  MILLIS_PER_MINUTE,
  shiftDigits,
  zoneAtOffset,
  zoned,
  zoneKeyOf,
  zoneNamed,
  type Exact,
  type TimeZone,
} from '../../values/index.js'
import { hidden, scalar, type CallSite, type ScalarOverload } from '../declare.js'
import { floatResult, invalidArgument, outOfRange, scaleOf, toNumber } from '../numeric.js'
import { ANY_DECIMAL, ANY_TIMESTAMP, derived } from '../overloads.js'
import { emitCompiled, emitNow, join, LEGACY, precisionOf, sessionZone, split, STANDARD } from './moment.js'
import { ANY_ZONED_TIME, ANY_ZONED_TIMESTAMP } from './parameters.js'

/** Moving between zones, and between instants and Unix time. */

function validZone(name: string): TimeZone {
  const zone = findZone(name)
  if (!zone) throw invalidArgument(`'${name}' is not a valid time zone`)
  return zone
}

function validOffset(minutes: number): TimeZone {
  if (!Number.isInteger(minutes)) throw invalidArgument('Invalid time zone offset interval: interval contains seconds')
  const zone = zoneAtOffset(minutes)
  if (!zone) throw invalidArgument(`Invalid offset minutes ${minutes}`)
  return zone
}

/** The zone that a call's arguments give. */
type ZoneOf = (g: Emitter, args: readonly Value[], site: CallSite) => Code<TimeZone>

const byName =
  (lookUp: (name: string) => TimeZone): ZoneOf =>
  (g, args, site) =>
    emitCompiled(g, args, site, 1, lookUp)

const byInterval: ZoneOf = (g, args) => g.call(validOffset, js`${toNumber(g, args[1])} / ${MILLIS_PER_MINUTE}`)

const byHoursAndMinutes: ZoneOf = (g, [, hours, minutes]) =>
  g.call(validOffset, js`60 * ${toNumber(g, hours)} + ${toNumber(g, minutes)}`)

/** Trino's times have only offsets, so a region gives the one that it has now. */
const byCurrentOffset: ZoneOf = (g, args, site) => g.call(fixedZoneAt, byName(validZone)(g, args, site), emitNow(g))

const move = (args: ScalarOverload['args'], zoneOf: ZoneOf): ScalarOverload => ({
  args,
  returns: args[0],
  emit: (g, values, site) =>
    join(g, site.returns, { ...split(g, values[0], site.returns), zone: g.constant(zoneOf(g, values, site)) }),
})

/** As in Java, NaN rounds to zero. */
const millisOfSeconds = (seconds: number) => Math.round(1000 * seconds) || 0

const fromUnixTime = (more: ScalarOverload['args'], zoneOf: ZoneOf, timeline = STANDARD): ScalarOverload => ({
  args: [DOUBLE, ...more],
  returns: timeline === LEGACY ? timestamp() : zonedTimestamp(),
  emit(g, args, site) {
    const millis = g.constant(g.call(millisOfSeconds, asFloat(args[0]).code))
    return timeline.join(g, site.returns, { millis, zone: g.constant(zoneOf(g, args, site)) })
  },
})

const NANOS = zonedTimestamp(9)

export const ZONE_FUNCTIONS = [
  scalar(
    'at_timezone',
    'The same instant in another time zone.',
    move([ANY_ZONED_TIMESTAMP, VARCHAR], byName(validZone)),
    move([ANY_ZONED_TIMESTAMP, INTERVAL_DAY_TO_SECOND], byInterval),
    move([ANY_ZONED_TIME, VARCHAR], byCurrentOffset),
    move([ANY_ZONED_TIME, INTERVAL_DAY_TO_SECOND], byInterval),
  ),
  hidden(
    'presto at_timezone',
    ...[ANY_ZONED_TIMESTAMP, ANY_ZONED_TIME].map((type) => move([type, VARCHAR], byName(zoneNamed))),
  ),
  scalar('with_timezone', 'The instant at which the clocks of a time zone show a timestamp.', {
    args: [ANY_TIMESTAMP, VARCHAR],
    returns: derived(ANY_ZONED_TIMESTAMP.text, ([type]) => zonedTimestamp(precisionOf(type))),
    emit(g, args, site) {
      const { millis, picos } = split(g, args[0], site.args[0])
      const zone = byName(validZone)(g, args, site)
      // Unlike a cast, Trino's function takes the second of two like times east of Greenwich.
      return join(g, site.returns, { millis: js`${zone}.toInstantNear(${millis}, ${millis})`, picos, zone })
    },
  }),
  scalar(
    'from_unixtime',
    'The instant so many seconds after the start of 1970 in UTC.',
    fromUnixTime([], sessionZone),
    fromUnixTime([VARCHAR], byName(zoneNamed)),
    fromUnixTime([BIGINT, BIGINT], byHoursAndMinutes),
  ),
  hidden('presto from_unixtime', fromUnixTime([], sessionZone, LEGACY)),
  scalar(
    'from_unixtime_nanos',
    'The instant so many nanoseconds after the start of 1970 in UTC.',
    {
      args: [BIGINT],
      returns: NANOS,
      // A bigint of nanoseconds is held just as a timestamp(9) is.
      emit: (g, [nanos]) => join(g, NANOS, { ...split(g, nanos, timestamp(9)), zone: sessionZone(g) }),
    },
    {
      args: [ANY_DECIMAL],
      returns: NANOS,
      prepare:
        ({ args: [type], timeZone }) =>
        (unscaled: Exact) => {
          const nanos = shiftDigits(unscaled, -scaleOf(type))
          if (Math.abs(Number(nanos)) >= 1e6 * MAX_ZONED_MILLIS) throw outOfRange(NANOS)
          return zoned(nanos, zoneKeyOf(timeZone))
        },
    },
  ),
  scalar('to_unixtime', 'The seconds since the start of 1970 in UTC.', {
    args: [ANY_ZONED_TIMESTAMP],
    returns: DOUBLE,
    emit(g, [value], { args: [type] }) {
      const { millis, picos = 0 } = split(g, value, type)
      return floatResult(g, DOUBLE, js`${millis} / 1000 + ${picos} / 1e12`)
    },
  }),
]
