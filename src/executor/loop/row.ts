import { VectorRef, type Code, type Emitter, type Value } from '../../codegen/index.js'
import type { Column, Variable } from '../../spi/index.js'
import type { Batch } from '../../vector/index.js'

/** One column of the row in hand. Nothing is read from a vector until something asks for the value. */
export interface Slot {
  load(): Value
  /** Set when the value is a row of a vector, so that it can be passed on by its number alone. */
  readonly origin?: { readonly vector: VectorRef; readonly index: Code<number> }
}

/** A row exists only while its loop is being generated. It holds slots by column id. */
export type Row = ReadonlyMap<number, Slot>

export const slotOf = (value: Value): Slot => ({ load: () => value })

export function extend<C extends Column | Variable>(
  row: Row,
  columns: readonly C[],
  slot: (column: C, i: number) => Slot,
): Row {
  const extended = new Map(row)
  columns.forEach((column, i) => extended.set(column.id, slot(column, i)))
  return extended
}

export function slotIn(row: Row, column: Column | Variable): Slot {
  const slot = row.get(column.id)
  if (!slot) throw new Error(`The plan reads column ${column.name}, which its input lacks`)
  return slot
}

export function vectorSlot(g: Emitter, vector: VectorRef, index: Code<number>): Slot {
  const slot: Slot = { load: () => g.remember(slot, () => vector.load(index)), origin: { vector, index } }
  return slot
}

/** Row `index` of whichever batch the loop is run on. */
export function batchRow(g: Emitter, columns: readonly Column[], batch: () => Batch, index: Code<number>): Row {
  return extend(new Map(), columns, ({ type }, i) =>
    vectorSlot(g, new VectorRef(g, type, () => batch().columns[i]), index),
  )
}
