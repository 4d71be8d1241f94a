import { unlessNull } from '../codegen/index.js'
import { INTEGER, physicalOf, type Type } from '../types/index.js'
import { parseTimestamp, unparsable, type Exact } from '../values/index.js'
import { castFromText, castToText, plainText } from './casts/text.js'
import { findCast, type CastFinder } from './casts/index.js'
import { hidden } from './declare.js'
import { precisionOf } from './datetime/intervals.js'
import { ANY, INTEGRAL, T } from './overloads.js'
import { ALREADY_WHOLE, ROUND } from './math/rounding.js'

/** The other families answer as Trino does. These are for where Presto answers the same call otherwise. */

function legacyTimestamp(type: Type, text: string): Exact {
  const ticks = parseTimestamp(text, precisionOf(type), true)
  if (ticks === undefined) throw unparsable(type, text)
  return ticks
}

/** Presto writes `100.0` for Trino's `1.0E2`, and lets such text be longer than its varchar(n). */
const prestoCasts: CastFinder = (from, to) => {
  if (from.kind === 'varchar' && to.kind === 'timestamp') return castFromText(legacyTimestamp)
  return to.kind === 'varchar' && physicalOf(from) !== 'bytes' ? castToText(plainText) : undefined
}

export const PRESTO_VARIANTS = [
  // Takes the value, and a NULL of the type that it is to become.
  hidden('presto cast', {
    args: [ANY, T],
    returns: T,
    acceptsNulls: true,
    emit: (g, [value], { args: [from, to] }) =>
      unlessNull(g, to, [value], ([present]) => findCast(from, to, prestoCasts)!(g, present, from, to)),
  }),
  // Leaves an integer as it is, even for negative places.
  hidden('presto round', { ...ALREADY_WHOLE, args: [INTEGRAL, INTEGER] }, ...ROUND.overloads),
]
