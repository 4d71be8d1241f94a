import { SqlError, type ErrorName } from '../../src/errors/index.js'

/** Something wrong with a file, found by code that does not know which file it reads. `blame` adds that. */
export class Fault extends Error {
  constructor(
    readonly code: ErrorName,
    message: string,
  ) {
    super(message)
  }
}

export const damaged = (reason: string) => new Fault('HIVE_BAD_DATA', `the file is damaged (${reason})`)

export const unsupported = (feature: string) => new Fault('NOT_SUPPORTED', `${feature} is not supported`)

/** Runs a library on a file's bytes: however it fails, they were not what they should be. */
export function parsing<T>(what: string, parse: () => T): T {
  try {
    return parse()
  } catch (error) {
    throw error instanceof Fault ? error : damaged(`invalid ${what}: ${(error as Error).message}`)
  }
}

/** Names the file in a `Fault`, and leaves any other error as it is. */
export function blame(error: unknown, url: string, column?: string): unknown {
  if (!(error instanceof Fault)) return error
  const subject = column === undefined ? url : `column '${column}' of ${url}`
  return new SqlError(error.code, `Cannot read ${subject}: ${error.message}`, undefined, { cause: error })
}
