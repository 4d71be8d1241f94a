import type { ErrorName } from './codes.js'

/** A place in a statement. `line` and `column` count from 1; `offset` counts UTF-16 units from 0. */
export interface Position {
  readonly line: number
  readonly column: number
  readonly offset: number
}

/** An error as plain data, which keeps its code when it crosses threads. */
export interface ErrorData {
  readonly code: ErrorName
  readonly message: string
  readonly position?: Position
  readonly stack?: string
}

/** Every failure that a client sees. The message leaves the position out: each protocol adds it in its own way. */
export class SqlError extends Error {
  constructor(
    readonly code: ErrorName,
    message: string,
    readonly position?: Position,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }

  /** Whatever is not already an `SqlError` is a fault of ours. */
  static from(error: unknown): SqlError {
    if (error instanceof SqlError) return error
    const message = error instanceof Error ? error.message : String(error)
    const internal = new SqlError('GENERIC_INTERNAL_ERROR', message, undefined, { cause: error })
    if (error instanceof Error) internal.stack = error.stack
    return internal
  }

  static fromData({ code, message, position, stack }: ErrorData): SqlError {
    return Object.assign(new SqlError(code, message, position), { stack })
  }

  toData(): ErrorData {
    return { code: this.code, message: this.message, position: this.position, stack: this.stack }
  }
}

export function notSupported(feature: string, position?: Position): SqlError {
  return new SqlError('NOT_SUPPORTED', `${feature} is not supported`, position)
}
