import type { CastFinder } from '../casts/index.js'
import type { Scalar } from '../declare.js'

export const NETWORK_FUNCTIONS: readonly Scalar[] = []

export const networkCasts: CastFinder = () => undefined
