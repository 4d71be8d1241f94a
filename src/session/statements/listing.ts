import type { Plan } from '../../planner/index.js'
import { literal } from '../../spi/index.js'
import type * as ast from '../../sql/index.js'
import { BOOLEAN, VARCHAR, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import type { StatementContext } from '../context.js'
import type { Result } from './action.js'

export type Row = readonly SqlValue[]

/** Rows that the session makes itself, as a `VALUES` plan. `like` applies to the first column. */
export function listing(
  context: StatementContext,
  types: Readonly<Record<string, Type>>,
  list: () => readonly Row[] | Promise<readonly Row[]>,
  like?: ast.LikeFilter,
): Result {
  const columns = Object.entries(types).map(([name, type]) => context.columns.create(name, type))
  return {
    columns: columns.map(({ name, type }) => ({ name, type })),
    async plan() {
      const rows = (await list()).map((row) => columns.map(({ type }, i) => literal(type, row[i])))
      const input: Plan = { kind: 'values', columns, rows }
      if (!like) return { plan: input, columns }
      const texts = like.escape === undefined ? [like.pattern] : [like.pattern, like.escape]
      const args = [columns[0], ...texts.map((text) => literal(VARCHAR, text))]
      return {
        plan: { kind: 'filter', input, predicate: { kind: 'call', type: BOOLEAN, name: 'like', args } },
        columns,
      }
    },
  }
}
