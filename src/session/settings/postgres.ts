import { firstSchemaOf } from './search-path.js'
import {
  anyText,
  DIALECT,
  flag,
  MAX_RECURSION_DEPTH,
  oneOf,
  refusedValue,
  settingsByName,
  type Setting,
} from './setting.js'
import { TIME_LIMITS } from './time-limits.js'
import { timeZoneSetting } from './time-zone.js'

/** Clients choose their queries by the version, so it is the same wherever it shows. */
const MAJOR_VERSION = 19
export const POSTGRES_VERSION = `${MAJOR_VERSION}.0`

/** Postgres too runs `read uncommitted` as `read committed`. */
export const ISOLATION_LEVELS: readonly string[] = ['read committed', 'read uncommitted']

const MESSAGE_LEVELS = ['debug5', 'debug4', 'debug3', 'debug2', 'debug1', 'log', 'notice', 'warning', 'error']

const setting = (name: string, initial: string | undefined, description: string, accept?: Setting['accept']) => ({
  name,
  initial,
  description,
  accept,
})

/** What Postgres clients set and read. Each takes only the values that the server honours. */
export const POSTGRES_SETTINGS = settingsByName([
  setting('application_name', '', 'The name of the client program', anyText),
  setting('bytea_output', 'hex', 'How binary strings are written', oneOf('hex')),
  setting('client_encoding', 'UTF8', 'The character set of the client', clientEncoding),
  setting('client_min_messages', 'notice', 'The least severe message to send', oneOf(...MESSAGE_LEVELS)),
  setting('DateStyle', 'ISO, MDY', 'How dates and times are written', dateStyle),
  setting(
    'default_transaction_isolation',
    'read committed',
    'Isolation of a new transaction',
    oneOf(...ISOLATION_LEVELS),
  ),
  setting('default_transaction_read_only', 'off', 'Whether a new transaction only reads', flag('on', 'off')),
  DIALECT,
  setting('extra_float_digits', '1', 'Above 0, floats are written in their shortest exact form', oneOf('1', '2', '3')),
  setting('idle_in_transaction_session_timeout', '0', 'The longest that a transaction may idle', oneOf('0')),
  setting('in_hot_standby', 'off', 'Whether the server is a standby'),
  setting('integer_datetimes', 'on', 'Whether binary dates and times are integers'),
  setting('IntervalStyle', 'postgres', 'How intervals are written', oneOf('postgres')),
  setting('is_superuser', 'off', 'Whether the user is a superuser'),
  setting('jit', 'on', 'Has no effect: every query is compiled', flag('on', 'off')),
  setting('lock_timeout', '0', 'Has no effect: no statement waits for a lock', anyText),
  setting('max_identifier_length', '63', 'The longest name that clients should make'),
  MAX_RECURSION_DEPTH,
  ...TIME_LIMITS,
  setting('search_path', '"default"', 'Its first schema is that of unqualified names', searchPath),
  setting('server_encoding', 'UTF8', 'The character set of the server'),
  setting('server_version', POSTGRES_VERSION, 'The version of PostgreSQL whose protocol is spoken'),
  setting('server_version_num', String(MAJOR_VERSION * 10_000), 'The same version, as a number'),
  setting('session_authorization', undefined, 'The name of the user'),
  setting('standard_conforming_strings', 'on', 'Whether a backslash in a string is plain', flag('on')),
  setting('statement_timeout', '0', 'The longest that a statement may run', oneOf('0')),
  timeZoneSetting('TimeZone', true),
  setting('transaction_isolation', undefined, 'Isolation of this transaction', oneOf(...ISOLATION_LEVELS)),
  setting('transaction_read_only', undefined, 'Whether this transaction only reads', flag('on', 'off')),
])

/** `SQL_ASCII`, which psql asks for in the C locale, means no conversion: the client gets UTF-8. */
function clientEncoding(value: string, name: string): string {
  const letters = value.toLowerCase().replace(/[^a-z\d]/g, '')
  if (letters === 'utf8' || letters === 'unicode') return 'UTF8'
  if (letters === 'sqlascii') return 'SQL_ASCII'
  throw refusedValue(name, value, 'UTF8')
}

/** The order of fields only settles dates such as 1/2/2000, which are not read at all. */
function dateStyle(value: string, name: string): string {
  const words = value.toUpperCase().split(/\s*,\s*/)
  const order = words.find((word) => ['MDY', 'DMY', 'YMD'].includes(word))
  if (words.some((word) => word !== 'ISO' && word !== order)) throw refusedValue(name, value, 'ISO')
  return `ISO, ${order ?? 'MDY'}`
}

function searchPath(value: string): string {
  firstSchemaOf(value)
  return value
}
