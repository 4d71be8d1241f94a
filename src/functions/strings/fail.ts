import { ERROR_CODES, SqlError, type ErrorName } from '../../errors/index.js'
import { INTEGER, UNKNOWN, VARCHAR } from '../../types/index.js'
import { hidden } from '../declare.js'

function fail(code: ErrorName, message: string): never {
  throw new SqlError(code, message)
}

function failWithNumber(number: number, message: string): never {
  const name = (Object.keys(ERROR_CODES) as ErrorName[]).find((name) => ERROR_CODES[name][0] === number)
  return name ? fail(name, message) : fail('GENERIC_INTERNAL_ERROR', `Unable to find error for code: ${number}`)
}

/** Raises an error, for assertions in a query. Presto does not list it either. */
export const FAIL = hidden(
  'fail',
  { args: [VARCHAR], returns: UNKNOWN, nullable: true, impl: (message: string) => fail('GENERIC_USER_ERROR', message) },
  { args: [INTEGER, VARCHAR], returns: UNKNOWN, nullable: true, impl: failWithNumber },
)
