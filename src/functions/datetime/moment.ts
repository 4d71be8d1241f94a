import { asExact, box, exact, js, narrowValue, ZERO, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { bitsOfType, isZoned, type TimestampType, type Type } from '../../types/index.js'
import {
  joinTicks,
  lowTicksOfZoned,
  MAX_TIMESTAMP_MILLIS,
  MAX_ZONED_MILLIS,
  MILLIS_PER_DAY,
  millisOfRough,
  roughTicks,
  roughTicksOfZoned,
  ticksBeyond,
  ZONE_KEYS,
  zoneNamed,
  zoneOfKey,
  type TimeZone,
} from '../../values/index.js'
import { NARROW_BITS } from '../../vector/index.js'
import { rememberLast, type CallSite } from '../declare.js'
import { outOfRange, toNumber } from '../numeric.js'

/**
 * A date, time or timestamp of any precision, taken apart in generated code. Each function is then written once, over
 * milliseconds in a double, and none needs a BigInt.
 */
export interface Moment {
  /** From 1970, or from midnight, rounded down. With a zone, they are in UTC. */
  readonly millis: Code<number>
  /** Beyond the milliseconds; absent where the type has none. */
  readonly picos?: Code<number>
  readonly zone?: Code<TimeZone>
}

export const PICOS_PER_MILLI = 1e9

export const precisionOf = (type: Type): number => (type as TimestampType).precision

export const isTemporal = (type: Type): boolean => type.kind === 'date' || type.kind.startsWith('time')

export const isTimeOfDay = (type: Type): boolean => type.kind === 'time' || type.kind === 'time with time zone'

const scalesOf = (type: Type) => ({
  millisPerTick: 10 ** Math.max(0, 3 - precisionOf(type)),
  ticksPerMilli: 10 ** Math.max(0, precisionOf(type) - 3),
})

export const sessionZone = (g: Emitter): Code<TimeZone> => g.bind(zoneNamed(g.timeZone))

export const emitNow = (g: Emitter): Code<number> => g.bind(Date.now())

/** What the clocks of its zone show. */
export const emitLocal = (g: Emitter, { millis, zone }: Moment): Code<number> =>
  zone ? g.constant(js`${zone}.toLocal(${millis})`) : millis

/** The moment at which the clocks of a zone show these milliseconds. */
export const inZone = (g: Emitter, local: Moment, zone: Code<TimeZone>): Moment => ({
  millis: g.constant(js`${zone}.toInstant(${local.millis})`),
  picos: local.picos,
  zone,
})

export const timeOfDay = (millis: number): number => millis - MILLIS_PER_DAY * Math.floor(millis / MILLIS_PER_DAY)

export const emitDay = (g: Emitter, millis: Code<number>): Code<number> =>
  g.constant(js`Math.floor(${millis} / ${MILLIS_PER_DAY})`)

/** The day on which a date or a timestamp lies, in its own zone. */
export const emitLocalDay = (g: Emitter, value: Value, type: Type): Code<number> =>
  type.kind === 'date' ? toNumber(g, value) : emitDay(g, emitLocal(g, split(g, value, type)))

export function split(g: Emitter, value: Value, type: Type): Moment {
  if (type.kind === 'date') return { millis: g.constant(js`${toNumber(g, value)} * ${MILLIS_PER_DAY}`) }
  const whole = asExact(value)
  const [l0, l1] = exact.limbsOf(whole)
  const zone = isZoned(type) ? g.constant(g.call(zoneOfKey, js`${l0} & ${ZONE_KEYS - 1}`)) : undefined
  const ticks = g.constant(
    whole.form === 'wide'
      ? g.call(zone ? roughTicksOfZoned : roughTicks, ...whole.limbs)
      : zone
        ? js`Math.floor(${whole.code} / ${ZONE_KEYS})`
        : whole.code,
  )
  const { millisPerTick, ticksPerMilli } = scalesOf(type)
  if (ticksPerMilli === 1) return { millis: g.constant(js`${ticks} * ${millisPerTick}`), zone }
  const low = g.constant(zone ? g.call(lowTicksOfZoned, l0, l1) : l0)
  const millis = g.constant(
    whole.form === 'wide'
      ? g.call(millisOfRough, ticks, low, js`${ticksPerMilli}`)
      : js`Math.floor(${ticks} / ${ticksPerMilli})`,
  )
  const rest = g.call(ticksBeyond, millis, low, js`${ticksPerMilli}`)
  return { millis, picos: g.constant(js`${rest} * ${PICOS_PER_MILLI / ticksPerMilli}`), zone }
}

/** Halves round up. Ticks are what is left beyond the milliseconds, in the units of the type. */
export function rounded(
  g: Emitter,
  { millis, picos }: Moment,
  type: Type,
): { millis: Code<number>; ticks: Code<number> } {
  const { millisPerTick, ticksPerMilli } = scalesOf(type)
  if (millisPerTick > 1) {
    return {
      millis: g.constant(js`Math.floor((${millis} + ${millisPerTick / 2}) / ${millisPerTick}) * ${millisPerTick}`),
      ticks: ZERO,
    }
  }
  if (!picos) return { millis, ticks: ZERO }
  const ticks = g.constant(js`Math.round(${picos} / ${PICOS_PER_MILLI / ticksPerMilli})`)
  const carry = g.constant(js`${ticks} === ${ticksPerMilli} ? 1 : 0`)
  return { millis: g.constant(js`${millis} + ${carry}`), ticks: g.constant(js`${carry} ? 0 : ${ticks}`) }
}

function checkBelow(g: Emitter, number: Code<number>, limit: number, type: Type): void {
  g.when(js`!(${number} >= ${-limit} && ${number} < ${limit})`, () => g.throw(outOfRange, g.bind(type)))
}

/** A double without a fraction as a value of an exact type, if it fits both that and a narrow lane. */
export function emitWhole(g: Emitter, type: Type, code: Code<number>): Value {
  const bits = Math.min(bitsOfType(type), NARROW_BITS)
  const number = g.constant(code)
  checkBelow(g, number, 2 ** bits, type)
  return narrowValue(type, g.constant(bits <= 31 ? js`${number} | 0` : js`${number} + 0`), bits)
}

const JOINED = new Int32Array(4)

/** Rounds to the type's precision. A date is the day in which the moment lies, and a time wraps around at midnight. */
export function join(g: Emitter, type: Type, moment: Moment): Value {
  if (type.kind === 'date') return emitWhole(g, type, emitDay(g, moment.millis))
  const { millisPerTick, ticksPerMilli } = scalesOf(type)
  const { millis, ticks } = rounded(g, { ...moment, millis: g.constant(moment.millis) }, type)
  const key = isZoned(type) ? js`${moment.zone!}.key` : undefined
  if (!isTimeOfDay(type)) checkBelow(g, millis, key ? MAX_ZONED_MILLIS : MAX_TIMESTAMP_MILLIS, type)
  const count = js`${isTimeOfDay(type) ? g.call(timeOfDay, millis) : millis} / ${millisPerTick}`
  const bits = type.kind === 'timestamp' && ticksPerMilli === 1 ? NARROW_BITS : bitsOfType(type)
  if (bits <= NARROW_BITS) {
    const all = js`${count} * ${ticksPerMilli} + ${ticks}`
    return narrowValue(type, g.constant(key ? js`${all} * ${ZONE_KEYS} + ${key}` : all), bits)
  }
  const limbs = g.bind(JOINED)
  g.run(g.call(joinTicks, limbs, count, js`${ticksPerMilli}`, ticks, key ?? js`-1`))
  const limb = (i: number) => g.constant(js`${limbs}[${i}]`)
  return exact.fromKnownLimbs(g, type, [limb(0), limb(1), limb(2), limb(3)], bits)
}

/** What values mean to a function that moves or prints them. */
export interface Timeline {
  readonly split: typeof split
  readonly join: typeof join
}

export const STANDARD: Timeline = { split, join }

/** What Presto takes any time, or a timestamp without a zone, for: when the clocks showed it, a time on 1970-01-01. */
export function legacyInstant(g: Emitter, moment: Moment): Moment {
  if (!moment.zone) return inZone(g, moment, sessionZone(g))
  return inZone(g, { millis: g.call(timeOfDay, emitLocal(g, moment)), picos: moment.picos }, moment.zone)
}

/** Presto's legacy timestamps are instants. They are held as the session's clocks show them, like any other. */
export const LEGACY: Timeline = {
  split: (g, value, type) => legacyInstant(g, split(g, value, type)),
  join: (g, type, moment) => join(g, type, { millis: emitLocal(g, moment), picos: moment.picos }),
}

/** What a unit, a zone's name or a pattern stands for. A literal is looked up once, but fails only if a row gets here. */
export function emitCompiled<T>(
  g: Emitter,
  args: readonly Value[],
  site: CallSite,
  position: number,
  compile: (text: string) => T,
): Code<T> {
  const literal = site.literals[position]
  try {
    if (typeof literal === 'string') return g.bind(compile(literal))
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
  }
  const remembering: (text: string) => T = rememberLast(compile)
  return g.constant(g.call(remembering, box(g, args[position]) as Code<string>))
}
