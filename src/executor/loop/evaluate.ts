import { box, Emitter } from '../../codegen/index.js'
import type { Column, Expr } from '../../spi/index.js'
import type { SqlValue } from '../../values/index.js'
import type { Batch } from '../../vector/index.js'
import { emitExpr } from './expression.js'
import { batchRow } from './row.js'

/** For each row of a batch, runs an expression on this thread. The result takes a row's number. */
export function evaluator(
  expr: Expr,
  timeZone: string,
  columns: readonly Column[],
  batch: Batch,
): (row: number) => SqlValue {
  const run = Emitter.generate(timeZone, (g, from) =>
    box(
      g,
      emitExpr(
        g,
        expr,
        batchRow(g, columns, () => batch, from),
      ),
    ),
  )
  return (row) => run(row, row + 1)
}

/** Runs an expression that reads no column, on this thread. */
export function evaluate(expr: Expr, timeZone: string): SqlValue {
  return expr.kind === 'literal' ? expr.value : evaluator(expr, timeZone, [], { length: 1, columns: [] })(0)
}
