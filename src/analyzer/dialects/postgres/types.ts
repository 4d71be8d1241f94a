import type * as ast from '../../../sql/index.js'
import * as types from '../../../types/index.js'
import type { Type } from '../../../types/index.js'
import { charOf, commonTypeNames, decimalOf, lacking, plain, resolveTypeName, type TypeNames } from '../type-names.js'

export const MICROSECONDS = 6
export const TIMESTAMP = types.timestamp(MICROSECONDS)

/** Stands for a numeric with no declared scale, where the value brings no scale of its own. */
export const NUMERIC = types.decimal(types.MAX_DECIMAL_PRECISION, 15)

const REAL_BITS = 24

const numericOf = (sizes: readonly number[]) => (sizes.length === 0 ? NUMERIC : decimalOf(sizes))

const TYPE_NAMES: TypeNames = {
  ...commonTypeNames(MICROSECONDS),
  bool: plain(types.BOOLEAN),
  int2: plain(types.SMALLINT),
  int4: plain(types.INTEGER),
  int8: plain(types.BIGINT),
  float4: plain(types.REAL),
  float8: plain(types.DOUBLE),
  float: ([bits = Infinity]) => (bits <= REAL_BITS ? types.REAL : types.DOUBLE),
  numeric: numericOf,
  decimal: numericOf,
  dec: numericOf,
  text: plain(types.VARCHAR),
  name: plain(types.VARCHAR),
  bpchar: (sizes) => (sizes.length === 0 ? types.VARCHAR : charOf(sizes)),
  bytea: plain(types.VARBINARY),
  interval: plain(types.INTERVAL_DAY_TO_SECOND),
  // Presto's types of these names keep a zone with each value, and put a document's keys in order.
  ...lacking('timestamp with time zone', 'time with time zone', 'json'),
  ...lacking('timestamptz', 'timetz', 'jsonb', 'xml', 'money', 'bit', 'inet', 'serial', 'bigserial'),
  ...lacking('oid', 'regclass', 'regtype', 'regproc', 'regnamespace'),
}

export const type = (node: ast.TypeNode): Type => resolveTypeName(TYPE_NAMES, node)

export const isFloat = ({ kind }: Type): boolean => kind === 'real' || kind === 'double'
export const isText = ({ kind }: Type): boolean => kind === 'varchar' || kind === 'char'
export const isInterval = ({ kind }: Type): boolean => kind.startsWith('interval')
