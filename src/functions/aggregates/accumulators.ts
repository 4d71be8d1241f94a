import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, BOOLEAN, decimal, DOUBLE, MAX_DECIMAL_PRECISION, physicalOf, type Type } from '../../types/index.js'
import { beats } from '../comparison.js'
import type { Accumulator, Cell } from './declare.js'

export const whenPresent = (g: Emitter, value: Value, then: (value: Value) => void): void =>
  g.when(c.not(value.isNull), () => then(c.notNull(value)))

export const asDouble = (g: Emitter, value: Value): Code<number> =>
  value.form === 'float' ? value.code : c.exact.toDouble(g, c.asExact(value))

const addStates: Accumulator['merge'] = (g, [cell], [state]) => whenPresent(g, state, (value) => cell.add(value))

export const COUNT: Accumulator = {
  name: 'count',
  cells: () => [{ kind: 'count', type: BIGINT }],
  add: (_, [count]) => count.add(c.narrowValue(BIGINT, js`1`, 1)),
  merge: addStates,
}

export const COUNT_TRUE: Accumulator = {
  ...COUNT,
  name: 'count true',
  add: (_, [count], [condition]) => count.add(c.narrowValue(BIGINT, js`+${c.isTrue(condition)}`, 1)),
}

const WHOLE_NUMBERS = { kind: 'total', type: decimal(MAX_DECIMAL_PRECISION, 0) } as const

export const SUM: Accumulator = {
  name: 'sum',
  cells: ([type]) => [physicalOf(type) === 'float' ? { kind: 'total', type: DOUBLE } : WHOLE_NUMBERS],
  add: (_, [total], [value]) => total.add(value),
  merge: addStates,
}

/** For decimals so long that a total could pass 128 bits on the way: it is the first cell, plus the second times 2^64. */
export const LONG_SUM: Accumulator = {
  name: 'long sum',
  cells: () => [WHOLE_NUMBERS, WHOLE_NUMBERS],
  add(_, [low, high], [value]) {
    if (value.form !== 'wide' || value.bits <= 63) return low.add(value)
    const [l0, l1, l2, l3] = value.limbs
    low.add({ ...value, limbs: [l0, l1, c.ZERO, c.ZERO] })
    high.add({ ...value, limbs: [l2, l3, js`${l3} >> 31`, js`${l3} >> 31`] })
  },
  merge: (g, cells, states) => states.forEach((state, i) => whenPresent(g, state, (value) => cells[i].add(value))),
}

/** Keeps the first value of one argument, such as a setting that is meant to be the same in every row. */
export function firstOf(position: number): Accumulator {
  const offer = (g: Emitter, [cell, flag]: readonly Cell[], value: Value) =>
    g.when(c.or((flag ?? cell).load().isNull), () => {
      cell.store(value)
      flag?.store(c.booleanValue(c.TRUE))
    })
  return {
    name: `first ${position}`,
    cells(args) {
      // A nested value is costly to load, so a second cell says whether there is one.
      const types = physicalOf(args[position]) === 'nested' ? [args[position], BOOLEAN] : [args[position]]
      return types.map((type) => ({ kind: 'value', type }))
    },
    add: (g, cells, args) => offer(g, cells, args[position]),
    merge: (g, cells, [state]) => whenPresent(g, state, (value) => offer(g, cells, value)),
  }
}

/** Whether a value is to take the place of the extreme in a cell. */
export function replaces(g: Emitter, value: Value, comparison: '<' | '>', extreme: Cell): Code<boolean> {
  const kept = extreme.load()
  return c.or(kept.isNull, beats(g, value.type, value, comparison, c.notNull(kept)))
}

/** An accumulator of one value, into which a row and another state fold alike. */
export function folding(name: string, fold: (g: Emitter, cell: Cell, value: Value) => void): Accumulator {
  return {
    name,
    cells: ([type]) => [{ kind: 'value', type }],
    add: (g, [cell], [value]) => fold(g, cell, value),
    merge: (g, [cell], [state]) => whenPresent(g, state, (value) => fold(g, cell, value)),
  }
}

const extreme = (name: string, comparison: '<' | '>') =>
  folding(name, (g, cell, value) => g.when(replaces(g, value, comparison, cell), () => cell.store(value)))

export const MIN = extreme('min', '<')
export const MAX = extreme('max', '>')

/** Sums what `term` makes of each row. */
export const sumOf = (name: string, type: Type, term: (g: Emitter, args: readonly Value[]) => Value): Accumulator => ({
  name,
  cells: () => SUM.cells([type]),
  add: (g, [total], args) => total.add(term(g, args)),
  merge: addStates,
})
