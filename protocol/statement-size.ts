import { SqlError } from '../src/errors/index.js'

/** Presto's own limit, in UTF-16 units. Statements are parsed on the thread that serves every client. */
const MAX_STATEMENT_LENGTH = 1_000_000

/** No statement of more bytes than this passes the check. */
export const MAX_STATEMENT_BYTES = 3 * MAX_STATEMENT_LENGTH

export function checkStatementSize(sql: string): void {
  if (sql.length <= MAX_STATEMENT_LENGTH) return
  throw new SqlError('QUERY_TEXT_TOO_LARGE', `Query text exceeds the maximum of ${MAX_STATEMENT_LENGTH} characters`)
}
