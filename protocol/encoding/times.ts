import { isZoned, type TimestampType, type TimeType } from '../../src/types/index.js'
import {
  addMillis,
  dayOfMonth,
  lowTicksOfZoned,
  MILLIS_PER_DAY,
  millisOfRough,
  monthOf,
  powerOfTen,
  readLimbs,
  rescaleTimestamp,
  roughTicks,
  roughTicksOfZoned,
  ticksBeyond,
  ticksInUtc,
  yearOf,
  ZONE_KEYS,
  zoneOfKey,
  writeDigits,
  writeLimbs,
  type ByteBuffer,
  type Exact,
  type TimeZone,
} from '../../src/values/index.js'
import { code, exactFormat, type ExactVector, type Format } from './format.js'
import { MINUS, POINT, trimFraction, ZERO } from './numbers.js'

const COLON = code(':')
const SPACE = code(' ')

/** 0001-01-01 and 9999-12-31: protocols differ only outside these. */
const FIRST_DAY = -719_162
const LAST_DAY = 2_932_896

const isOrdinary = (days: number) => days >= FIRST_DAY && days <= LAST_DAY

function putPair(bytes: Uint8Array, at: number, value: number): void {
  const tens = (value / 10) | 0
  bytes[at] = ZERO + tens
  bytes[at + 1] = ZERO + value - 10 * tens
}

/** The text of recent dates, in a slot chosen by the day's low bits. A column's dates are seldom 45 years apart. */
const SLOTS = 1 << 14
const DATE_BYTES = 'YYYY-MM-DD'.length
const slotDays = new Int32Array(SLOTS).fill(LAST_DAY + 1)
const slotTexts = new Uint8Array(SLOTS * DATE_BYTES).fill(MINUS)

function writeDate(out: ByteBuffer, days: number): void {
  const slot = days & (SLOTS - 1)
  const at = slot * DATE_BYTES
  if (slotDays[slot] !== days) {
    const year = yearOf(days)
    slotDays[slot] = days
    putPair(slotTexts, at, (year / 100) | 0)
    putPair(slotTexts, at + 2, year % 100)
    putPair(slotTexts, at + 5, monthOf(days))
    putPair(slotTexts, at + 8, dayOfMonth(days))
  }
  out.append(slotTexts, at, at + DATE_BYTES)
}

function writeClock(out: ByteBuffer, seconds: number): void {
  out.reserve('HH:MM:SS'.length)
  const { bytes, length } = out
  bytes[length + 2] = bytes[length + 5] = COLON
  putPair(bytes, length, (seconds / 3600) | 0)
  putPair(bytes, length + 3, ((seconds / 60) | 0) % 60)
  putPair(bytes, length + 6, seconds % 60)
  out.length += 'HH:MM:SS'.length
}

/** `YYYY-MM-DD`. `spell` takes the years that do not fit it. */
export function dateFormat(spell: (days: number) => string): Format {
  return exactFormat((out, value) => {
    const days = value as number
    if (isOrdinary(days)) writeDate(out, days)
    else out.appendText(spell(days))
  })
}

export type ClockType = TimestampType | TimeType

/** `rest` is the ticks beyond the milliseconds. Without a zone, `key` is that of UTC. */
type MomentWriter = (out: ByteBuffer, millis: number, rest: number, key: number) => void

const ticksPerMilli = (precision: number) => Number(powerOfTen(Math.max(0, precision - 3)))

/** The value that is being written. */
const limbs = new Int32Array(4)

/** A format for times or timestamps, from how to write their parts, which are rounded to `precision` digits first. */
export function momentFormat(type: ClockType, precision: number, write: MomentWriter): Format {
  const hasZone = isZoned(type)
  const millisPerTick = Number(powerOfTen(Math.max(0, 3 - type.precision)))
  const [held, shown] = [ticksPerMilli(type.precision), ticksPerMilli(precision)]
  const load = (vector: ExactVector, row: number) => {
    if (vector.kind !== 'wide') return writeLimbs(vector.values[row], limbs, 0, 4)
    const { limbs: source, width } = vector
    for (let i = 0; i < 4; i++) limbs[i] = i < width ? source[row * width + i] : limbs[1] >> 31
  }
  return (vector) => (out, row) => {
    load(vector as ExactVector, row)
    const rough = (hasZone ? roughTicksOfZoned : roughTicks)(limbs[0], limbs[1], limbs[2], limbs[3])
    const low = hasZone ? lowTicksOfZoned(limbs[0], limbs[1]) : limbs[0]
    const key = hasZone ? limbs[0] & (ZONE_KEYS - 1) : 0
    if (held === 1) return write(out, rough * millisPerTick, 0, key)
    const millis = millisOfRough(rough, low, held)
    const rest = Math.round((ticksBeyond(millis, low, held) * shown) / held)
    if (rest === shown) write(out, millis + 1, 0, key)
    else write(out, millis, rest, key)
  }
}

export interface ClockStyle {
  /** Digits of a second: the type's own, or at least three. */
  readonly precision: number
  readonly trimsZeros: boolean
  /** Where instants are shown, if not each in its own zone. */
  readonly zone?: TimeZone
  /** What follows a value that has a zone. */
  suffix(zone: TimeZone, offset: number): string
  /** For the years that have no four digits. */
  spell(ticks: Exact, precision: number, suffix: string): string
}

/** `YYYY-MM-DD HH:MM:SS.fff`, or only the time. */
export function clockFormat(type: ClockType, style: ClockStyle): Format {
  const { precision, trimsZeros } = style
  const [hasZone, hasDate] = [isZoned(type), type.kind.startsWith('timestamp')]
  const ticksPerSecond = Number(powerOfTen(precision))
  return momentFormat(type, precision, (out, instant, rest, key) => {
    const zone = hasZone ? (style.zone ?? zoneOfKey(key)) : undefined
    const offset = zone ? zone.offsetAt(hasDate ? instant : 0) : 0
    const suffix = zone ? style.suffix(zone, offset) : ''
    const days = Math.floor((instant + offset) / MILLIS_PER_DAY)
    if (!isOrdinary(days)) {
      const value = readLimbs(limbs, 0, 4)
      const ticks = rescaleTimestamp(hasZone ? ticksInUtc(value) : value, type.precision, precision)
      return out.appendText(style.spell(addMillis(ticks, offset, precision), precision, suffix))
    }
    if (hasDate) {
      writeDate(out, days)
      out.appendByte(SPACE)
    }
    const millis = instant + offset - days * MILLIS_PER_DAY
    writeClock(out, (millis / 1000) | 0)
    if (precision > 0) {
      out.appendByte(POINT)
      writeDigits(out, ((millis % 1000) * ticksPerSecond) / 1000 + rest, precision)
      if (trimsZeros) trimFraction(out, 0)
    }
    if (zone) out.appendText(suffix)
  })
}
