import { didYouMean, notSupported, SqlError } from '../../src/errors/index.js'
import type { ColumnInfo, Properties, TableDefinition } from '../../src/spi/index.js'
import {
  arrayOf,
  childTypes,
  mapOf,
  physicalOf,
  rowOf,
  timestamp,
  typeName,
  varchar,
  type Type,
} from '../../src/types/index.js'
import type { SqlValue } from '../../src/values/index.js'
import type { HiveColumn, TableRecord } from '../metastore/metastore.js'
import type { HiveConfig } from './config.js'
import { STORAGE_FORMATS } from './formats.js'
import { formatHiveType, MAX_TIMESTAMP_PRECISION } from './hive-types.js'

const TABLE_PROPERTIES = ['format', 'external_location', 'partitioned_by']

/** Real ones of Presto's, Trino's or Athena's, which should not be taken for slips of the finger. */
const UNSUPPORTED_PROPERTIES =
  /^(bucketed_by|bucket_count|sorted_by|transactional|table_type|partitioning|(avro|csv|orc|skip|textfile|partition_projection)_\w+)$/

const invalid = (message: string) => new SqlError('INVALID_TABLE_PROPERTY', message)

/** The `location` in the properties of a `CREATE SCHEMA`. */
export function schemaLocation(properties: Properties): string | undefined {
  const problem = (message: string) => new SqlError('INVALID_SCHEMA_PROPERTY', message)
  const other = [...properties.keys()].find((name) => name !== 'location')
  if (other !== undefined) throw problem(`Schema property '${other}' does not exist${didYouMean(other, ['location'])}`)
  const location = properties.get('location') ?? undefined
  if (location === undefined || typeof location === 'string') return location
  throw problem("Schema property 'location' must be a string")
}

/** Checks a `CREATE TABLE` as Presto does. The record of a managed table still lacks its location. */
export function tableRecord(database: string, name: string, table: TableDefinition, config: HiveConfig): TableRecord {
  const { columns, comment, properties } = table
  for (const property of properties.keys()) {
    if (TABLE_PROPERTIES.includes(property)) continue
    if (UNSUPPORTED_PROPERTIES.test(property)) throw notSupported(`The table property '${property}'`)
    throw invalid(`Table property '${property}' does not exist${didYouMean(property, TABLE_PROPERTIES)}`)
  }
  const classes = formatClasses(textProperty(properties, 'format') ?? config.defaultFormat)
  const location = textProperty(properties, 'external_location')
  checkColumnNames(columns)
  const firstKey = columns.length - partitionKeyCount(columns, properties)
  const hiveColumns = columns.map((column) => hiveColumn(column, config))
  const isExternal = location !== undefined
  return {
    database,
    name,
    tableType: isExternal ? 'EXTERNAL_TABLE' : 'MANAGED_TABLE',
    storage: { ...classes, location, columns: hiveColumns.slice(0, firstKey), serdeParameters: {} },
    partitionKeys: hiveColumns.slice(firstKey),
    parameters: { ...(isExternal && { EXTERNAL: 'TRUE' }), ...(comment !== undefined && { comment }) },
  }
}

function hiveColumn(
  { name, type, comment }: ColumnInfo,
  { timestampPrecision, keepsPrecision }: HiveConfig,
): HiveColumn {
  const column = { name, type: formatHiveType(type), comment }
  const others = precisionsIn(type).filter((precision) => precision !== timestampPrecision)
  if (others.length === 0) return column
  const unfit = others.find((precision) => !keepsPrecision || precision > MAX_TIMESTAMP_PRECISION)
  if (unfit === undefined) return { ...column, preciseType: formatHiveType(type, { withPrecision: true }) }
  const advice = keepsPrecision
    ? `The finest that can be stored is timestamp(${MAX_TIMESTAMP_PRECISION})`
    : `Glue records no precision, so write timestamp(${timestampPrecision}), as hive.timestamp-precision has it`
  throw new SqlError(
    'NOT_SUPPORTED',
    `Incorrect timestamp precision for timestamp(${unfit}); column name: ${name}. ${advice}`,
  )
}

