export type IntegerKind = 'tinyint' | 'smallint' | 'integer' | 'bigint'

const SKETCH_KINDS = ['HyperLogLog', 'KHyperLogLog', 'SetDigest', 'qdigest', 'tdigest'] as const

export interface SimpleType {
  readonly kind:
    | 'unknown'
    | 'boolean'
    | IntegerKind
    | 'real'
    | 'double'
    | 'varbinary'
    | 'date'
    | 'interval year to month'
    | 'interval day to second'
    | 'json'
    | 'uuid'
    | 'ipaddress'
    | 'ipprefix'
    | 'Geometry'
}
/** A summary of many values, held in the bytes that Presto or Trino would store. */
export interface SketchType {
  readonly kind: (typeof SKETCH_KINDS)[number]
  /** What a `qdigest` summarizes. Presto's `tdigest` has one too, and other bytes than Trino's, which has none. */
  readonly of?: Type
}
export interface DecimalType {
  readonly kind: 'decimal'
  readonly precision: number
  readonly scale: number
}
export interface VarcharType {
  readonly kind: 'varchar'
  /** In code points; absent when unbounded. */
  readonly length?: number
}
export interface CharType {
  readonly kind: 'char'
  readonly length: number
}
export interface TimestampType {
  readonly kind: 'timestamp'
  /** Digits of a second, 0 to 12. */
  readonly precision: number
}
export interface TimeType {
  readonly kind: 'time' | 'time with time zone' | 'timestamp with time zone'
  readonly precision: number
}
/** The type of a lambda, which is only ever an argument. */
export interface FunctionType {
  readonly kind: 'function'
  readonly parameters: readonly Type[]
  readonly returns: Type
}
export interface ArrayType {
  readonly kind: 'array'
  readonly element: Type
}
export interface MapType {
  readonly kind: 'map'
  readonly key: Type
  readonly value: Type
}
export interface RowField {
  readonly name?: string
  readonly type: Type
}
export interface RowType {
  readonly kind: 'row'
  readonly fields: readonly RowField[]
}

/** Types are plain data, so that they cross to workers: compare them with `sameType`. */
export type Type =
  | SimpleType
  | SketchType
  | DecimalType
  | VarcharType
  | CharType
  | TimestampType
  | TimeType
  | ArrayType
  | MapType
  | RowType
  | FunctionType

export const UNKNOWN: Type = { kind: 'unknown' }
export const BOOLEAN: Type = { kind: 'boolean' }
export const TINYINT: Type = { kind: 'tinyint' }
export const SMALLINT: Type = { kind: 'smallint' }
export const INTEGER: Type = { kind: 'integer' }
export const BIGINT: Type = { kind: 'bigint' }
export const REAL: Type = { kind: 'real' }
export const DOUBLE: Type = { kind: 'double' }
export const VARCHAR: Type = { kind: 'varchar' }
export const VARBINARY: Type = { kind: 'varbinary' }
export const DATE: Type = { kind: 'date' }
export const INTERVAL_YEAR_TO_MONTH: Type = { kind: 'interval year to month' }
export const INTERVAL_DAY_TO_SECOND: Type = { kind: 'interval day to second' }
export const JSON_TYPE: Type = { kind: 'json' }
export const UUID: Type = { kind: 'uuid' }
export const IPADDRESS: Type = { kind: 'ipaddress' }
export const IPPREFIX: Type = { kind: 'ipprefix' }
export const HYPER_LOG_LOG: Type = { kind: 'HyperLogLog' }
export const K_HYPER_LOG_LOG: Type = { kind: 'KHyperLogLog' }
export const SET_DIGEST: Type = { kind: 'SetDigest' }
export const TRINO_T_DIGEST: Type = { kind: 'tdigest' }
export const PRESTO_T_DIGEST: Type = { kind: 'tdigest', of: DOUBLE }
export const GEOMETRY: Type = { kind: 'Geometry' }

export const MAX_DECIMAL_PRECISION = 38

export const decimal = (precision: number, scale: number): DecimalType => ({ kind: 'decimal', precision, scale })
export const varchar = (length?: number): Type => (length === undefined ? VARCHAR : { kind: 'varchar', length })
export const char = (length: number): CharType => ({ kind: 'char', length })
export const timestamp = (precision = 3): TimestampType => ({ kind: 'timestamp', precision })
export const time = (precision = 3): TimeType => ({ kind: 'time', precision })
export const zonedTime = (precision = 3): TimeType => ({ kind: 'time with time zone', precision })
export const zonedTimestamp = (precision = 3): TimeType => ({ kind: 'timestamp with time zone', precision })
export const qDigestOf = (of: Type): SketchType => ({ kind: 'qdigest', of })
export const arrayOf = (element: Type): ArrayType => ({ kind: 'array', element })
export const mapOf = (key: Type, value: Type): MapType => ({ kind: 'map', key, value })
export const rowOf = (fields: readonly RowField[]): RowType => ({ kind: 'row', fields })

export const Q_DIGEST_VALUES: readonly Type[] = [BIGINT, DOUBLE, REAL]

export const isSketch = (type: Type): type is SketchType => (SKETCH_KINDS as readonly string[]).includes(type.kind)

export function isInteger(type: Type): boolean {
  return type.kind === 'bigint' || type.kind === 'integer' || type.kind === 'smallint' || type.kind === 'tinyint'
}

/** Whether a value is an instant and a zone, of which only the instant counts in comparisons. */
export const isZoned = (type: Type): boolean =>
  type.kind === 'timestamp with time zone' || type.kind === 'time with time zone'

/** An array's element, a map's key and value, or a row's fields. */
export function childTypes(type: Type): readonly Type[] {
  if (type.kind === 'array') return [type.element]
  if (type.kind === 'map') return [type.key, type.value]
  return type.kind === 'row' ? type.fields.map((field) => field.type) : []
}

/** The types in the parentheses after a type's name. */
export const typeParameters = (type: Type): readonly Type[] =>
  isSketch(type) && type.of ? [type.of] : childTypes(type)

/** The type as Trino spells it. */
export function typeName(type: Type): string {
  switch (type.kind) {
    case 'decimal':
      return `decimal(${type.precision},${type.scale})`
    case 'varchar':
    case 'char':
      return type.length === undefined ? type.kind : `${type.kind}(${type.length})`
    case 'time':
    case 'timestamp':
    case 'time with time zone':
    case 'timestamp with time zone':
      return type.kind.replace(/^\w+/, `$&(${type.precision})`)
    case 'function':
      return `function(${[...type.parameters, type.returns].map(typeName).join(', ')})`
    case 'array':
    case 'map':
      return `${type.kind}(${childTypes(type).map(typeName).join(', ')})`
    case 'row':
      return `row(${type.fields.map(({ name, type }) => (name ? `${name} ` : '') + typeName(type)).join(', ')})`
    case 'qdigest':
    case 'tdigest':
      return type.of ? `${type.kind}(${typeName(type.of)})` : type.kind
    default:
      return type.kind
  }
}

export const sameType = (a: Type, b: Type): boolean => a === b || typeName(a) === typeName(b)
