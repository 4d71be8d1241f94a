import { formatDouble, formatScientific } from '../../values/index.js'
import type { CastFinder } from '../casts/index.js'
import type { Scalar } from '../declare.js'
import { JSON_BASICS } from './basics.js'
import { EXTRACTIONS } from './extract.js'
import { castFromJson, type FractionText } from './from-json.js'
import { STANDARD_JSON } from './standard.js'
import { castToJson, type RowForm } from './to-json.js'

export const JSON_FUNCTIONS: readonly Scalar[] = [...JSON_BASICS, ...EXTRACTIONS, ...STANDARD_JSON]

function casts(rows: RowForm, fractionText: FractionText): CastFinder {
  return (from, to) => {
    if (to.kind === 'json') return castToJson(from, rows)
    return from.kind === 'json' ? castFromJson(to, fractionText) : undefined
  }
}

export const jsonCasts = casts('object', formatScientific)
export const prestoJsonCasts = casts('array', formatDouble)
