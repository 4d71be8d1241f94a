import type { Scalar } from '../declare.js'
import { STRINGS } from './basics.js'
import { LIKE } from './like.js'

export const STRING_FUNCTIONS: readonly Scalar[] = [...STRINGS, LIKE]
