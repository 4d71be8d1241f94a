import { PRESTO_NUMBER_CASTS } from '../casts/numbers.js'
import type { Scalar } from '../declare.js'
import { ARITHMETIC } from './arithmetic.js'
import { MATH } from './basics.js'
import { BITWISE } from './bitwise.js'
import { DISTRIBUTION_FUNCTIONS } from './distributions.js'
import { POSTGRES_MATH } from './postgres.js'
import { RANDOM } from './random.js'
import { ROUNDING } from './rounding.js'
import { STATISTICS } from './statistics.js'

export const MATH_FUNCTIONS: readonly Scalar[] = [
  ...ARITHMETIC,
  ...MATH,
  ...ROUNDING,
  ...BITWISE,
  ...RANDOM,
  ...STATISTICS,
  ...DISTRIBUTION_FUNCTIONS,
  ...POSTGRES_MATH,
  PRESTO_NUMBER_CASTS,
]
