import { SqlError } from '../../errors/index.js'
import { findZone, formatOffset, zoneAtOffset, zoneNamed, type TimeZone } from '../../values/index.js'
import { refusedValue, type Setting } from './setting.js'

const OFFSET = /^(utc|gmt)?([+-]?)(\d{1,2})(?::([0-5]\d))?$/i

export function timeZoneSetting(name: string, isPostgres: boolean): Setting {
  const accept = (value: string) => {
    zoneId(value, isPostgres)
    return value
  }
  return { name, initial: 'UTC', description: 'The time zone of the session', accept }
}

/** An IANA name, or an offset east of Greenwich such as `+05:30`. */
export function zoneId(value: string, isPostgres: boolean): string {
  if (!isPostgres) return zoneNamed(value).name
  const zone = postgresOffset(value) ?? findZone(value)
  if (!zone) throw refusedValue('The time zone', value, 'a name such as Europe/Paris, or an offset')
  return zone.name
}

/** Postgres reads all but a bare number as POSIX does, where positive is west. */
function postgresOffset(value: string): TimeZone | undefined {
  const [, prefix, sign, hours, minutes] = OFFSET.exec(value) ?? []
  if (!hours) return undefined
  const isEast = (sign === '-') === Boolean(prefix || minutes)
  return zoneAtOffset((isEast ? 1 : -1) * (60 * Number(hours) + Number(minutes ?? 0)))
}

/** The setting for a zone that lies so far east of Greenwich. */
export function zoneOfInterval(milliseconds: number, isPostgres: boolean): string {
  const minutes = milliseconds / 60_000
  if (!Number.isInteger(minutes)) {
    throw new SqlError('INVALID_LITERAL', 'Invalid TIME ZONE offset interval: interval contains seconds')
  }
  if (!zoneAtOffset(minutes)) throw new SqlError('INVALID_FUNCTION_ARGUMENT', `Invalid offset minutes ${minutes}`)
  return isPostgres ? `GMT${formatOffset(-milliseconds)}` : formatOffset(milliseconds)
}
