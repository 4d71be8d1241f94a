import type { Scalar } from '../declare.js'

export const GEOMETRY_FUNCTIONS: readonly Scalar[] = []
