import type { Scalar } from '../declare.js'

export const BINARY_FUNCTIONS: readonly Scalar[] = []
