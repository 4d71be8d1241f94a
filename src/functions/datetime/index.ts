import type { CastFinder } from '../casts/index.js'
import type { Scalar } from '../declare.js'
import { DATETIME_FIELDS } from './fields.js'
import { DATETIME_UNITS } from './units.js'

export const DATETIME_FUNCTIONS: readonly Scalar[] = [...DATETIME_FIELDS, ...DATETIME_UNITS]

export const datetimeCasts: CastFinder = () => undefined
