import { childTypes, type Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import { box, unboxNullable } from './boxing.js'
import { js, type Code } from './code.js'
import type { Emitter } from './emitter.js'
import type { Value } from './value.js'

/** Reading arrays, maps and rows that are not NULL, where they lie: in a vector, or boxed. */

export interface List {
  readonly length: Code<number>
  /** Counts from 0. Part 0 is an array's element or a map's key, and part 1 a map's value. */
  at(index: Code<number>, part?: number): Value
}

export function listOf(g: Emitter, value: Value, type: Type = value.type): List {
  const types = childTypes(type)
  if (value.form === 'nested') {
    const { start, end } = value.vector.range(value.index)
    return {
      length: g.constant(js`${end} - ${start} | 0`),
      at: (i, part = 0) => ({
        ...value.vector.child(part).load(g.constant(js`${start} + ${i} | 0`)),
        type: types[part],
      }),
    }
  }
  const items = g.constant(box(g, { ...value, isNull: undefined }))
  return {
    length: js`${items}.length`,
    at: (i, part = 0) =>
      unboxNullable(g, types[part], type.kind === 'map' ? js`${items}[${i}][${part}]` : js`${items}[${i}]`),
  }
}

export function fieldOf(g: Emitter, row: Value, index: number, type: Type): Value {
  if (row.form === 'nested') return { ...row.vector.child(index).load(row.index), type }
  return unboxNullable(g, type, js<SqlValue>`${box(g, { ...row, isNull: undefined })}[${index}]`)
}
