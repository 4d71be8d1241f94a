import {
  arrayOf,
  isSketch,
  BIGINT,
  BOOLEAN,
  DATE,
  decimal,
  DOUBLE,
  INTEGER,
  INTERVAL_DAY_TO_SECOND,
  IPADDRESS,
  IPPREFIX,
  JSON_TYPE,
  REAL,
  SMALLINT,
  time,
  timestamp,
  UUID,
  VARBINARY,
  VARCHAR,
  zonedTime,
  zonedTimestamp,
  type Type,
} from '../../../src/types/index.js'

/** Postgres keeps microseconds. */
export const TIME_PRECISION = 6
/** Binary dates and timestamps count from 2000-01-01, which is this day of ours. */
export const EPOCH_DAYS = 10_957
export const EPOCH_MICROS = EPOCH_DAYS * 86_400e6
/** The sign of a binary numeric. */
export const NEGATIVE_NUMERIC = 0x4000

/** A row of `pg_type`. */
export interface PgType {
  readonly name: string
  readonly oid: number
  readonly arrayOid: number
  /** In bytes, or -1 if it varies. */
  readonly size: number
  /** What a parameter of this type is to the engine. A numeric or an interval is settled only by its value. */
  readonly parameter?: Type
}

const BOOL: PgType = { name: 'boolean', oid: 16, arrayOid: 1000, size: 1, parameter: BOOLEAN }
const BYTEA: PgType = { name: 'bytea', oid: 17, arrayOid: 1001, size: -1, parameter: VARBINARY }
const NAME: PgType = { name: 'name', oid: 19, arrayOid: 1003, size: 64, parameter: VARCHAR }
const INT8: PgType = { name: 'bigint', oid: 20, arrayOid: 1016, size: 8, parameter: BIGINT }
const INT2: PgType = { name: 'smallint', oid: 21, arrayOid: 1005, size: 2, parameter: SMALLINT }
const INT4: PgType = { name: 'integer', oid: 23, arrayOid: 1007, size: 4, parameter: INTEGER }
const TEXT: PgType = { name: 'text', oid: 25, arrayOid: 1009, size: -1, parameter: VARCHAR }
const JSON_TEXT: PgType = { name: 'json', oid: 114, arrayOid: 199, size: -1, parameter: JSON_TYPE }
const FLOAT4: PgType = { name: 'real', oid: 700, arrayOid: 1021, size: 4, parameter: REAL }
const FLOAT8: PgType = { name: 'double precision', oid: 701, arrayOid: 1022, size: 8, parameter: DOUBLE }
const BPCHAR: PgType = { name: 'character', oid: 1042, arrayOid: 1014, size: -1, parameter: VARCHAR }
const VARYING: PgType = { name: 'character varying', oid: 1043, arrayOid: 1015, size: -1, parameter: VARCHAR }
const DAY: PgType = { name: 'date', oid: 1082, arrayOid: 1182, size: 4, parameter: DATE }
const TIMESTAMP: PgType = { name: 'timestamp', oid: 1114, arrayOid: 1115, size: 8, parameter: timestamp(6) }
const TIME: PgType = { name: 'time', oid: 1083, arrayOid: 1183, size: 8, parameter: time(6) }
const TIMETZ: PgType = { name: 'timetz', oid: 1266, arrayOid: 1270, size: 12, parameter: zonedTime(6) }
const TIMESTAMPTZ: PgType = { name: 'timestamptz', oid: 1184, arrayOid: 1185, size: 8, parameter: zonedTimestamp(6) }
const PG_UUID: PgType = { name: 'uuid', oid: 2950, arrayOid: 2951, size: 16, parameter: UUID }
const INET: PgType = { name: 'inet', oid: 869, arrayOid: 1041, size: -1, parameter: IPADDRESS }
const CIDR: PgType = { name: 'cidr', oid: 650, arrayOid: 651, size: -1, parameter: IPPREFIX }
const INTERVAL: PgType = { name: 'interval', oid: 1186, arrayOid: 1187, size: 16, parameter: INTERVAL_DAY_TO_SECOND }
const NUMERIC: PgType = { name: 'numeric', oid: 1700, arrayOid: 1231, size: -1, parameter: decimal(18, 6) }

const PG_TYPES = [
  ...[BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, NUMERIC],
  ...[TEXT, VARYING, BPCHAR, NAME, BYTEA, JSON_TEXT],
  ...[DAY, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ, INTERVAL],
  ...[PG_UUID, INET, CIDR],
]

/** Postgres has no arrays of arrays, but arrays of several dimensions. */
export const leafOf = (type: Type): Type => (type.kind === 'array' ? leafOf(type.element) : type)

/** How a value of this type travels, or for an array, how its innermost elements do. */
export function pgTypeOf(type: Type): PgType {
  if (isSketch(type)) return BYTEA
  switch (type.kind) {
    case 'boolean':
      return BOOL
    case 'tinyint':
    case 'smallint':
      return INT2
    case 'integer':
      return INT4
    case 'bigint':
      return INT8
    case 'real':
      return FLOAT4
    case 'double':
      return FLOAT8
    case 'decimal':
      return NUMERIC
    case 'unknown':
    case 'function':
    case 'Geometry':
      return TEXT
    case 'varchar':
      return type.length ? VARYING : TEXT
    case 'char':
      return BPCHAR
    case 'varbinary':
      return BYTEA
    case 'date':
      return DAY
    case 'timestamp':
      return TIMESTAMP
    case 'timestamp with time zone':
      return TIMESTAMPTZ
    case 'time':
      return TIME
    case 'time with time zone':
      return TIMETZ
    case 'uuid':
      return PG_UUID
    case 'ipaddress':
      return INET
    case 'ipprefix':
      return CIDR
    case 'interval year to month':
    case 'interval day to second':
      return INTERVAL
    case 'array':
      return pgTypeOf(type.element)
    case 'json':
    case 'map':
    case 'row':
      return JSON_TEXT
  }
}

export const oidOf = (type: Type): number => (type.kind === 'array' ? pgTypeOf(type).arrayOid : pgTypeOf(type).oid)

export const sizeOf = (type: Type): number => (type.kind === 'array' ? -1 : pgTypeOf(type).size)

export const NO_MODIFIER = -1

/** `atttypmod`, which for types of varying size counts their four bytes of length too. */
export function modifierOf(type: Type): number {
  switch (type.kind) {
    case 'decimal':
      return ((type.precision << 16) | type.scale) + 4
    case 'varchar':
    case 'char':
      return type.length ? type.length + 4 : NO_MODIFIER
    case 'time':
    case 'time with time zone':
    case 'timestamp':
    case 'timestamp with time zone':
      return type.precision < TIME_PRECISION ? type.precision : NO_MODIFIER
    case 'array':
      return modifierOf(type.element)
    default:
      return NO_MODIFIER
  }
}

/** The Postgres type with this OID, or whose array has it. */
export const findPgType = (oid: number): PgType | undefined =>
  PG_TYPES.find((type) => type.oid === oid || type.arrayOid === oid)

export function parameterTypeOf(oid: number): Type | undefined {
  const { parameter, arrayOid } = findPgType(oid) ?? {}
  return parameter && oid === arrayOid ? arrayOf(parameter) : parameter
}
