import type { Scalar } from '../declare.js'
import { ACCESS } from './access.js'
import { JOINS } from './join.js'
import { LAMBDAS } from './lambdas.js'
import { MAPS } from './maps.js'
import { ORDERING } from './ordering.js'
import { POSTGRES_MEANINGS } from './postgres.js'
import { SEARCHES } from './search.js'
import { SETS } from './sets.js'
import { SHAPES } from './shapes.js'
import { SUMS } from './sums.js'

export const COLLECTION_FUNCTIONS: readonly Scalar[] = [
  ...ACCESS,
  ...JOINS,
  ...LAMBDAS,
  ...MAPS,
  ...ORDERING,
  ...POSTGRES_MEANINGS,
  ...SEARCHES,
  ...SETS,
  ...SHAPES,
  ...SUMS,
]
