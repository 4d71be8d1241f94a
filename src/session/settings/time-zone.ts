import { refusedValue, type Setting } from './setting.js'

const OFFSET = /^(utc|gmt)?([+-]?)(\d{1,2})(?::([0-5]\d))?$/i
const MAX_OFFSET_HOURS = 14

export function timeZoneSetting(name: string, isPostgres: boolean): Setting {
  const accept = (value: string) => {
    zoneId(value, isPostgres)
    return value
  }
  return { name, initial: 'UTC', description: 'The time zone of the session', accept }
}

/** An IANA name, or an offset east of Greenwich such as `+05:30`. */
export function zoneId(value: string, isPostgres: boolean): string {
  // The first use of Intl loads its data, which most sessions need not wait for.
  if (/^(etc\/)?(utc|gmt)$|^z$/i.test(value)) return 'UTC'
  const id = offsetId(value, isPostgres) ?? regionId(value)
  if (!id) throw refusedValue('The time zone', value, 'a name such as Europe/Paris, or an offset')
  return id
}

function offsetId(value: string, isPostgres: boolean): string | undefined {
  const [, prefix, sign, hours, minutes] = OFFSET.exec(value) ?? []
  if (!hours || Number(hours) > MAX_OFFSET_HOURS) return undefined
  // Postgres reads all but a bare number as POSIX does, where positive is west.
  const isPosix = isPostgres && Boolean(prefix || minutes)
  return `${(sign === '-') === isPosix ? '+' : '-'}${hours.padStart(2, '0')}:${minutes ?? '00'}`
}

function regionId(timeZone: string): string | undefined {
  try {
    const canonical = new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone
    // Intl mends the case, but it also swaps some names for older ones, such as Asia/Calcutta.
    return canonical.toLowerCase() === timeZone.toLowerCase() ? canonical : timeZone
  } catch {
    return undefined
  }
}
