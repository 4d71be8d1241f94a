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

export const SUM: Accumulator = {
  name: 'sum',
  cells: ([type]) => [
    { kind: 'total', type: physicalOf(type) === 'float' ? DOUBLE : decimal(MAX_DECIMAL_PRECISION, 0) },
  ],
  add: (_, [total], [value]) => total.add(value),
  merge: addStates,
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
