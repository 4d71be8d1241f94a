import * as c from '../../../codegen/index.js'
import { js } from '../../../codegen/index.js'
import type { Column } from '../../../spi/index.js'
import type { NarrowVector } from '../../../vector/index.js'
import { slotIn } from '../../loop/row.js'
import type { Operator, Prelude } from '../../loop/stage.js'
import { hasKey, type KeyFilter, type KeySet } from '../../pipeline.js'

const SAMPLE = 128

/** A filter that lets more than this through costs more than it saves. */
const MOST_TO_PASS = 0.75

/**
 * Drops rows whose keys a later join will not find. The filters are optional, so each batch is sampled, and gets only
 * those that drop much of it, the sharpest first.
 */
export function keyFilterPrelude(filters: readonly KeyFilter[], columns: readonly Column[]): Prelude {
  const places = filters.map(({ column }) => columns.findIndex(({ id }) => id === column.id))
  const operators = filters.map(keyFilterOperator)
  return (batch) => {
    const rated = filters.flatMap(({ set }, i) => {
      const vector = batch.columns[places[i]]
      const share = vector.kind === 'narrow' ? passingShare(vector, set) : 1
      // Coarse grades keep chance from reordering the filters, which would make another loop.
      return share > MOST_TO_PASS ? [] : [{ i, grade: share < 0.15 ? 0 : 1 }]
    })
    const chosen = rated.sort((a, b) => a.grade - b.grade).map(({ i }) => i)
    return { key: chosen.join(), operators: chosen.map((i) => operators[i]) }
  }
}

function passingShare({ values, length }: NarrowVector, set: KeySet): number {
  const count = Math.min(SAMPLE, length)
  let passed = 0
  for (let i = 0; i < count; i++) if (hasKey(set, values[Math.floor((i * length) / count)])) passed++
  return passed / count
}

export function keyFilterOperator({ column, set: { min, max, bitmap } }: KeyFilter): Operator {
  return ({ g }, row, next) => {
    const number = (value: c.Value) => c.exact.roughly(c.asExact(value))
    const key = slotIn(row, column).load()
    const offset = g.constant(js`${number(key)} - ${number(c.literalValue(g, column.type, min))}`)
    const inRange = js<boolean>`${offset} >= 0 && ${offset} <= ${number(c.literalValue(g, column.type, max - min))}`
    const inBitmap = bitmap && js<boolean>`(${g.bind(bitmap)}[${offset} >> 5] >>> ${offset} & 1) !== 0`
    g.when(c.and(inRange, inBitmap, c.not(key.isNull)), () => next(row))
  }
}
