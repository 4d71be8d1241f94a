import { isZoned, type Type } from '../../../types/index.js'
import { MILLIS_PER_DAY, MILLIS_PER_HOUR, MILLIS_PER_MINUTE, yearOf } from '../../../values/index.js'
import { invalidArgument } from '../../numeric.js'
import {
  fraction,
  literal,
  name,
  number,
  optional,
  withYearsBounded,
  year,
  type Field,
  type Layout,
  type Part,
} from './layout.js'

/** The patterns of MySQL, Joda-Time and Teradata as Presto reads them, and the layouts of ISO 8601. */

const shortYear = (field: Field, first: number, isLenient = false): Part => ({
  kind: 'shortYear',
  field,
  first,
  isLenient,
})

const [YEAR, MONTH, DAY] = [year('year', 4), number('monthOfYear', 2), number('dayOfMonth', 2)]
const [HOUR, MINUTE, SECOND] = [number('hourOfDay', 2), number('minuteOfHour', 2), number('secondOfMinute', 2)]
const CLOCK_HOUR = number('clockHourOfHalfDay', 2)
const [DASH, COLON] = [literal('-'), literal(':')]

const MYSQL_SPECIFIERS: Readonly<Partial<Record<string, Part | Layout>>> = {
  a: name('dayOfWeek', true),
  b: name('monthOfYear', true),
  c: number('monthOfYear', 1),
  d: DAY,
  e: number('dayOfMonth', 1),
  f: fraction(6, 9),
  H: HOUR,
  h: CLOCK_HOUR,
  I: CLOCK_HOUR,
  i: MINUTE,
  j: number('dayOfYear', 3),
  k: number('hourOfDay', 1),
  l: number('clockHourOfHalfDay', 1),
  M: name('monthOfYear'),
  m: MONTH,
  p: name('halfDay'),
  r: [CLOCK_HOUR, COLON, MINUTE, COLON, SECOND, literal(' '), name('halfDay')],
  S: SECOND,
  s: SECOND,
  T: [HOUR, COLON, MINUTE, COLON, SECOND],
  v: number('week', 2),
  W: name('dayOfWeek'),
  x: year('weekYear', 4),
  Y: YEAR,
  y: shortYear('year', 1970),
}

export function mysqlLayout(pattern: string): Layout {
  const layout = [...pattern.matchAll(/%(.)|[^%]+/gsu)].flatMap(([text, letter]) => {
    if (letter === undefined) return literal(text)
    if ('DUuVwX'.includes(letter)) throw invalidArgument(`%${letter} not supported in date format string`)
    return MYSQL_SPECIFIERS[letter] ?? literal(letter)
  })
  if (layout.length === 0) throw invalidArgument('The date format string is empty')
  return withYearsBounded(layout)
}

const JODA_YEARS: Readonly<Partial<Record<string, Field>>> = { y: 'year', Y: 'yearOfEra', x: 'weekYear' }

const JODA_NUMBERS: Readonly<Partial<Record<string, Field>>> = {
  d: 'dayOfMonth',
  H: 'hourOfDay',
  h: 'clockHourOfHalfDay',
  K: 'hourOfHalfDay',
  k: 'clockHourOfDay',
  M: 'monthOfYear',
  m: 'minuteOfHour',
  s: 'secondOfMinute',
  w: 'week',
}

/** Joda-Time takes two digits for a year up to 80 before this one. */
const firstShortYear = () => yearOf(Math.floor(Date.now() / MILLIS_PER_DAY)) - 80

