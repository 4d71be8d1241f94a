import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { DOUBLE } from '../../types/index.js'
import { whenPresent } from './accumulators.js'
import type { Accumulator, Cell } from './declare.js'

/**
 * Counts, means and sums of powers of deviations, by Welford's method and the ways of merging of Chan and Pébay. A row
 * is merged as a state of its own. The operations come in the order in which Presto rounds them for a row.
 */

export type Moments = readonly Code<number>[]
type Merge = (g: Emitter, mine: Moments, theirs: Moments) => Moments

export const floatsOf = (values: readonly Value[]): Moments => values.map((value) => c.asFloat(value).code)

/** The cells are the count, the mean of each argument, and `sums` more. */
function moments(name: string, sums: number, merge: Merge): Accumulator {
  const fold = (g: Emitter, cells: readonly Cell[], theirs: Moments) => {
    const mine = cells.map((cell) => {
      const { isNull = c.FALSE, code } = c.asFloat(cell.load())
      return g.constant(js`${isNull} ? 0 : ${code}`)
    })
    merge(g, mine, theirs).forEach((merged, i) => cells[i].store(c.floatValue(DOUBLE, merged)))
  }
  return {
    name,
    cells: (args) => Array.from({ length: 1 + args.length + sums }, () => ({ kind: 'value', type: DOUBLE })),
    add: (g, cells, args) => fold(g, cells, [js`1`, ...floatsOf(args), ...Array<Code<number>>(sums).fill(c.ZERO)]),
    merge: (g, cells, states) => whenPresent(g, states[0], () => fold(g, cells, floatsOf(states))),
  }
}

/** The mean of both sides, and how far theirs is from mine and from that. */
function mergeMeans(g: Emitter, mine: Code<number>, theirs: Code<number>, count: Code<number>, weight: Code<number>) {
  const before = g.constant(js`${theirs} - ${mine}`)
  const mean = g.constant(js`${mine} + ${before} / (${count} / ${weight})`)
  return { mean, before, after: g.constant(js`${theirs} - ${mean}`) }
}

/** The count, the mean and the sum of squared deviations. */
export const SPREAD = moments('spread', 1, (g, [a, meanA, squaresA], [b, meanB, squaresB]) => {
  const count = g.constant(js`${a} + ${b}`)
  const { mean, before, after } = mergeMeans(g, meanA, meanB, count, b)
  return [count, mean, js`${squaresA} + ${squaresB} + ${b} * ${before} * ${after}`]
})

/** For `y` and `x`: the count, their means, their sums of squared deviations, and the sum of the products of those. */
export const JOINT_SPREAD = moments('joint spread', 3, (g, mine, theirs) => {
  const weight = theirs[0]
  const count = g.constant(js`${mine[0]} + ${weight}`)
  const [y, x] = [1, 2].map((i) => mergeMeans(g, mine[i], theirs[i], count, weight))
  const products = (i: number, p: typeof x, q: typeof x) =>
    js`${mine[i]} + ${theirs[i]} + ${weight} * ${p.before} * ${q.after}`
  return [count, y.mean, x.mean, products(3, y, y), products(4, x, x), products(5, x, y)]
})

/** The count, the mean, and the sums of the second, third and fourth powers of the deviations. */
export const SHAPE = moments('shape', 3, (g, [a, meanA, a2, a3, a4], [b, meanB, b2, b3, b4]) => {
  const count = g.constant(js`${a} + ${b}`)
  const { mean, before: delta } = mergeMeans(g, meanA, meanB, count, b)
  const step = g.constant(js`${delta} / ${count}`)
  const stepSquared = g.constant(js`${step} * ${step}`)
  const gain = g.constant(js`${delta} * ${step} * ${a} * ${b}`)
  const third = js`${a3} + ${b3} + ${gain} * ${step} * (${a} - ${b}) + 3 * ${step} * (${a} * ${b2} - ${b} * ${a2})`
  const ofMeans = js`${gain} * ${stepSquared} * (${a} * ${a} - ${a} * ${b} + ${b} * ${b})`
  const ofSquares = js`6 * ${stepSquared} * (${a} * ${a} * ${b2} + ${b} * ${b} * ${a2})`
  const ofCubes = js`4 * ${step} * (${a} * ${b3} - ${b} * ${a3})`
  return [count, mean, js`${a2} + ${b2} + ${gain}`, third, js`${a4} + ${b4} + ${ofMeans} + ${ofSquares} + ${ofCubes}`]
})
