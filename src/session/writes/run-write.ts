import { SqlError } from '../../errors/index.js'
import type { Profile } from '../../executor/index.js'
import type { Query } from '../../planner/index.js'
import type { Encoding, ResultPage } from '../../spi/index.js'
import { BIGINT } from '../../types/index.js'
import type { ResultColumn } from '../api.js'
import type { StatementContext } from '../context.js'
import type { Write } from '../statements/action.js'
import { listing } from '../statements/listing.js'
import { assign } from './assignment.js'
import { checked } from './checked-encoder.js'

export const ROW_COUNT: ResultColumn = { name: 'rows', type: BIGINT }

/** The pages of a statement that writes: with an encoding, one row that holds the count. */
export async function* writeAndCount(
  write: Write,
  context: StatementContext,
  encoding: Encoding | undefined,
  written: { rows?: number },
): AsyncGenerator<ResultPage, void> {
  const { rows, pages } = await runWrite(write, context, async ({ rows }) => {
    const pages: ResultPage[] = []
    const count = listing(context, { [ROW_COUNT.name]: ROW_COUNT.type }, () => [[rows]])
    if (encoding) for await (const page of context.run(await count.plan(), encoding)) pages.push(page)
    return { rows, pages }
  })
  written.rows = rows
  yield* pages
}

interface Written {
  readonly rows: number
  /** The plan that ran, if one did. */
  readonly query?: Query
}

/**
 * Stores the rows, and commits them once `report` has made what the client will be told. So nothing is left to fail
 * afterwards, and an error always means that the table is as it was.
 */
export async function runWrite<Report>(
  { source, names, begin, forgiven }: Write,
  context: StatementContext,
  report: (written: Written) => Promise<Report> | Report,
  profile?: Profile,
): Promise<Report> {
  let write
  try {
    write = await begin()
    if (!write) return await report({ rows: 0 })
    const reports: Uint8Array[] = []
    let rows = 0
    const assigned = source && assign(source, names, write.columns, context.columns)
    const query = assigned && (await context.optimize(assigned.query))
    if (query) {
      const encoding = assigned.isChecked ? checked(write.encoding) : write.encoding
      for await (const page of context.run(query, encoding, profile)) {
        rows += page.rows
        if (page.rows === 0 && page.bytes.length > 0) reports.push(page.bytes)
      }
    }
    await write.prepare(reports)
    const outcome = await report({ rows, query })
    context.signal.throwIfAborted()
    await write.commit()
    return outcome
  } catch (error) {
    await write?.abort()
    if (error instanceof SqlError && error.code === forgiven) return report({ rows: 0 })
    throw error
  }
}