function jodaField(letter: string, count: number): Part {
  const [yearField, numberField] = [JODA_YEARS[letter], JODA_NUMBERS[letter]]
  if (yearField)
    return count === 2
      ? shortYear(letter === 'x' ? 'weekYear' : 'year', firstShortYear(), true)
      : year(yearField, count)
  if (letter === 'M' && count >= 3) return name('monthOfYear', count === 3)
  if (numberField) return number(numberField, count)
  switch (letter) {
    case 'a':
      return name('halfDay')
    case 'C':
      return number('century', count, count)
    case 'D':
      return number('dayOfYear', count, Math.max(3, count))
    case 'E':
      return name('dayOfWeek', count < 4)
    case 'e':
      return number('dayOfWeek', count, count)
    case 'G':
      return name('era')
    case 'S':
      return fraction(Math.min(count, 18))
    case 'Z':
      return count > 2 ? { kind: 'zoneId' } : { kind: 'offset', separator: count === 2 ? ':' : '', printsZ: false }
    case 'z':
      return { kind: 'zoneName', isShort: count < 4 }
    default:
      throw invalidArgument(`Illegal pattern component: ${letter.repeat(count)}`)
  }
}

export function jodaLayout(pattern: string): Layout {
  if (pattern === '') throw invalidArgument('Invalid pattern specification')
  const tokens = pattern.matchAll(/([a-zA-Z])\1*|''|'((?:[^']|'')*)'?|[^a-zA-Z']+/g)
  return withYearsBounded(
    Array.from(tokens, ([text, letter, quoted = text]) =>
      letter ? jodaField(letter, text.length) : literal(quoted.replaceAll("''", "'")),
    ),
  )
}

const TERADATA_FIELDS = new Map([
  ['yyyy', YEAR],
  ['yy', shortYear('year', 2000)],
  ['mm', MONTH],
  ['dd', DAY],
  ['hh24', HOUR],
  ['hh', number('hourOfHalfDay', 2)],
  ['mi', MINUTE],
  ['ss', SECOND],
])

export function teradataLayout(pattern: string): Layout {
  const layout = Array.from(pattern.matchAll(/yyyy|yy|mm|dd|hh24|hh|mi|ss|[-/,.;:\s]+|(.)/gsu), (match) => {
    if (match[1]) throw invalidArgument(`Failed to tokenize string [${match[1]}] at offset [${match.index}]`)
    return TERADATA_FIELDS.get(match[0]) ?? literal(match[0])
  })
  return withYearsBounded(layout)
}

export const ISO_OFFSET: Part = { kind: 'offset', separator: ':', printsZ: true }

export const ISO_DATE: Layout = [YEAR, DASH, MONTH, DASH, DAY]

export const isoTimestamp = (precision: number, separator = 'T'): Layout => [
  ...[...ISO_DATE, literal(separator), HOUR, COLON, MINUTE, COLON, SECOND],
  ...(precision > 0 ? [literal('.'), fraction(precision)] : []),
]

/** What a cast to varchar makes of a date or a timestamp. */
export function castLayout(type: Type): Layout {
  if (!('precision' in type)) return ISO_DATE
  const local = isoTimestamp(type.precision, ' ')
  return isZoned(type) ? [...local, literal(' '), { kind: 'zoneId' }] : local
}

/** A year, and as much as there is of a week and its day, a day of the year, or a month and its day. */
export const ANY_ISO_DATE: Layout = [
  YEAR,
  optional(
    [literal('-W'), number('week', 2), optional([DASH, number('dayOfWeek', 1, 1)])],
    [DASH, number('dayOfYear', 3, 3, 3)],
    [DASH, MONTH, optional([DASH, DAY])],
  ),
]

const fractions = (unit: number) => ['.', ','].map((point) => [literal(point), fraction(1, 9, unit)])
const SECONDS = [COLON, SECOND, optional(...fractions(1000))]
const MINUTES = [COLON, MINUTE, optional(SECONDS, ...fractions(MILLIS_PER_MINUTE))]
const TIME = [literal('T'), optional([HOUR, optional(MINUTES, ...fractions(MILLIS_PER_HOUR))]), optional([ISO_OFFSET])]

export const ANY_ISO_TIMESTAMP: Layout = [optional([...ANY_ISO_DATE, optional(TIME)], TIME)]
