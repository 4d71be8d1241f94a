import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { BIGINT, decimal, DOUBLE, MAX_DECIMAL_PRECISION, physicalOf, type Type } from '../../types/index.js'
import type { Accumulator, Cell } from './declare.js'

const whenPresent = (g: Emitter, value: Value, then: (value: Value) => void) =>
  g.when(c.not(value.isNull), () => then(c.notNull(value)))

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

/** Keeps the first value, and then each that `replaces` the one kept. */
function keeping(name: string, replaces: (g: Emitter, value: Value, kept: Value) => Code<boolean>): Accumulator {
  const offer = (g: Emitter, cell: Cell, value: Value) => {
    const [key, kept] = [c.scalarKey(g, value), c.scalarKey(g, cell.load())]
    g.when(c.or(kept.isNull, replaces(g, key, kept)), () => cell.store(value))
  }
  return {
    name,
    cells: ([type]: readonly Type[]) => [{ kind: 'value', type }],
    add: (g, [cell], [value]) => offer(g, cell, value),
    merge: (g, [cell], [state]) => whenPresent(g, state, (value) => offer(g, cell, value)),
  }
}

/** NaN is the least or the greatest only where there is nothing else. */
const extreme = (name: string, comparison: '<' | '>') =>
  keeping(name, (g, value, kept) =>
    c.or(c.compare(g, value, comparison, kept), kept.form === 'float' ? js`${kept.code} !== ${kept.code}` : undefined),
  )

export const MIN = extreme('min', '<')
export const MAX = extreme('max', '>')
export const FIRST = keeping('first', () => c.FALSE)

/** The count, the mean and the sum of squared deviations, by Welford's method and Chan's way of merging. */
export const MOMENTS: Accumulator = {
  name: 'moments',
  cells: () => [
    { kind: 'value', type: DOUBLE },
    { kind: 'value', type: DOUBLE },
    { kind: 'value', type: DOUBLE },
  ],
  add: (g, cells, [value]) => mergeMoments(g, cells, [js`1`, c.asFloat(value).code, c.ZERO]),
  merge: (g, cells, states) =>
    whenPresent(g, states[0], () =>
      mergeMoments(
        g,
        cells,
        states.map((state) => c.asFloat(state).code),
      ),
    ),
}

function mergeMoments(
  g: Emitter,
  cells: readonly Cell[],
  [otherCount, otherMean, otherSquares]: readonly Code<number>[],
) {
  const [count, mean, squares] = cells.map((cell) => {
    const { isNull = c.FALSE, code } = c.asFloat(cell.load())
    return g.constant(js`${isNull} ? 0 : ${code}`)
  })
  const total = g.constant(js`${count} + ${otherCount}`)
  const delta = g.constant(js`${otherMean} - ${mean}`)
  const merged = [
    total,
    js`${mean} + ${delta} * ${otherCount} / ${total}`,
    js`${squares} + ${otherSquares} + ${delta} * (${delta} * ${otherCount} * ${count} / ${total})`,
  ]
  cells.forEach((cell, i) => cell.store(c.floatValue(DOUBLE, merged[i])))
}
