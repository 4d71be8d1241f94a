import { ERROR_CODES, type ErrorName, type SqlError } from '../../src/errors/index.js'
import { textLength } from '../../src/values/index.js'

interface Details {
  /** The connection ends with it. */
  readonly fatal?: boolean
  /** In characters of the query's text, from 1. */
  readonly position?: number
  /** PostgreSQL's function that raises it. Drivers tell a few errors apart by this alone. */
  readonly routine?: string
}

/** An error as an ErrorResponse gives it. */
export class PgError extends Error {
  constructor(
    readonly sqlState: string,
    message: string,
    readonly details: Details = {},
  ) {
    super(message)
  }

  /** `sql` is the text into which the error's position points. */
  static from({ code, message, position }: SqlError, sql: string): PgError {
    const sqlState = SQL_STATES[code] ?? SQL_STATES_BY_KIND[ERROR_CODES[code][1]]
    return new PgError(sqlState, message, { position: position && textLength(sql.slice(0, position.offset)) + 1 })
  }

  asFatal(): PgError {
    return new PgError(this.sqlState, this.message, { ...this.details, fatal: true })
  }
}

export const protocolViolation = (message: string) => new PgError('08P01', message)

const SQL_STATES_BY_KIND: Record<(typeof ERROR_CODES)[ErrorName][1], string> = {
  USER_ERROR: '42000',
  INSUFFICIENT_RESOURCES: '53000',
  EXTERNAL: '58000',
  INTERNAL_ERROR: 'XX000',
}

const SQL_STATES: Partial<Record<ErrorName, string>> = {
  NOT_SUPPORTED: '0A000',
  SUBQUERY_MULTIPLE_ROWS: '21000',
  NUMERIC_VALUE_OUT_OF_RANGE: '22003',
  DIVISION_BY_ZERO: '22012',
  INVALID_FUNCTION_ARGUMENT: '22023',
  INVALID_SESSION_PROPERTY: '22023',
  INVALID_SCHEMA_PROPERTY: '22023',
  INVALID_TABLE_PROPERTY: '22023',
  INVALID_CAST_ARGUMENT: '22P02',
  INVALID_LITERAL: '22P02',
  READ_ONLY_VIOLATION: '25006',
  NOT_IN_TRANSACTION: '25P01',
  TRANSACTION_ALREADY_ABORTED: '25P02',
  SCHEMA_NOT_EMPTY: '2BP01',
  CATALOG_NOT_FOUND: '3D000',
  MISSING_CATALOG_NAME: '3D000',
  SCHEMA_NOT_FOUND: '3F000',
  MISSING_SCHEMA_NAME: '3F000',
  PERMISSION_DENIED: '42501',
  SYNTAX_ERROR: '42601',
  DUPLICATE_PROPERTY: '42601',
  DUPLICATE_COLUMN_NAME: '42701',
  AMBIGUOUS_NAME: '42702',
  COLUMN_NOT_FOUND: '42703',
  NOT_FOUND: '42704',
  TYPE_NOT_FOUND: '42704',
  ALREADY_EXISTS: '42710',
  DUPLICATE_NAMED_QUERY: '42712',
  EXPRESSION_NOT_AGGREGATE: '42803',
  EXPRESSION_NOT_SCALAR: '42803',
  NESTED_AGGREGATION: '42803',
  TYPE_MISMATCH: '42804',
  FUNCTION_NOT_AGGREGATE: '42809',
  MISSING_OVER: '42809',
  FUNCTION_NOT_FOUND: '42883',
  TABLE_NOT_FOUND: '42P01',
  INVALID_PARAMETER_USAGE: '42P02',
  SCHEMA_ALREADY_EXISTS: '42P06',
  TABLE_ALREADY_EXISTS: '42P07',
  EXPRESSION_NOT_CONSTANT: '42P10',
  EXPRESSION_NOT_IN_DISTINCT: '42P10',
  INVALID_COLUMN_REFERENCE: '42P10',
  MISMATCHED_COLUMN_ALIASES: '42P10',
  COLUMN_TYPE_UNKNOWN: '42P16',
  HIVE_COLUMN_ORDER_MISMATCH: '42P16',
  OUT_OF_SPILL_SPACE: '53100',
  EXCEEDED_LOCAL_MEMORY_LIMIT: '53200',
  QUERY_TEXT_TOO_LARGE: '54000',
  USER_CANCELED: '57014',
  SERVER_SHUTTING_DOWN: '57P01',
  HIVE_CANNOT_OPEN_SPLIT: '58030',
  HIVE_FILESYSTEM_ERROR: '58030',
  HIVE_FILE_NOT_FOUND: '58P01',
  HIVE_PATH_ALREADY_EXISTS: '58P02',
  CONFIGURATION_INVALID: 'F0000',
  HIVE_BAD_DATA: 'XX001',
}
