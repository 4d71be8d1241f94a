import { bitsOfType, childTypes, holdsText, physicalOf, type FunctionType, type Type } from '../types/index.js'
import { ByteBuffer, encodeText, fromLimbs, type Exact, type SqlValue } from '../values/index.js'
import { boxBytes } from '../vector/index.js'
import { onlyWhen } from './branch.js'
import { arrayLiteral, js, not, TRUE, ZERO, type Code } from './code.js'
import type { Emitter } from './emitter.js'
import { exactLiteral, fromBoxedExact } from './exact.js'
import {
  booleanValue,
  bytesValue,
  floatValue,
  nullValue,
  type BytesValue,
  type NestedValue,
  type Value,
} from './value.js'

/** Between values in lanes and the `SqlValue`s that plain functions take and return. */

export function literalValue(g: Emitter, type: Type, value: SqlValue): Value {
  if (value === null) return nullValue(g, type)
  if (typeof value === 'boolean') return booleanValue(g.bind(value))
  switch (physicalOf(type)) {
    case 'exact':
      return exactLiteral(g, type, value as Exact)
    case 'float':
      return floatValue(type, g.hoist(js`+${g.bind(value)}`))
    case 'bytes': {
      const bytes = g.bind(typeof value === 'string' ? encodeText(value) : new Uint8Array(value as Uint8Array))
      return bytesValue(type, bytes, ZERO, g.hoist(js`${bytes}.length`))
    }
    case 'nested':
      return { form: 'boxed', type, code: g.bind(value) }
  }
}

export function box(g: Emitter, value: Value): Code<SqlValue> {
  if (value.isNull === TRUE) return js<null>`null`
  if (value.form === 'nested') return boxNested(g, value)
  const data = boxData(g, value)
  return value.isNull ? js<SqlValue>`${value.isNull} ? null : ${data}` : data
}

/** With code made for the vector, where `valueAt` would look at the kind of every part. */
function boxNested(g: Emitter, { type, vector, index, isNull }: NestedValue): Code<SqlValue> {
  const partsAt = (row: Code<number>) => childTypes(type).map((_, i) => box(g, vector.child(i).load(row)))
  const boxed = g.variable(js<SqlValue>`null`)
  g.when(not(isNull), () => {
    if (type.kind === 'row') return g.set(boxed, arrayLiteral(partsAt(index)))
    const { start, end } = vector.range(index)
    g.set(boxed, js`new Array(${end} - ${start})`)
    g.forRange(start, end, (entry) => {
      const parts = partsAt(entry)
      g.set(js<SqlValue>`${boxed}[${entry} - ${start}]`, type.kind === 'map' ? arrayLiteral(parts) : parts[0])
    })
  })
  return boxed
}

function boxData(g: Emitter, value: Exclude<Value, NestedValue>): Code<SqlValue> {
  switch (value.form) {
    case 'wide':
      return g.call(fromLimbs, ...value.limbs)
    case 'bytes':
      return g.call(boxBytes, g.bind(value.type), value.bytes, value.start, value.end)
    case 'lambda': {
      // A plain function gets a lambda as a callback over boxed values.
      const { parameters } = value.type as FunctionType
      const body = (args: readonly Code<SqlValue>[]) =>
        box(g, value.apply(args.map((arg, i) => unboxNullable(g, parameters[i], arg))))
      return g.closure(parameters.length, body) as Code as Code<SqlValue>
    }
    default:
      return value.code
  }
}

export function unboxNullable(g: Emitter, type: Type, boxed: Code<SqlValue>, bits?: number): Value {
  const code = g.constant(boxed)
  return onlyWhen(g, type, js`${code} !== null`, () => unbox(g, type, code, bits))
}

/** Takes a boxed value that is not NULL. `bits` may promise a narrower lane than the type's. */
export function unbox(g: Emitter, type: Type, boxed: Code<SqlValue>, bits = bitsOfType(type)): Value {
  const code = g.constant(boxed)
  if (type.kind === 'boolean') return booleanValue(code as Code<boolean>)
  switch (physicalOf(type)) {
    case 'exact':
      return fromBoxedExact(g, type, code as Code<Exact>, bits)
    case 'float':
      return floatValue(type, code as Code<number>)
    case 'nested':
      return { form: 'boxed', type, code }
    case 'bytes':
      if (!holdsText(type)) return bytesValue(type, code as Code<Uint8Array>, ZERO, js`${code}.length`)
      return buildBytes(g, type, (buffer) => g.run(js`${buffer}.appendText(${code})`))
  }
}

/** A string that `fill` appends to an empty buffer. It lasts until this place in the loop runs again. */
export function buildBytes(g: Emitter, type: Type, fill: (buffer: Code<ByteBuffer>) => void): BytesValue {
  const buffer = g.bind(new ByteBuffer())
  g.set(js`${buffer}.length`, ZERO)
  fill(buffer)
  return bytesValue(type, g.constant(js<Uint8Array>`${buffer}.bytes`), ZERO, g.constant(js`${buffer}.length`))
}
