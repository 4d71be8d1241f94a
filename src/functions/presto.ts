import { unlessNull } from '../codegen/index.js'
import { INTEGER, physicalOf } from '../types/index.js'
import { castToText, plainText } from './casts/text.js'
import { findCast, type CastFinder } from './casts/index.js'
import { hidden } from './declare.js'
import { legacyDatetimeCasts } from './datetime/index.js'
import { prestoJsonCasts } from './json/index.js'
import { prestoNetworkCasts } from './network/index.js'
import { ANY, INTEGRAL, T } from './overloads.js'
import { ALREADY_WHOLE, ROUND } from './math/rounding.js'

/** The other families answer as Trino does. These are for where Presto answers the same call otherwise. */

/** Presto writes `100.0` for Trino's `1.0E2`, and lets such text be longer than its varchar(n). */
const prestoCasts: CastFinder = (from, to) => {
  const toText = to.kind === 'varchar' && physicalOf(from) !== 'bytes'
  return (
    prestoJsonCasts(from, to) ??
    prestoNetworkCasts(from, to) ??
    legacyDatetimeCasts(from, to) ??
    (toText ? castToText(plainText) : undefined)
  )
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
