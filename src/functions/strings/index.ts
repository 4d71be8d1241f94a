import type { Scalar } from '../declare.js'
import { STRINGS } from './basics.js'
import { FAIL } from './fail.js'
import { FORMATS } from './format/index.js'
import { LETTERS } from './letters.js'
import { LIKE } from './like.js'
import { OCCURRENCES } from './occurrences.js'
import { POSTGRES_REGEXPS } from './postgres.js'
import { REGEXPS } from './regexps.js'
import { SAMPLING } from './sampling.js'
import { SPLITS } from './split.js'
import { UNICODE } from './unicode.js'
import { WORDS } from './words.js'

export const STRING_FUNCTIONS: readonly Scalar[] = [
  ...STRINGS,
  ...LETTERS,
  ...OCCURRENCES,
  ...SPLITS,
  ...UNICODE,
  ...WORDS,
  ...REGEXPS,
  ...POSTGRES_REGEXPS,
  ...FORMATS,
  LIKE,
  SAMPLING,
  FAIL,
]
