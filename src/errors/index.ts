export { ERROR_CODES, type ErrorName } from './codes.js'
export { notSupported, SqlError, type ErrorData, type Position } from './sql-error.js'
export { didYouMean } from './suggest.js'
