import { encodeText } from '../../../values/index.js'

/** What each language of patterns compiles to, and so all that printing and parsing need to know. */

/** The fields that a layout can hold, with the least and the greatest value of each. */
export const RANGES = {
  era: [0, 1],
  century: [0, 2_922_789],
  year: [-292_275_054, 292_278_993],
  yearOfEra: [1, 292_278_993],
  weekYear: [-292_275_054, 292_278_993],
  monthOfYear: [1, 12],
  week: [1, 53],
  dayOfYear: [1, 366],
  dayOfMonth: [1, 31],
  dayOfWeek: [1, 7],
  halfDay: [0, 1],
  hourOfDay: [0, 23],
  clockHourOfDay: [1, 24],
  hourOfHalfDay: [0, 11],
  clockHourOfHalfDay: [1, 12],
  minuteOfHour: [0, 59],
  secondOfMinute: [0, 59],
} as const

export type Field = keyof typeof RANGES

export type Part =
  | { readonly kind: 'literal'; readonly bytes: Uint8Array }
  /** Printed with at least `width` digits, and parsed from `fewest` to `most`. */
  | {
      readonly kind: 'number'
      readonly field: Field
      readonly width: number
      readonly fewest: number
      readonly most: number
    }
  /** One of the hundred years from `first`. If it is lenient, any other number of digits is a whole year. */
  | { readonly kind: 'shortYear'; readonly field: Field; readonly first: number; readonly isLenient: boolean }
  /** A name for each value from the field's least. Either length is parsed. */
  | { readonly kind: 'name'; readonly field: Field; readonly names: readonly Uint8Array[]; readonly isShort: boolean }
  /** The digits after the point of a unit of so many milliseconds. Only that of a second is ever printed. */
  | { readonly kind: 'fraction'; readonly width: number; readonly most: number; readonly unit: number }
  | { readonly kind: 'offset'; readonly separator: string; readonly printsZ: boolean }
  | { readonly kind: 'zoneId' }
  | { readonly kind: 'zoneName'; readonly isShort: boolean }
  /** Only parsed: the first of these that fits, if any does. Each must fail before it has read a field, or not at all. */
  | { readonly kind: 'optional'; readonly choices: readonly Layout[] }

export type Layout = readonly Part[]

export const SHORT_NAME_LENGTH = 3

export const NAMES = {
  era: 'BC AD',
  halfDay: 'AM PM',
  monthOfYear: 'January February March April May June July August September October November December',
  dayOfWeek: 'Monday Tuesday Wednesday Thursday Friday Saturday Sunday',
}

export const literal = (text: string): Part => ({ kind: 'literal', bytes: encodeText(text) })

export const number = (field: Field, width: number, most = Math.max(2, width), fewest = 1): Part => ({
  kind: 'number',
  field,
  width,
  fewest,
  most,
})

export const name = (field: keyof typeof NAMES, isShort = false): Part => ({
  kind: 'name',
  field,
  names: NAMES[field].split(' ').map(encodeText),
  isShort,
})

export const fraction = (width: number, most = width, unit = 1000): Part => ({ kind: 'fraction', width, most, unit })

export const optional = (...choices: Layout[]): Part => ({ kind: 'optional', choices })

const MAX_YEAR_DIGITS = 9

export const year = (field: Field, width: number): Part => number(field, width, Math.max(width, MAX_YEAR_DIGITS))

const isDigits = (part?: Part) => part?.kind === 'number' || part?.kind === 'shortYear' || part?.kind === 'fraction'

/** A year may have any number of digits, except where others follow it at once, as in `yyyyMMdd`. */
export function withYearsBounded(layout: Layout): Layout {
  return layout.map((part, i) => {
    if (!isDigits(layout[i + 1])) return part
    if (part.kind === 'shortYear') return { ...part, isLenient: false }
    return part.kind === 'number' && part.most === MAX_YEAR_DIGITS ? { ...part, most: part.width } : part
  })
}

export const showsZone = (layout: Layout): boolean =>
  layout.some(({ kind }) => kind === 'offset' || kind === 'zoneId' || kind === 'zoneName')
