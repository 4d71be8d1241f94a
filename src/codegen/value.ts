import { physicalOf, type Type } from '../types/index.js'
import type { SqlValue } from '../values/index.js'
import { and, FALSE, js, not, TRUE, ZERO, type Code } from './code.js'
import type { Emitter } from './emitter.js'
import type { VectorRef } from './vector-ref.js'

/**
 * An SQL value while code is being generated: the variables that will hold it. Its code is cheap and free of effects,
 * so it may be used any number of times. Where `isNull` is true, the rest is harmless but means nothing.
 */
interface Typed {
  readonly type: Type
  /** Absent when the value is never NULL. */
  readonly isNull?: Code<boolean>
}

export interface BooleanValue extends Typed {
  readonly form: 'boolean'
  readonly code: Code<boolean>
}

/** A whole number, never -0, with `-(2 ** bits) <= v < 2 ** bits` and `bits <= NARROW_BITS`. */
export interface NarrowValue extends Typed {
  readonly form: 'narrow'
  readonly code: Code<number>
  readonly bits: number
}

export type Limbs = readonly [Code<number>, Code<number>, Code<number>, Code<number>]

/** A whole number as four signed 32-bit limbs, the lowest first. */
export interface WideValue extends Typed {
  readonly form: 'wide'
  readonly limbs: Limbs
  readonly bits: number
}

export interface FloatValue extends Typed {
  readonly form: 'float'
  readonly code: Code<number>
}

export interface BytesValue extends Typed {
  readonly form: 'bytes'
  readonly bytes: Code<Uint8Array>
  readonly start: Code<number>
  readonly end: Code<number>
  /** Set when this is exactly one entry of a dictionary, so that work can be done once for each. */
  readonly entry?: { readonly dictionary: VectorRef; readonly code: Code<number> }
}

/** An array, map or row where it lies: a row of a list or struct vector. */
export interface NestedValue extends Typed {
  readonly form: 'nested'
  readonly vector: VectorRef
  readonly index: Code<number>
}

/** An array, map or row that an expression made. */
export interface BoxedValue extends Typed {
  readonly form: 'boxed'
  readonly code: Code<SqlValue>
}

/** An argument that is a lambda. */
export interface LambdaValue extends Typed {
  readonly form: 'lambda'
  /** Emits the body, here, on these arguments. */
  apply(args: readonly Value[]): Value
}

export type ExactValue = NarrowValue | WideValue
export type Value = BooleanValue | ExactValue | FloatValue | BytesValue | NestedValue | BoxedValue | LambdaValue

export const booleanValue = (code: Code<boolean>): BooleanValue => ({
  form: 'boolean',
  type: { kind: 'boolean' },
  code,
})
export const floatValue = (type: Type, code: Code<number>): FloatValue => ({ form: 'float', type, code })

export function narrowValue(type: Type, code: Code<number>, bits: number): NarrowValue {
  return { form: 'narrow', type, code, bits }
}

export function bytesValue(type: Type, bytes: Code<Uint8Array>, start: Code<number>, end: Code<number>): BytesValue {
  return { form: 'bytes', type, bytes, start, end }
}

function inForm<Form extends Value['form']>(...forms: Form[]) {
  return (value: Value) => {
    if (!(forms as string[]).includes(value.form)) throw new TypeError(`Expected ${forms[0]}, not ${value.form}`)
    return value as Extract<Value, { form: Form }>
  }
}

/** A value's form follows from its type; these tell the type checker so. */
export const asBoolean = inForm('boolean')
export const asExact = inForm('narrow', 'wide')
export const asFloat = inForm('float')
export const asBytes = inForm('bytes')
export const asLambda = inForm('lambda')

const NO_BYTES = new Uint8Array(0)

export function nullValue(g: Emitter, type: Type): Value {
  const isNull = TRUE
  if (type.kind === 'boolean') return { ...booleanValue(FALSE), isNull }
  switch (physicalOf(type)) {
    case 'exact':
      return { ...narrowValue(type, ZERO, 0), isNull }
    case 'float':
      return { ...floatValue(type, ZERO), isNull }
    case 'bytes':
      return { ...bytesValue(type, g.bind(NO_BYTES), ZERO, ZERO), isNull }
    case 'nested':
      return { form: 'boxed', type, code: js<null>`null`, isNull }
  }
}

/** The same value, in a branch where it has been found not to be NULL. */
export const notNull = <V extends Value>(value: V): V => (value.isNull ? { ...value, isNull: undefined } : value)

export const isTrue = (value: Value): Code<boolean> => and(not(value.isNull), asBoolean(value).code)
export const isFalse = (value: Value): Code<boolean> => and(not(value.isNull), not(asBoolean(value).code))
