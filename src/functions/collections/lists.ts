import {
  box,
  arrayLiteral,
  js,
  listOf,
  unbox,
  VectorRef,
  ZERO,
  type Code,
  type Emitter,
  type List,
  type Value,
} from '../../codegen/index.js'
import { SqlError } from '../../errors/index.js'
import { childTypes, physicalOf, type Type } from '../../types/index.js'
import type { SqlValue } from '../../values/index.js'
import { vectorOf } from '../../vector/index.js'
import { hidden, type CallSite, type Scalar } from '../declare.js'
import { invalidArgument } from '../numeric.js'
import { arrayPattern, COMPARABLE, derived, mapPattern, T, V, type Pattern } from '../overloads.js'

/** What the functions of arrays and maps share. */

export type Items = readonly SqlValue[]
export type Entry = readonly [key: SqlValue, value: SqlValue]
export type Entries = readonly Entry[]

export const ARRAY = arrayPattern(T)
export const COMPARABLE_ARRAY = arrayPattern(COMPARABLE)
export const MAP = mapPattern(COMPARABLE, V)

export const KEYS = 0
export const VALUES = 1

/** An array's element type, or a map's key type. */
export const elementOf = (type: Type): Type => childTypes(type)[0]

export const holdsNull = (value: SqlValue): boolean => value === null || (Array.isArray(value) && value.some(holdsNull))

/** Presto knows the name and the type, and so calls a concatenation of one thing a bad argument. */
export function refuseSingle(name: string, parameter: Pattern): Scalar {
  const refuse = (): never => {
    throw invalidArgument(`There must be two or more arguments to ${name}`)
  }
  return hidden(name, { args: [parameter], returns: derived(parameter.text, refuse), impl: refuse })
}

export interface Elements extends List {
  /** For a part that goes into a result unchanged. */
  boxedAt(index: Code<number>, part?: number): Code<SqlValue>
}

/** The array or map that is a call's argument at `position`. */
export function elementsOf(g: Emitter, args: readonly Value[], site: CallSite, position = 0): Elements {
  const [type, literal] = [site.args[position], site.literals[position]]
  // A literal is read from a vector, so that its strings are encoded once and its numbers have a narrow lane.
  const vector = literal && vectorOf(type, [literal])
  const value = vector ? new VectorRef(g, type, () => vector).load(ZERO) : args[position]
  const list = listOf(g, value, type)
  const boxed = literal ? args[position] : value
  return {
    ...list,
    boxedAt(index, part = 0) {
      if (boxed.form !== 'boxed') return g.constant(box(g, list.at(index, part)))
      return type.kind === 'map' ? js`${boxed.code}[${index}][${part}]` : js`${boxed.code}[${index}]`
    },
  }
}

/** The array or map of what `visit` pushes for each index below `count`. */
export function collect(
  g: Emitter,
  type: Type,
  count: Code<number>,
  visit: (index: Code<number>, push: (item: Code<SqlValue>) => void) => void,
): Value {
  const items = g.constant(arrayLiteral<SqlValue>([]))
  const mayBeLarge = childTypes(type).some((part) => ['nested', 'bytes'].includes(physicalOf(part)))
  const size = mayBeLarge ? g.variable(ZERO) : undefined
  g.forRange(ZERO, count, (index) =>
    visit(index, (made) => {
      const item = g.constant(made)
      if (size) g.set(size, g.call(checkedSize, js`${size} + ${g.call(sizeOf, item)}`))
      g.run(js`${items}.push(${item})`)
    }),
  )
  return unbox(g, type, items)
}

export const WORD_BYTES = 8

/** Results are built on the heap, and nesting or doubling them would soon exhaust it. */
const MAX_RESULT_BYTES = 64 * 2 ** 20

export function checkedSize(bytes: number): number {
  if (bytes <= MAX_RESULT_BYTES) return bytes
  throw new SqlError('EXCEEDED_FUNCTION_MEMORY_LIMIT', `A result may take at most ${MAX_RESULT_BYTES} bytes`)
}

/** Roughly the bytes that a value takes in a vector. */
export function sizeOf(value: SqlValue): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length
  if (typeof value !== 'object' || value === null) return WORD_BYTES
  let size = WORD_BYTES
  for (const part of value) size += sizeOf(part)
  return size
}