const precisionsIn = (type: Type): number[] =>
  type.kind === 'timestamp' ? [type.precision] : childTypes(type).flatMap(precisionsIn)

/** The properties with which `tableRecord` would make the table again. */
export function tableProperties({ tableType, storage, partitionKeys }: TableRecord): Properties {
  const entries: [string, SqlValue | undefined][] = [
    ['external_location', tableType === 'MANAGED_TABLE' ? undefined : storage.location],
    ['format', STORAGE_FORMATS.find(({ serdes }) => serdes.test(storage.serde ?? ''))?.name],
    ['partitioned_by', partitionKeys.length > 0 ? partitionKeys.map(({ name }) => name) : undefined],
  ]
  return new Map(entries.filter((entry): entry is [string, SqlValue] => entry[1] !== undefined))
}

/** The column that keeps all of a query's. Hive has no `varchar(0)`, which is the type of `''`. */
export function storableColumn(column: ColumnInfo, { timestampPrecision }: HiveConfig): ColumnInfo {
  const storable = (type: Type): Type => {
    // A literal has only the digits that it was written with, which should not limit later rows.
    if (type.kind === 'timestamp') return timestamp(Math.max(type.precision, timestampPrecision))
    if (type.kind === 'array') return arrayOf(storable(type.element))
    if (type.kind === 'map') return mapOf(storable(type.key), storable(type.value))
    if (type.kind === 'row') return rowOf(type.fields.map((field) => ({ ...field, type: storable(field.type) })))
    return type.kind === 'varchar' && type.length === 0 ? varchar(1) : type
  }
  return { ...column, type: storable(column.type) }
}

function textProperty(properties: Properties, name: string): string | undefined {
  const value = properties.get(name) ?? undefined
  if (value === undefined || typeof value === 'string') return value
  throw invalid(`Table property '${name}' must be a string`)
}

function formatClasses(name: string) {
  const format = STORAGE_FORMATS.find((format) => format.name === name.toUpperCase())
  if (format?.support) return format.support.classes
  if (format) throw notSupported(`The format ${format.name}`)
  const supported = STORAGE_FORMATS.filter(({ support }) => support).map(({ name }) => name)
  throw invalid(`Invalid value [${name}] for table property 'format'. Valid values: [${supported.join(', ')}]`)
}

function checkColumnNames(columns: readonly ColumnInfo[]): void {
  for (const { name } of columns) {
    if (/,|^\s|\s$/.test(name)) {
      const message = `Hive column names must not contain commas, or start or end with a space: '${name}'`
      throw new SqlError('NOT_SUPPORTED', message)
    }
  }
}

function partitionKeyCount(columns: readonly ColumnInfo[], properties: Properties): number {
  const given = properties.get('partitioned_by') ?? []
  if (!Array.isArray(given) || !given.every((name) => typeof name === 'string')) {
    throw invalid("Table property 'partitioned_by' must be an array of strings")
  }
  const names = given.map((name) => name.toLowerCase())
  const missing = names.filter((name) => !columns.some((column) => column.name === name))
  if (missing.length > 0) throw invalid(`Partition columns [${missing.join(', ')}] not present in schema`)
  if (new Set(names).size === columns.length) throw invalid('Table contains only partition columns')
  const keys = columns.slice(columns.length - names.length)
  if (!names.every((name, i) => keys[i]?.name === name)) {
    throw new SqlError(
      'HIVE_COLUMN_ORDER_MISMATCH',
      'Partition keys must be the last columns in the table and in the same order as the table properties: ' +
        `[${names.join(', ')}]`,
    )
  }
  const unfit = keys.find(({ type }) => physicalOf(type) === 'nested' || type.kind === 'varbinary')
  if (unfit) {
    throw new SqlError('NOT_SUPPORTED', `Unsupported type [${typeName(unfit.type)}] for partition: ${unfit.name}`)
  }
  return keys.length
}
