import type { Scalar } from '../declare.js'
import { ACCESSORS } from './accessors.js'
import { CONSTRUCTORS } from './constructors.js'
import { OPERATIONS } from './operations.js'
import { RELATIONS } from './relations.js'

export const GEOMETRY_FUNCTIONS: readonly Scalar[] = [...CONSTRUCTORS, ...ACCESSORS, ...RELATIONS, ...OPERATIONS]
