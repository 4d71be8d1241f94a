import { createHash } from 'node:crypto'
import { SqlError } from '../../src/errors/index.js'
import type { ColumnInfo } from '../../src/spi/index.js'
import { formatValue, type SqlValue } from '../../src/values/index.js'

export const DEFAULT_PARTITION = '__HIVE_DEFAULT_PARTITION__'

const MAX_NAME_LENGTH = 200

/** The folder for a schema or a table: one path segment, safe on every store, that no other name shares. */
export function folderName(name: string): string {
  const escaped = name.replace(/[^a-z0-9_-]+/g, percentEncoded)
  if (escaped.length <= MAX_NAME_LENGTH) return escaped
  return `${escaped.slice(0, MAX_NAME_LENGTH)}~${createHash('sha256').update(name).digest('hex').slice(0, 32)}`
}

/** Hadoop marks a folder on S3 with an object named after it, which is not always empty. */
export const isHidden = (name: string): boolean =>
  name.startsWith('.') || name.startsWith('_') || name.endsWith('_$folder$')

const percentEncoded = (text: string) => Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&')

/** `key=value` as Hive writes it, which leaves no way to tell an empty string from NULL. */
export function partitionFolder({ name, type }: ColumnInfo, value: SqlValue): string {
  const text = value === null ? '' : formatValue(type, value)
  if (/[^ -~]/.test(text)) {
    const message = `Hive partition keys can only contain printable ASCII characters (0x20 - 0x7E). Invalid value: ${text}`
    throw new SqlError('HIVE_INVALID_PARTITION_VALUE', message)
  }
  return `${escapePath(name)}=${escapePath(text) || DEFAULT_PARTITION}`
}

const escapePath = (text: string) => text.replace(/[^ -~]+|["#%'*/:=?\\{[\]^]/g, percentEncoded)

/** The value in a folder name of the form `key=value`. Undefined if the name is not one for this key. */
export function partitionValueIn(folder: string, key: string): string | undefined {
  const equals = folder.indexOf('=')
  if (equals < 0 || unescapePath(folder.slice(0, equals)).toLowerCase() !== key) return undefined
  return unescapePath(folder.slice(equals + 1))
}

/** Hive escapes only ASCII, but pyarrow and DuckDB escape UTF-8 too. Unlike in a URL, `+` and a stray `%` stay. */
export function unescapePath(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString())
}
