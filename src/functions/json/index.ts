import type { CastFinder } from '../casts/index.js'
import type { Scalar } from '../declare.js'

export const JSON_FUNCTIONS: readonly Scalar[] = []

export const jsonCasts: CastFinder = () => undefined
