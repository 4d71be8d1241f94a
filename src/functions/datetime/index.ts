import type { Scalar } from '../declare.js'
import { DATE_FUNCTION } from './casts.js'
import { DURATION_FUNCTIONS } from './durations.js'
import { DATETIME_FIELDS } from './fields.js'
import { LEGACY_OPERATORS } from './intervals.js'
import { DATETIME_SEQUENCES } from './sequences.js'
import { DATETIME_TEXT } from './text.js'
import { DATETIME_UNITS } from './units.js'
import { ZONE_FUNCTIONS } from './zones.js'

export { datetimeCasts, legacyDatetimeCasts } from './casts.js'

export const DATETIME_FUNCTIONS: readonly Scalar[] = [
  ...DATETIME_FIELDS,
  ...DATETIME_UNITS,
  ...DATETIME_TEXT,
  ...ZONE_FUNCTIONS,
  ...DURATION_FUNCTIONS,
  ...LEGACY_OPERATORS,
  DATETIME_SEQUENCES,
  DATE_FUNCTION,
]
