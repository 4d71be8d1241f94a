import type { Type } from '../types/index.js'
import { FALSE, js, not, or, TRUE, ZERO, type Code } from './code.js'
import { box } from './boxing.js'
import type { Block, Emitter } from './emitter.js'
import { limbsOf } from './exact.js'
import * as values from './value.js'
import type { Value } from './value.js'

/**
 * A value that depends on control flow. `body` emits any branches and calls `give` in each with that branch's value;
 * where none runs, the result is unspecified. The result has the widest lane of the branches.
 */
export function choose(g: Emitter, type: Type, body: (give: (value: Value) => void) => void): Value {
  const declarations = g.mark()
  const branches: { place: Block; value: Value }[] = []
  body((value) => branches.push({ place: g.mark(), value }))

  type Branches = typeof branches
  const merged = <T>(from: Branches, initial: Code<T>, part: (value: Value) => Code<T>): Code<T> => {
    const variable = g.within(declarations, () => g.variable(initial))
    for (const { place, value } of from) g.within(place, () => g.set(variable, part(value)))
    return variable
  }
  const present = branches.filter(({ value }) => value.isNull !== TRUE)
  const empty = values.nullValue(g, type)
  if (present.length === 0) return empty
  const isNull = branches.some(({ value }) => value.isNull)
    ? merged(branches, FALSE, (value) => value.isNull ?? FALSE)
    : undefined
  const number = (part: (value: Value) => Code<number>) => merged(present, ZERO, part)
  const only = present.length === 1 ? present[0].value : undefined

  switch (empty.form) {
    case 'boolean':
      return { ...empty, isNull, code: merged(present, FALSE, (value) => values.asBoolean(value).code) }
    case 'float':
      return { ...empty, isNull, code: number((value) => values.asFloat(value).code) }
    case 'bytes': {
      const entry = only && values.asBytes(only).entry
      return {
        ...empty,
        isNull,
        bytes: merged(present, empty.bytes, (value) => values.asBytes(value).bytes),
        start: number((value) => values.asBytes(value).start),
        end: number((value) => values.asBytes(value).end),
        entry: entry && { dictionary: entry.dictionary, code: number(() => entry.code) },
      }
    }
    case 'narrow':
    case 'wide': {
      const bits = present.reduce((most, { value }) => Math.max(most, values.asExact(value).bits), 0)
      if (present.every(({ value }) => value.form === 'narrow')) {
        return { form: 'narrow', type, isNull, bits, code: number((value) => (value as values.NarrowValue).code) }
      }
      const limb = (i: number) => number((value) => limbsOf(values.asExact(value))[i])
      return { form: 'wide', type, isNull, bits, limbs: [limb(0), limb(1), limb(2), limb(3)] }
    }
    default:
      if (only?.form === 'nested') return { ...only, type, isNull, index: number(() => only.index) }
      return { form: 'boxed', type, isNull, code: merged(present, js<null>`null`, (value) => box(g, value)) }
  }
}

/** `compute` where the condition holds, and NULL elsewhere. */
export function onlyWhen(g: Emitter, type: Type, condition: Code<boolean>, compute: () => Value): Value {
  if (condition === TRUE) return compute()
  if (condition === FALSE) return values.nullValue(g, type)
  return choose(g, type, (give) =>
    g.when(
      condition,
      () => give(compute()),
      () => give(values.nullValue(g, type)),
    ),
  )
}

/** NULL if any argument is; otherwise what `compute` makes of them. */
export function unlessNull(g: Emitter, type: Type, args: readonly Value[], compute: (args: Value[]) => Value): Value {
  if (args.some((arg) => arg.isNull === TRUE)) return values.nullValue(g, type)
  return onlyWhen(g, type, not(or(...args.map((arg) => arg.isNull))), () => compute(args.map(values.notNull)))
}
