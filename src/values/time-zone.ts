import { createRequire } from 'node:module'
import type moment from 'moment-timezone'
import { SqlError } from '../errors/index.js'
import { DAYS_PER_400_YEARS, MILLIS_PER_DAY, MILLIS_PER_MINUTE } from './calendar.js'

/**
 * Time zones, and the keys by which values name them: 0 for UTC, then each offset in whole minutes, then the regions in
 * the order of the database. So a key means the same on every thread, though not in every release: none is ever stored.
 */

const MAX_OFFSET_MINUTES = 14 * 60
const FIRST_REGION_KEY = 2 * MAX_OFFSET_MINUTES + 2

/** The database spells out each change until 2499. After that they repeat with the calendar, every 400 years. */
const CYCLE = DAYS_PER_400_YEARS * MILLIS_PER_DAY
const LAST_LISTED = Date.UTC(2499, 0)

/** A stretch of time in which a zone's clocks do not change. */
interface Period {
  /** The instant at which the next begins. */
  readonly end: number
  readonly offset: number
  readonly abbreviation: string
}

/** Instants, local times and offsets are all in milliseconds. An offset is positive east of Greenwich. */
export class TimeZone {
  readonly isFixed: boolean
  readonly #ends: Float64Array
  /** Neighbouring rows mostly lie in one period. */
  #recent = 0

  constructor(
    readonly key: number,
    readonly name: string,
    private readonly periods: readonly Period[],
  ) {
    this.isFixed = periods.length === 1
    this.#ends = Float64Array.from(periods, ({ end }) => end)
  }

  periodAt(instant: number): Period {
    if (instant > LAST_LISTED) instant -= CYCLE * Math.ceil((instant - LAST_LISTED) / CYCLE)
    const ends = this.#ends
    let low = this.#recent
    if (instant >= ends[low] || (low > 0 && instant < ends[low - 1])) {
      low = 0
      for (let high = ends.length - 1; low < high;) {
        const middle = (low + high) >> 1
        if (instant < ends[middle]) high = middle
        else low = middle + 1
      }
      this.#recent = low
    }
    return this.periods[low]
  }

  offsetAt(instant: number): number {
    return (this.isFixed ? this.periods[0] : this.periodAt(instant)).offset
  }

  toLocal(instant: number): number {
    return instant + this.offsetAt(instant)
  }

  /** Of a time that the clocks show twice, the first. One that they skip moves forward by the length of the gap. */
  toInstant(local: number): number {
    const before = this.offsetAt(local - MILLIS_PER_DAY)
    if (this.offsetAt(local - before) === before) return local - before
    const after = this.offsetAt(local + MILLIS_PER_DAY)
    return local - (this.offsetAt(local - after) === after ? after : before)
  }

  /** Of a time that the clocks show twice, the one with the same offset as another instant. */
  toInstantNear(local: number, other: number): number {
    const offset = this.offsetAt(other)
    return this.offsetAt(local - offset) === offset ? local - offset : this.toInstant(local)
  }
}

/** `+05:30`. Seconds, which only local mean times have, are left out. */
export function formatOffset(offset: number, separator = ':'): string {
  const minutes = Math.floor(Math.abs(offset) / MILLIS_PER_MINUTE)
  const pad = (part: number) => (part < 10 ? `0${part}` : String(part))
  return (offset < 0 ? '-' : '+') + pad(Math.floor(minutes / 60)) + separator + pad(minutes % 60)
}

const fixedZone = (key: number, name: string, offset: number) =>
  new TimeZone(key, name, [{ end: Infinity, offset, abbreviation: name }])

export const UTC = fixedZone(0, 'UTC', 0)

/** Presto refuses these, since they are easily taken for zones that have daylight saving time. */
const MISLEADING_NAMES = ['EST', 'HST', 'MST']

let regions: { database: typeof moment.tz; names: string[]; keys: Map<string, number> } | undefined

/** Sessions in UTC, or at an offset, never wait for the database. */
function loadRegions() {
  if (regions) return regions
  const database = (createRequire(import.meta.url)('moment-timezone') as typeof moment).tz
  const names = database.names().filter((name) => !MISLEADING_NAMES.includes(name))
  const keys = new Map(names.map((name, i) => [name.toLowerCase(), FIRST_REGION_KEY + i]))
  return (regions = { database, names, keys })
}

function makeZone(key: number): TimeZone {
  if (key < FIRST_REGION_KEY) {
    const offset = (key - 1 - MAX_OFFSET_MINUTES) * MILLIS_PER_MINUTE
    return fixedZone(key, formatOffset(offset), offset)
  }
  const { database, names } = loadRegions()
  const name = names[key - FIRST_REGION_KEY]
  const { untils, offsets, abbrs } = database.zone(name)!
  const periods = untils.map((end, i) => ({
    end,
    offset: 0 - 1000 * Math.round(60 * offsets[i]),
    abbreviation: abbrs[i],
  }))
  return new TimeZone(key, name, periods)
}

const zonesByKey = Array.from<TimeZone | undefined>({ length: 4096 }).with(0, UTC)

export const zoneOfKey = (key: number): TimeZone => (zonesByKey[key] ??= makeZone(key))

/** Undefined past 14 hours. */
export function zoneAtOffset(minutes: number): TimeZone | undefined {
  if (Math.abs(minutes) > MAX_OFFSET_MINUTES) return undefined
  return minutes === 0 ? UTC : zoneOfKey(minutes + MAX_OFFSET_MINUTES + 1)
}

/** The offset that a zone has at an instant, as a zone of its own. */
export function fixedZoneAt(zone: TimeZone, instant: number): TimeZone {
  return zoneAtOffset(Math.trunc(zone.offsetAt(instant) / MILLIS_PER_MINUTE)) ?? zone
}

const UTC_NAME = /^(?:etc\/)?(?:z|ut|utc|uct|gmt0?|greenwich|universal|zulu)$/
const OFFSET_NAME = /^(etc\/gmt|(?:etc\/)?(?:utc?|gmt))?([+-])(?:(\d\d?)|(\d\d):?([0-5]\d))$/

function lookUp(name: string): TimeZone | undefined {
  if (UTC_NAME.test(name)) return UTC
  const offset = OFFSET_NAME.exec(name)
  if (offset) {
    const [, prefix, sign, onlyHours, hours = onlyHours, minutes = 0] = offset
    // The database's Etc/GMT+5 lies west of Greenwich, as in POSIX.
    const isWest = (sign === '-') !== (prefix === 'etc/gmt')
    return zoneAtOffset((isWest ? -1 : 1) * (60 * Number(hours) + Number(minutes)))
  }
  const key = loadRegions().keys.get(name)
  return key === undefined ? undefined : zoneOfKey(key)
}

const MAX_REMEMBERED_NAMES = 4096
const zonesByName = new Map<string, TimeZone>()

/** By a region's name in any case, or by an offset such as `+05:30`. */
export function findZone(name: string): TimeZone | undefined {
  const known = zonesByName.get(name)
  if (known) return known
  const zone = lookUp(name.toLowerCase())
  if (zone && zonesByName.size < MAX_REMEMBERED_NAMES) zonesByName.set(name, zone)
  return zone
}

export function zoneNamed(name: string): TimeZone {
  const zone = findZone(name)
  if (!zone) throw new SqlError('NOT_SUPPORTED', `Time zone not supported: ${name}`)
  return zone
}

export const zoneKeyOf = (name: string): number => zoneNamed(name).key
