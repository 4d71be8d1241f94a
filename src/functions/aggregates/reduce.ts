import * as c from '../../codegen/index.js'
import type { Emitter, Value } from '../../codegen/index.js'
import { lambdaPattern, T, variable } from '../overloads.js'
import { whenPresent } from './accumulators.js'
import { aggregate, theState, type Accumulator } from './declare.js'

/** Takes `otherwise` where the state is NULL, and otherwise what `update` makes of the state. */
const updated = (g: Emitter, state: Value, update: (state: Value) => Value, otherwise: Value) =>
  c.choose(g, state.type, (give) =>
    g.when(
      c.not(state.isNull),
      () => give(update(c.notNull(state))),
      () => give(otherwise),
    ),
  )

const REDUCTION: Accumulator = {
  name: 'reduction',
  cells: ([, type]) => [{ kind: 'value', type }],
  add(g, [cell], [value, initial], { lambdas: [input] }) {
    const state = updated(g, cell.load(), (kept) => kept, initial)
    cell.store(input.apply([state, value]))
  },
  merge: (g, [cell], [state], { lambdas: [, combine] }) =>
    whenPresent(g, state, (other) =>
      cell.store(updated(g, cell.load(), (kept) => combine.apply([kept, other]), other)),
    ),
}

const S = variable('S', (type) => (type.kind === 'function' ? undefined : type))

export const REDUCE_AGG = aggregate('reduce_agg', 'Folds the values into a state, and combines such states.', {
  args: [T, S, lambdaPattern([S, T], S), lambdaPattern([S, S], S)],
  returns: S,
  accumulators: [REDUCTION],
  finish: theState,
})
