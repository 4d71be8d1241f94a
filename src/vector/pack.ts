import type { Allocator, ArrayClass } from './allocator.js'
import { flatten, slice } from './kernels.js'
import type { Batch, BytesVector, Codes, FlatVector, Lane, Vector } from './vector.js'

/**
 * A batch as one block of bytes with no pointers, which is how it lies in the cache, between pipelines and on disk:
 * a header of 32-bit integers, then each array on an 8-byte boundary. It never outlives the process.
 */

const KINDS = ['narrow', 'wide', 'float', 'bytes', 'list', 'struct', 'dictionary', 'constant'] as const

type AnyArray = Lane | Codes
const CLASSES: ArrayClass<AnyArray>[] = [Int8Array, Int16Array, Int32Array, Float64Array, Uint8Array, Uint16Array]

const aligned = (bytes: number): number => Math.ceil(bytes / 8) * 8

/** Measures a batch, so that its block can be found before anything is copied. */
export class Packer {
  readonly size: number
  readonly #header: number[] = [0]
  readonly #arrays: AnyArray[] = []

  /** `scratch` must last until `writeTo`. */
  constructor(
    batch: Batch,
    private readonly scratch: Allocator,
  ) {
    this.#header.push(batch.length)
    this.#vectors(batch.columns)
    this.#header[0] = this.#header.length
    this.#arrays.unshift(Int32Array.from(this.#header))
    this.size = this.#arrays.reduce((sum, array) => sum + aligned(array.byteLength), 0)
  }

  writeTo(block: Uint8Array): void {
    let at = 0
    for (const { buffer, byteOffset, byteLength } of this.#arrays) {
      block.set(new Uint8Array(buffer, byteOffset, byteLength), at)
      at += aligned(byteLength)
    }
  }

  #array(array: AnyArray): void {
    this.#header.push(CLASSES.indexOf(array.constructor as ArrayClass<AnyArray>), array.length)
    this.#arrays.push(array)
  }

  #vectors(vectors: readonly Vector[]): void {
    this.#header.push(vectors.length)
    for (const vector of vectors) this.#vector(vector)
  }

  #vector(vector: Vector): void {
    const { length } = vector
    if (vector.kind === 'dictionary' && vector.dictionary.length > length) vector = flatten(vector, this.scratch)
    this.#header.push(KINDS.indexOf(vector.kind), length)
    if (vector.kind === 'constant') return this.#vector(slice(vector.value, 0, 1))
    const hasNulls = vector.nulls?.includes(1)
    this.#header.push(hasNulls ? 1 : 0)
    if (vector.nulls && hasNulls) this.#array(vector.nulls.subarray(0, length))
    switch (vector.kind) {
      case 'narrow':
        this.#header.push(vector.bits)
        return this.#array(vector.values.subarray(0, length))
      case 'float':
        return this.#array(vector.values.subarray(0, length))
      case 'wide':
        this.#header.push(vector.width)
        return this.#array(vector.limbs.subarray(0, length * vector.width))
      case 'dictionary':
        this.#array(vector.codes.subarray(0, length))
        return this.#vector(vector.dictionary)
      case 'struct':
        return this.#vectors(vector.children)
    }
    const [start, end] = [vector.offsets[0], vector.offsets[length]]
    this.#array(this.#fromZero(vector.offsets.subarray(0, length + 1)))
    if (vector.kind === 'bytes') this.#array(vector.bytes.subarray(start, end))
    else this.#vectors(vector.children.map((child) => slice(child, start, end)))
  }

  #fromZero(offsets: Int32Array): Int32Array {
    const first = offsets[0]
    if (first === 0) return offsets
    const shifted = this.scratch.allocate(Int32Array, offsets.length)
    for (let i = 0; i < offsets.length; i++) shifted[i] = offsets[i] - first
    return shifted
  }
}

/** Vectors that look into the block, without a copy. */
export function unpack({ buffer, byteOffset }: Uint8Array): Batch {
  const header = new Int32Array(buffer, byteOffset, new Int32Array(buffer, byteOffset, 1)[0])
  let word = 1
  let at = byteOffset + aligned(header.byteLength)
  const next = () => header[word++]
  const array = <A extends AnyArray>(): A => {
    const view = new CLASSES[next()](buffer, at, next())
    at += aligned(view.byteLength)
    return view as A
  }
  const vectors = (): Vector[] => Array.from({ length: next() }, vector)
  const vector = (): Vector => {
    const kind = KINDS[next()]
    const length = next()
    if (kind === 'constant') return { kind, length, value: vector() as FlatVector }
    const nulls = next() ? array<Uint8Array>() : undefined
    switch (kind) {
      case 'narrow':
        return { kind, length, nulls, bits: next(), values: array() }
      case 'float':
        return { kind, length, nulls, values: array() }
      case 'wide':
        return { kind, length, nulls, width: next() as 2 | 4, limbs: array() }
      case 'bytes':
        return { kind, length, nulls, offsets: array(), bytes: array() }
      case 'list':
        return { kind, length, nulls, offsets: array(), children: vectors() }
      case 'struct':
        return { kind, length, nulls, children: vectors() }
      case 'dictionary':
        return { kind, length, nulls, codes: array(), dictionary: vector() as BytesVector }
    }
  }
  return { length: next(), columns: vectors() }
}
