import type { CastFinder } from '../casts/index.js'
import type { Scalar } from '../declare.js'

export const SKETCH_FUNCTIONS: readonly Scalar[] = []

export const sketchCasts: CastFinder = () => undefined
