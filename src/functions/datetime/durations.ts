import { BIGINT, DOUBLE, INTERVAL_DAY_TO_SECOND, VARCHAR } from '../../types/index.js'
import {
  exactOfWhole,
  MILLIS_PER_DAY,
  MILLIS_PER_HOUR,
  MILLIS_PER_MINUTE,
  SECONDS_PER_DAY,
  type Exact,
} from '../../values/index.js'
import { scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'

/** Lengths of time, to and from numbers and words. */

const MILLIS_PER_UNIT = new Map(
  Object.entries({ ns: 1e-6, us: 1e-3, ms: 1, s: 1000, m: MILLIS_PER_MINUTE, h: MILLIS_PER_HOUR, d: MILLIS_PER_DAY }),
)

function parseDuration(text: string): Exact {
  if (text === '') throw invalidArgument('duration is empty')
  const [, amount, unit] = /^\s*(\d+(?:\.\d+)?)\s*([a-zA-Z]+)\s*$/.exec(text) ?? []
  if (!unit) throw invalidArgument(`duration is not a valid data duration string: ${text}`)
  const factor = MILLIS_PER_UNIT.get(unit)
  if (!factor) throw invalidArgument(`Unknown time unit: ${unit}`)
  const millis = Math.round(Number(amount) * factor)
  if (millis >= 2 ** 63) throw invalidArgument(`duration is too long: ${text}`)
  return exactOfWhole(millis)
}

const SPOKEN_UNITS = Object.entries({
  week: 7 * SECONDS_PER_DAY,
  day: SECONDS_PER_DAY,
  hour: 3600,
  minute: 60,
  second: 1,
})

function speakSeconds(seconds: number): string {
  if (!Number.isFinite(seconds)) throw invalidArgument(`Invalid argument found: ${seconds}`)
  let rest = Math.min(Math.round(Math.abs(seconds)), 2 ** 63)
  let words = ''
  for (const [unit, length] of SPOKEN_UNITS) {
    const count = Math.floor(rest / length)
    rest %= length
    if (count > 0) words += `${words && ', '}${count} ${unit}${count > 1 ? 's' : ''}`
  }
  return words || '0 seconds'
}

export const DURATION_FUNCTIONS = [
  scalar('parse_duration', "The interval that a number and a unit stand for, such as '1.5h'.", {
    args: [VARCHAR],
    returns: INTERVAL_DAY_TO_SECOND,
    impl: parseDuration,
  }),
  scalar('to_milliseconds', 'The length of an interval in milliseconds.', {
    args: [INTERVAL_DAY_TO_SECOND],
    returns: BIGINT,
    emit: (_, [millis]) => ({ ...millis, type: BIGINT }),
  }),
  scalar('human_readable_seconds', 'A number of seconds in weeks, days, hours, minutes and seconds.', {
    args: [DOUBLE],
    returns: VARCHAR,
    impl: speakSeconds,
  }),
]
