import { didYouMean, notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction } from '../functions/index.js'
import { typeName, type Type } from '../types/index.js'
import { callableFunctions } from './session-values.js'

/** The names of what Presto or Trino has, and we lack. */
const LACKING = [
  /^(?:geometry_|line_(?:interpolate|locate)_point|spatial_partition)|bing_tile/,
  /^(?:convex_hull_agg|expand_envelope|flatten_geometry_collections|to_geometry|to_spherical_geography)$/,
  /^(?:from|to)_(?:encoded_polyline|geojson_geometry)$/,
  /^(?:bar|color|render|rgb|current_groups|enum_key)$/,
  /^(?:learn_\w+|classify|regress|features|evaluate_classifier_predictions)$/,
]

/** Says why a call does not resolve. */
export function noSuchFunction(declaredName: string, args: readonly Type[]): SqlError {
  const name = declaredName.replace(/^(?:presto|postgres) /, '')
  const types = args.map(typeName)
  const functions = callableFunctions()
  const overloads = functions.filter((info) => info.name === name).map((info) => `${name}(${info.args})`)
  if (overloads.length > 0 || name !== declaredName) {
    const expected = overloads.length > 0 ? `. Expected: ${overloads.join(', ')}` : ''
    const message = `Unexpected parameters (${types.join(', ')}) for function ${name}${expected}`
    return new SqlError('FUNCTION_NOT_FOUND', message)
  }
  if (kindOfFunction(name)) {
    const applied = types.length === 2 ? types.join(` ${name.toUpperCase()} `) : `${name}(${types.join(', ')})`
    return new SqlError('TYPE_MISMATCH', `Cannot apply operator: ${applied}`)
  }
  if (LACKING.some((names) => names.test(name))) return notSupported(`The function ${name}`)
  const names = functions.map((info) => info.name)
  return new SqlError('FUNCTION_NOT_FOUND', `Function '${name}' not registered${didYouMean(name, names)}`)
}
