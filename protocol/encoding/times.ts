import {
  dayOfMonth,
  dayOfTimestamp,
  monthOf,
  powerOfTen,
  rescaleTimestamp,
  timeOfTimestamp,
  yearOf,
  type ByteBuffer,
  type Exact,
} from '../../src/values/index.js'
import { code, exactFormat, type Format } from './format.js'
import { MINUS, POINT, trimFraction, writeDigits, ZERO } from './numbers.js'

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
  out.reserve(' HH:MM:SS'.length)
  const { bytes, length } = out
  bytes[length] = SPACE
  bytes[length + 3] = bytes[length + 6] = COLON
  putPair(bytes, length + 1, (seconds / 3600) | 0)
  putPair(bytes, length + 4, ((seconds / 60) | 0) % 60)
  putPair(bytes, length + 7, seconds % 60)
  out.length += ' HH:MM:SS'.length
}

/** `YYYY-MM-DD`. `spell` takes the years that do not fit it. */
export function dateFormat(spell: (days: number) => string): Format {
  return exactFormat((out, value) => {
    const days = value as number
    if (isOrdinary(days)) writeDate(out, days)
    else out.appendText(spell(days))
  })
}

export interface TimestampStyle {
  /** Digits of a second, to which values are rounded. */
  readonly precision: number
  readonly trimsZeros: boolean
  /** For the years that have no four digits. */
  spell(ticks: Exact, precision: number): string
}

/** `YYYY-MM-DD HH:MM:SS.fff`, for values that are held with `heldPrecision`. */
export function timestampFormat(heldPrecision: number, { precision, trimsZeros, spell }: TimestampStyle): Format {
  const ticksPerSecond = Number(powerOfTen(precision))
  return exactFormat((out, held) => {
    const ticks = precision === heldPrecision ? held : rescaleTimestamp(held, heldPrecision, precision)
    const days = dayOfTimestamp(ticks, precision)
    const time = timeOfTimestamp(ticks, precision)
    if (!isOrdinary(days) || typeof time === 'bigint') return out.appendText(spell(ticks, precision))
    const seconds = Math.floor(time / ticksPerSecond)
    writeDate(out, days)
    writeClock(out, seconds)
    if (precision === 0) return
    out.appendByte(POINT)
    writeDigits(out, time - seconds * ticksPerSecond, precision)
    if (trimsZeros) trimFraction(out, 0)
  })
}
