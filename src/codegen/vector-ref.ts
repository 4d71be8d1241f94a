import { childTypes, type Type } from '../types/index.js'
import type * as vector from '../vector/index.js'
import { js, ZERO, type Code } from './code.js'
import type { Emitter } from './emitter.js'
import { booleanValue, bytesValue, floatValue, narrowValue, nullValue, type Value } from './value.js'

/** Every member that any kind of vector has. */
type Members = Omit<vector.NarrowVector, 'kind'> &
  Omit<vector.WideVector, 'kind'> &
  Omit<vector.BytesVector, 'kind'> &
  Omit<vector.ListVector, 'kind'> &
  Omit<vector.DictionaryVector, 'kind'> &
  Omit<vector.ConstantVector, 'kind'>

type ArrayName = 'nulls' | 'values' | 'limbs' | 'offsets' | 'bytes' | 'codes'

/** All that generated code depends on: two vectors of the same shape can use the same loop. */
export function shapeOf(vector: vector.Vector): string {
  if (vector.kind === 'constant') return `=${shapeOf(vector.value)}`
  const nullable = vector.nulls ? '?' : ''
  switch (vector.kind) {
    case 'narrow':
      return `${vector.values.BYTES_PER_ELEMENT}:${vector.bits}${nullable}`
    case 'wide':
      return `wide${vector.width}${nullable}`
    case 'dictionary':
      return `codes${vector.codes.BYTES_PER_ELEMENT}${nullable}`
    case 'list':
    case 'struct':
      return `(${vector.children.map(shapeOf).join()})${nullable}`
    default:
      return vector.kind + nullable
  }
}

/** The vector that a loop will read. Each time the loop runs it may be another, but always one of the same shape. */
export class VectorRef {
  readonly #arrays = new Map<ArrayName, Code>()
  readonly #parts = new Map<string | number, VectorRef>()

  constructor(
    private readonly g: Emitter,
    readonly type: Type,
    readonly get: () => vector.Vector,
  ) {}

  #members(): Members {
    return this.get() as unknown as Members
  }

  #element(name: ArrayName, index: Code<number>): Code<number> {
    return js`${this.#array(name)}[${index}]`
  }

  #array(name: ArrayName): Code {
    let array = this.#arrays.get(name)
    if (!array) this.#arrays.set(name, (array = this.g.read(() => this.#members()[name])))
    return array
  }

  #part(key: string | number, type: Type, get: () => vector.Vector): VectorRef {
    let part = this.#parts.get(key)
    if (!part) this.#parts.set(key, (part = new VectorRef(this.g, type, get)))
    return part
  }

  /** An array's elements, a map's keys or values, or a row's field. */
  child(index: number): VectorRef {
    return this.#part(index, childTypes(this.type)[index], () => this.#members().children[index])
  }

  /** Where row `index` of a list or bytes vector starts and ends. */
  range(index: Code<number>): { start: Code<number>; end: Code<number> } {
    const start = this.g.constant(this.#element('offsets', index))
    return { start, end: this.g.constant(this.#element('offsets', js`${index} + 1`)) }
  }

  load(index: Code<number>): Value {
    const vector = this.get()
    if (vector.kind === 'constant') return this.#part('value', this.type, () => this.#members().value).load(ZERO)
    if (this.type.kind === 'unknown') return nullValue(this.g, this.type)
    const value = this.#loadData(vector, index)
    if (!vector.nulls) return value
    return { ...value, isNull: this.g.constant(js<boolean>`${this.#element('nulls', index)} !== 0`) }
  }

  #loadData(vector: vector.FlatVector | vector.DictionaryVector, index: Code<number>): Value {
    const { g, type } = this
    switch (vector.kind) {
      case 'narrow': {
        const code = g.constant(this.#element('values', index))
        return type.kind === 'boolean' ? booleanValue(js`${code} !== 0`) : narrowValue(type, code, vector.bits)
      }
      case 'float':
        return floatValue(type, g.constant(this.#element('values', index)))
      case 'wide': {
        const limb = (i: number) => g.constant(this.#element('limbs', js`${index} * ${vector.width} + ${i}`))
        const [low, high] = [limb(0), limb(1)]
        const sign = js`${high} >> 31`
        return vector.width === 2
          ? { form: 'wide', type, bits: 63, limbs: [low, high, sign, sign] }
          : { form: 'wide', type, bits: 127, limbs: [low, high, limb(2), limb(3)] }
      }
      case 'bytes':
        return this.#bytesAt(index)
      case 'dictionary': {
        const dictionary = this.#part('dictionary', type, () => this.#members().dictionary)
        const code = g.constant(this.#element('codes', index))
        return { ...dictionary.#bytesAt(code), entry: { dictionary, code } }
      }
      case 'list':
      case 'struct':
        return { form: 'nested', type, vector: this, index }
    }
  }

  // The offsets are read where they are used, which for a dictionary's entry is often nowhere.
  #bytesAt(index: Code<number>) {
    const bytes = this.#array('bytes') as Code<Uint8Array>
    return bytesValue(this.type, bytes, this.#element('offsets', index), this.#element('offsets', js`${index} + 1`))
  }
}
