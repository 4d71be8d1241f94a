import * as c from '../../codegen/index.js'
import { js, type Code } from '../../codegen/index.js'
import { BIGINT } from '../../types/index.js'
import { folding } from './accumulators.js'
import { aggregate, theState } from './declare.js'

function bitwise(name: string, operator: (a: Code<number>, b: Code<number>) => Code<number>) {
  const bits = folding(name, (g, cell, value) => {
    const kept = c.asExact(cell.load())
    const [mine, theirs] = [c.exact.limbsOf(kept), c.exact.limbsOf(c.asExact(value))]
    const [low, high] = [0, 1].map((i) =>
      g.constant(js`${c.or(kept.isNull)} ? ${theirs[i]} : ${operator(mine[i], theirs[i])}`),
    )
    const sign = js`${high} >> 31`
    cell.store(c.exact.fromKnownLimbs(g, BIGINT, [low, high, sign, sign], 63))
  })
  return aggregate(`bitwise_${name}_agg`, `Bitwise ${name.toUpperCase()} of the values.`, {
    args: [BIGINT],
    returns: BIGINT,
    accumulators: [bits],
    finish: theState,
  })
}

export const BITWISE_AGGREGATES = [
  bitwise('and', (a, b) => js`${a} & ${b}`),
  bitwise('or', (a, b) => js`${a} | ${b}`),
  bitwise('xor', (a, b) => js`${a} ^ ${b}`),
]
