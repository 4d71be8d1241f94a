import type { Scalar } from '../declare.js'
import { ARITHMETIC } from './arithmetic.js'
import { MATH } from './basics.js'
import { ROUNDING } from './rounding.js'

export const MATH_FUNCTIONS: readonly Scalar[] = [...ARITHMETIC, ...MATH, ...ROUNDING]
