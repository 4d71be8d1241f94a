import * as c from '../../codegen/index.js'
import { js, type Code, type Emitter, type Value } from '../../codegen/index.js'
import { VARBINARY } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import type { Accumulator, AggregateImplementation, AggregateSite, StateBuffer } from './declare.js'

/** What the aggregates share whose state is a buffer, which ordinary code reads and changes. */

interface BufferSteps {
  readonly acceptsNulls?: boolean
  add(g: Emitter, state: Code<StateBuffer>, args: readonly Value[], site: AggregateSite): void
  /** `other` is never empty. */
  merge(state: StateBuffer, other: Uint8Array): void
}

export function viewOf(value: Value): Code<Uint8Array> {
  const { bytes, start, end } = c.asBytes(value)
  return js`${bytes}.subarray(${start}, ${end})`
}

function isFilled(state: Value): Code<boolean> {
  const { isNull, start, end } = c.asBytes(state)
  return c.and(c.not(isNull), js`${end} > ${start}`)
}

export function buffered(name: string, { acceptsNulls, add, merge }: BufferSteps): Accumulator {
  return {
    name,
    acceptsNulls,
    cells: () => [{ kind: 'buffer', type: VARBINARY }],
    add: (g, [cell], args, site) => add(g, g.constant(cell.buffer()), args, site),
    merge: (g, [cell], [other]) => g.when(isFilled(other), () => g.run(g.call(merge, cell.buffer(), viewOf(other)))),
  }
}

/** Takes a buffer, which it must not change, and the boxed cells of any further accumulators. */
type Reader = (state: Uint8Array, ...others: never[]) => SqlValue

/** Makes the result in ordinary code. It is `ofNoRows` where the buffer is empty. */
export function fromBuffer(
  prepare: (site: AggregateSite) => Reader,
  ofNoRows: SqlValue = null,
): AggregateImplementation['finish'] {
  return (g, [state, ...others], site) => {
    const read = prepare(site) as (state: Uint8Array, ...others: SqlValue[]) => SqlValue
    const result = g.call(read, viewOf(state), ...others.map((other) => c.box(g, other)))
    return c.unboxNullable(g, site.returns, js`${isFilled(state)} ? ${result} : ${g.bind(ofNoRows)}`)
  }
}
