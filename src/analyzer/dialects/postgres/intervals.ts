import { notSupported, SqlError } from '../../../errors/index.js'
import { literal, type Literal } from '../../../spi/index.js'
import { bitsOfType, INTERVAL_DAY_TO_SECOND, INTERVAL_YEAR_TO_MONTH, type Type } from '../../../types/index.js'
import { fitsBits, MILLIS_PER_DAY } from '../../../values/index.js'

/** Each unit's spellings, with its length in months and in milliseconds. */
const UNITS: readonly (readonly [spellings: RegExp, months: number, millis: number])[] = [
  [/^(?:millenni(?:um|a)|mils?)$/, 12_000, 0],
  [/^(?:century|centuries|c)$/, 1200, 0],
  [/^(?:decades?|decs?)$/, 120, 0],
  [/^(?:years?|yrs?|y)$/, 12, 0],
  [/^(?:months?|mons?)$/, 1, 0],
  [/^(?:weeks?|w)$/, 0, 7 * MILLIS_PER_DAY],
  [/^(?:days?|d)$/, 0, MILLIS_PER_DAY],
  [/^(?:hours?|hrs?|h)$/, 0, 3_600_000],
  [/^(?:minutes?|mins?|m)$/, 0, 60_000],
  [/^(?:seconds?|secs?|s|)$/, 0, 1000],
  [/^(?:milliseconds?|msecs?|ms)$/, 0, 1],
  [/^(?:microseconds?|usecs?|us)$/, 0, 0.001],
]

/** A signed `1:30:00`, or a signed amount and its unit. Only the last amount may leave out its unit. */
const TERM = /\s*([+-]?)\s*(?:(\d+):(\d+)(?::(\d+(?:\.\d+)?))?|(\d+(?:\.\d*)?|\.\d+)\s*([a-z]+|$))/gy

/** `2 hours 30 minutes`. It becomes one of Presto's two intervals, so it cannot have both months and days. */
export function readInterval(text: string, negated = false): Literal {
  const [, terms, ago] = /^@?(.*?)(\sago)?$/s.exec(text.trim().toLowerCase())!
  const matches = [...terms.matchAll(TERM)]
  if (terms === '' || matches.map(([term]) => term).join('') !== terms) throw unreadable(text)

  let [months, millis] = [0, 0]
  for (const [, sign, hours = 0, minutes = 0, seconds = 0, amount = 0, unitName = ''] of matches) {
    const unit = UNITS.find(([spellings]) => spellings.test(unitName))
    if (!unit) throw unreadable(text)
    const direction = (sign === '-' ? -1 : 1) * (negated === Boolean(ago) ? 1 : -1)
    const clock = ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000
    months += direction * Number(amount) * unit[1]
    millis += direction * (Number(amount) * unit[2] + clock)
  }
  if (months !== 0 && millis !== 0) throw notSupported('An interval of both months and days or less')
  return months !== 0
    ? whole(INTERVAL_YEAR_TO_MONTH, months, 'month')
    : whole(INTERVAL_DAY_TO_SECOND, millis, 'millisecond')
}

function whole(type: Type, amount: number, unit: string): Literal {
  const rounded = Math.round(amount)
  if (!Number.isSafeInteger(rounded) || !fitsBits(rounded, bitsOfType(type))) {
    throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', 'Interval is out of range')
  }
  // The slack only forgives the error of binary fractions.
  if (Math.abs(amount - rounded) > 1e-4) throw notSupported(`An interval with a fraction of a ${unit}`)
  return literal(type, rounded)
}

const unreadable = (text: string) =>
  new SqlError('INVALID_CAST_ARGUMENT', `Cannot read '${text}' as an interval: write it like '2 hours 30 minutes'`)
