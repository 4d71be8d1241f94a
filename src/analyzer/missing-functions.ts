import { didYouMean, notSupported, SqlError } from '../errors/index.js'
import { kindOfFunction, listFunctions } from '../functions/index.js'
import { typeName, type Type } from '../types/index.js'

/** What Presto or Trino has, and we lack. */
const LACKING = /^(?:st_|bing_tile)/

/** Says why a call does not resolve. */
export function noSuchFunction(declaredName: string, args: readonly Type[]): SqlError {
  const name = declaredName.replace(/^(?:presto|postgres) /, '')
  const types = args.map(typeName)
  const functions = listFunctions()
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
  if (LACKING.test(name)) return notSupported(`The function ${name}`)
  const names = functions.map((info) => info.name)
  return new SqlError('FUNCTION_NOT_FOUND', `Function '${name}' not registered${didYouMean(name, names)}`)
}
