import { didYouMean, notSupported, SqlError } from '../../errors/index.js'
import type * as ast from '../../sql/index.js'
import * as types from '../../types/index.js'
import type { Type } from '../../types/index.js'

/** Makes a type of the numbers after its name; undefined if it takes no such numbers. */
type Maker = (sizes: readonly number[]) => Type | undefined

/** Null marks a type that exists in the dialect, and that we lack. */
export type TypeNames = Readonly<Record<string, Maker | null>>

const MAX_VARCHAR_LENGTH = 2 ** 31 - 2
const MAX_TIME_PRECISION = 12

export const plain = (type: Type): Maker => upTo(0, () => type)

export const lacking = (...names: string[]): TypeNames => Object.fromEntries(names.map((name) => [name, null]))

export type ClockKind = (types.TimeType | types.TimestampType)['kind']

export function clockType(kind: ClockKind, precision: number): Type {
  if (precision <= MAX_TIME_PRECISION) return { kind, precision }
  const message = `${kind.toUpperCase()} precision must be in range [0, ${MAX_TIME_PRECISION}]: ${precision}`
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', message)
}

const clockOf = (kind: ClockKind, defaultPrecision: number): Maker =>
  upTo(1, ([precision = defaultPrecision]) => (precision <= MAX_TIME_PRECISION ? { kind, precision } : undefined))

export const decimalOf = upTo(2, ([precision = types.MAX_DECIMAL_PRECISION, scale = 0]) =>
  types.decimal(
    inRange('DECIMAL precision', precision, 1, types.MAX_DECIMAL_PRECISION),
    inRange('DECIMAL scale', scale, 0, precision),
  ),
)

export const charOf = upTo(1, ([length = 1]) => types.char(inRange('CHAR length', length, 0, types.MAX_CHAR_LENGTH)))

const varcharOf = upTo(1, (sizes) =>
  types.varchar(sizes.length === 0 ? undefined : inRange('VARCHAR length', sizes[0], 0, MAX_VARCHAR_LENGTH)),
)

/** Presto's names, which work in every dialect. */
export const commonTypeNames = (timePrecision: number): TypeNames => ({
  unknown: plain(types.UNKNOWN),
  boolean: plain(types.BOOLEAN),
  tinyint: plain(types.TINYINT),
  smallint: plain(types.SMALLINT),
  integer: plain(types.INTEGER),
  int: plain(types.INTEGER),
  bigint: plain(types.BIGINT),
  real: plain(types.REAL),
  double: plain(types.DOUBLE),
  'double precision': plain(types.DOUBLE),
  decimal: decimalOf,
  varchar: varcharOf,
  'character varying': varcharOf,
  'char varying': varcharOf,
  char: charOf,
  character: charOf,
  varbinary: plain(types.VARBINARY),
  date: plain(types.DATE),
  time: clockOf('time', timePrecision),
  'time without time zone': clockOf('time', timePrecision),
  'time with time zone': clockOf('time with time zone', timePrecision),
  timestamp: clockOf('timestamp', timePrecision),
  'timestamp without time zone': clockOf('timestamp', timePrecision),
  'timestamp with time zone': clockOf('timestamp with time zone', timePrecision),
  'interval year to month': plain(types.INTERVAL_YEAR_TO_MONTH),
  'interval day to second': plain(types.INTERVAL_DAY_TO_SECOND),
  json: plain(types.JSON_TYPE),
  uuid: plain(types.UUID),
  ipaddress: plain(types.IPADDRESS),
  ipprefix: plain(types.IPPREFIX),
  hyperloglog: plain(types.HYPER_LOG_LOG),
  khyperloglog: plain(types.K_HYPER_LOG_LOG),
  setdigest: plain(types.SET_DIGEST),
  tdigest: plain(types.TRINO_T_DIGEST),
  geometry: plain(types.GEOMETRY),
  ...lacking('p4hyperloglog', 'sphericalgeography', 'bingtile'),
})

const lowerCaseUnlessQuoted = ({ value, quoted }: ast.Identifier) => (quoted ? value : value.toLowerCase())

export function resolveTypeName(names: TypeNames, node: ast.TypeNode, fieldName = lowerCaseUnlessQuoted): Type {
  const resolve = (inner: ast.TypeNode) => resolveTypeName(names, inner, fieldName)
  if (node.kind === 'rowType') {
    return types.rowOf(
      node.fields.map(({ name, type }) => ({ ...(name && { name: fieldName(name) }), type: resolve(type) })),
    )
  }
  const { name, args, position } = node
  const sizes = args.filter((arg) => typeof arg === 'number')
  const inner = args.filter((arg) => typeof arg !== 'number').map(resolve)
  if (name === 'array' && args.length === 1 && inner.length === 1) return types.arrayOf(inner[0])
  if (name === 'map' && args.length === 2 && inner.length === 2) return mapOf(inner[0], inner[1])
  const digest = args.length === 1 && inner.length === 1 && digestOf(name, inner[0])
  if (digest) return digest

  const make = Object.hasOwn(names, name) ? names[name] : undefined
  if (make === null) throw notSupported(`The type ${name}`, position)
  const type = inner.length === 0 ? make?.(sizes) : undefined
  if (type) return type
  const detail = args.length > 0 && make ? ' with these parameters' : didYouMean(name, Object.keys(names))
  throw new SqlError('TYPE_MISMATCH', `Unknown type: ${name}${detail}`, position)
}

function mapOf(key: Type, value: Type): Type {
  if (types.isComparable(key)) return types.mapOf(key, value)
  throw new SqlError('TYPE_MISMATCH', `The keys of a map must be comparable, and ${types.typeName(key)} is not`)
}

function digestOf(name: string, values: Type): Type | undefined {
  if (name === 'tdigest' && values.kind === 'double') return types.PRESTO_T_DIGEST
  const isSummarized = types.Q_DIGEST_VALUES.some(({ kind }) => kind === values.kind)
  return name === 'qdigest' && isSummarized ? types.qDigestOf(values) : undefined
}

function upTo(count: number, make: Maker): Maker {
  return (sizes) => (sizes.length <= count ? make(sizes) : undefined)
}

function inRange(what: string, size: number, min: number, max: number): number {
  if (size >= min && size <= max) return size
  throw new SqlError('INVALID_FUNCTION_ARGUMENT', `${what} must be in range [${min}, ${max}]: ${size}`)
}
