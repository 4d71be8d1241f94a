import type { Type } from '../../types/index.js'
import { Registry, type FunctionInfo, type Signature } from '../overloads.js'
import type { WindowImplementation } from './declare.js'
import { NAVIGATION } from './navigation.js'
import { RANKING } from './ranking.js'

export { FALLBACK, NO_ROW, type Candidates, type WindowInput, type WindowRows } from './declare.js'

const registry = new Registry('window', [...RANKING, ...NAVIGATION])

export const isWindowFunction = (name: string): boolean => registry.has(name)
export const listWindowFunctions = (): FunctionInfo[] => registry.list()

/** Undefined if no overload takes these types. An aggregate with OVER is resolved as an aggregate. */
export function resolveWindowFunction(name: string, args: readonly Type[]): Signature | undefined {
  return registry.resolve(name, args)?.signature
}

export function windowImplementation(name: string, args: readonly Type[]): WindowImplementation {
  return registry.overloadOf(name, args)
}
