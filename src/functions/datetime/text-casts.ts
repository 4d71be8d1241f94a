import { asBytes, box, buildBytes, choose, js, unbox, type Code } from '../../codegen/index.js'
import { isZoned, type Type } from '../../types/index.js'
import {
  daysFromCivil,
  daysInMonth,
  formatPrestoZonedTime,
  localTicks,
  MILLIS_PER_DAY,
  parseValue,
  parseZonedTimestamp,
  unparsable,
  zoneNamed,
  type Exact,
  type SqlValue,
} from '../../values/index.js'
import type { Cast, CastFinder } from '../casts/index.js'
import { castToText } from '../casts/text.js'
import { castLayout } from './layouts/languages.js'
import { Printer } from './layouts/printer.js'
import { emitLocal, isTemporal, isTimeOfDay, join, precisionOf, split } from './moment.js'
import { emitPrint } from './text.js'

/** Casts between text and dates or times. The usual forms go straight from and to bytes, with no string between. */

/** A zero stands for any digit. */
const USUAL_FORM = Buffer.from('0000-00-00 00:00:00.000')
const [DATE_LENGTH, SECONDS_LENGTH] = [10, 19]
const ZERO = 0x30

const pairAt = (bytes: Uint8Array, at: number) => 10 * bytes[at] + bytes[at + 1] - 11 * ZERO

/** The milliseconds of a valid text in the usual form, whole or up to its date or its seconds. Otherwise NaN. */
function usualMillis(bytes: Uint8Array, start: number, end: number, longest: number): number {
  const length = end - start
  if (length > longest || (length !== DATE_LENGTH && length !== SECONDS_LENGTH && length !== USUAL_FORM.length))
    return NaN
  for (let i = 0; i < length; i++) {
    const byte = bytes[start + i]
    if (USUAL_FORM[i] === ZERO ? byte < ZERO || byte > ZERO + 9 : byte !== USUAL_FORM[i]) return NaN
  }
  const year = 100 * pairAt(bytes, start) + pairAt(bytes, start + 2)
  const month = pairAt(bytes, start + 5)
  const day = pairAt(bytes, start + 8)
  if (month < 1 || month > 12 || day < 1 || day > daysInMonth(year, month)) return NaN
  const midnight = daysFromCivil(year, month, day) * MILLIS_PER_DAY
  if (length === DATE_LENGTH) return midnight
  const hour = pairAt(bytes, start + 11)
  const minute = pairAt(bytes, start + 14)
  const second = pairAt(bytes, start + 17)
  if (hour > 23 || minute > 59 || second > 59) return NaN
  const millis = length === SECONDS_LENGTH ? 0 : 10 * pairAt(bytes, start + 20) + bytes[start + 22] - ZERO
  return midnight + 1000 * (60 * (60 * hour + minute) + second) + millis
}

function fromText(parse: (type: Type, text: string, timeZone: string) => SqlValue): Cast {
  return (g, value, _, to) => {
    const parsed = () => unbox(g, to, g.call(parse, g.bind(to), box(g, value) as Code<string>, g.bind(g.timeZone)))
    if (to.kind !== 'date' && to.kind !== 'timestamp') return parsed()
    const { bytes, start, end } = asBytes(value)
    const longest = to.kind === 'date' ? DATE_LENGTH : USUAL_FORM.length
    const millis = g.constant(g.call(usualMillis, bytes, start, end, js`${longest}`))
    return choose(g, to, (give) =>
      g.when(
        js`Number.isNaN(${millis})`,
        () => give(parsed()),
        () => give(join(g, to, { millis })),
      ),
    )
  }
}

const YEAR_10000 = daysFromCivil(10_000, 1, 1) * MILLIS_PER_DAY

const toText =
  (signsLongYears: boolean): Cast =>
  (g, value, from, to) => {
    const moment = split(g, value, from)
    const printer = g.bind(new Printer(castLayout(from)))
    return buildBytes(g, to, (out) => {
      if (signsLongYears) g.when(js`${emitLocal(g, moment)} >= ${YEAR_10000}`, () => g.run(js`${out}.appendText('+')`))
      g.run(emitPrint(g, printer, out, moment))
    })
  }

/** Times, and texts that may be too short, are left to the cast that takes any type. */
const printsDirectly = (from: Type, to: Type) =>
  isTemporal(from) && !isTimeOfDay(from) && to.kind === 'varchar' && to.length === undefined

export const textCasts: CastFinder = (from, to) => {
  if (from.kind === 'varchar' && isTemporal(to)) return fromText(parseValue)
  return printsDirectly(from, to) ? toText(from.kind !== 'date') : undefined
}

/** Text that names a zone is an instant, even where the type has none. */
function legacyTimestamp(type: Type, text: string, timeZone: string): Exact {
  const [precision, zone] = [precisionOf(type), zoneNamed(timeZone)]
  const value = parseZonedTimestamp(text, precision, zone, 'drop')
  if (value === undefined) throw unparsable(type, text)
  return isZoned(type) ? value : localTicks(value, precision, zone)
}

const zonedTimeText = (type: Type, value: SqlValue) => formatPrestoZonedTime(value as Exact, precisionOf(type))

export const legacyTextCasts: CastFinder = (from, to) => {
  if (from.kind === 'varchar' && to.kind.startsWith('timestamp')) return fromText(legacyTimestamp)
  if (from.kind === 'time with time zone' && to.kind === 'varchar') return castToText(zonedTimeText)
  return printsDirectly(from, to) ? toText(false) : undefined
}
