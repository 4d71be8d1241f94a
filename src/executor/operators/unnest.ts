import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import type { Unnest, UnnestSource } from '../../planner/index.js'
import { emitExpr } from '../loop/expression.js'
import { extend, slotOf, vectorSlot, type Slot } from '../loop/row.js'
import type { Operator } from '../loop/stage.js'

/** Goes along a row's collections for as long as the run has room, and picks up there when the loop comes back. */
export function unnestOperator({ sources, ordinality, outer }: Omit<Unnest, 'input'>): Operator {
  return (loop, row, next) => {
    const { g } = loop
    const values = sources.map(({ expr }) => emitExpr(g, expr, row))
    const lists = values.map((value) => c.listOf(g, value))
    const lengths = lists.map(({ length }, i) => g.constant(js`${values[i].isNull ?? c.FALSE} ? 0 : ${length}`))
    const longest = g.constant(lengths.reduce((a, b) => js`Math.max(${a}, ${b})`))
    const saved = js`${g.bind(new Int32Array(1))}[0]`
    const cursor = g.variable(saved)
    g.set(saved, c.ZERO)
    g.loop((exit) => {
      g.when(js`${cursor} >= ${outer ? js`Math.max(${longest}, 1)` : longest}`, exit)
      loop.takeRoom(() => g.set(saved, cursor))
      const at = g.constant(cursor)
      g.set(cursor, js`${cursor} + 1 | 0`)
      const isWithin = (length: Code<number>) => (outer || sources.length > 1 ? js<boolean>`${at} < ${length}` : c.TRUE)
      let output = row
      sources.forEach((source, i) => {
        const slots = slotsOf(g, source, values[i], lists[i], at, isWithin(lengths[i]))
        output = extend(output, source.columns, (_, place) => slots[place])
      })
      if (ordinality) {
        const position = c.narrowValue(ordinality.type, cursor, 31)
        output = extend(output, [ordinality], () =>
          slotOf(c.onlyWhen(g, ordinality.type, isWithin(longest), () => position)),
        )
      }
      next(output)
    })
  }
}

function slotsOf(
  g: Emitter,
  source: UnnestSource,
  value: Value,
  list: c.List,
  at: Code<number>,
  isWithin: Code<boolean>,
): Slot[] {
  const { columns, expandsRows } = source
  if (value.form === 'nested' && isWithin === c.TRUE && !expandsRows) {
    const entry = g.constant(js`${value.vector.range(value.index).start} + ${at} | 0`)
    return columns.map((_, part) => vectorSlot(g, value.vector.child(part), entry))
  }
  return columns.map(({ type }, i) => {
    const field = () => c.unlessNull(g, type, [list.at(at)], ([element]) => c.fieldOf(g, element, i, type))
    const load = () => c.onlyWhen(g, type, isWithin, expandsRows ? field : () => list.at(at, i))
    return { load: () => g.remember(load, load) }
  })
}
