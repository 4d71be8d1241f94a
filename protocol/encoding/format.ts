import type { RowEncoder } from '../../src/spi/index.js'
import { ByteBuffer, readLimbs, type Exact } from '../../src/values/index.js'
import { isNullAt, type FlatVector, type NarrowVector, type Vector, type WideVector } from '../../src/vector/index.js'

/** Appends the value in a row that is not NULL. */
export type Writer = (out: ByteBuffer, row: number) => void

/** How the values of one type look on the wire. It is chosen once a query, and makes a writer once a batch. */
export type Format = (vector: FlatVector) => Writer

export interface Column {
  readonly nulls: Uint8Array | undefined
  readonly write: Writer
}

/** Applies a format to a vector of any kind, so that formats need know only flat ones. */
export function columnOf(vector: Vector, format: Format): Column {
  switch (vector.kind) {
    case 'dictionary': {
      const { nulls, codes } = vector
      const writeEntry = format(vector.dictionary)
      return { nulls, write: (out, row) => writeEntry(out, codes[row]) }
    }
    case 'constant': {
      const nulls = isNullAt(vector, 0) ? new Uint8Array(vector.length).fill(1) : undefined
      const text = new ByteBuffer()
      if (!nulls) format(vector.value)(text, 0)
      return { nulls, write: (out) => out.append(text.bytes, 0, text.length) }
    }
    default:
      return { nulls: vector.nulls, write: format(vector) }
  }
}

export const isNull = ({ nulls }: Column, row: number): boolean => nulls !== undefined && nulls[row] === 1

export function rowEncoder(
  formats: readonly Format[],
  writeRow: (out: ByteBuffer, columns: readonly Column[], row: number) => void,
): RowEncoder {
  const out = new ByteBuffer()
  return {
    encode(batch) {
      const columns = batch.columns.map((vector, i) => columnOf(vector, formats[i]))
      out.length = 0
      for (let row = 0; row < batch.length; row++) writeRow(out, columns, row)
      return out.bytes.slice(0, out.length)
    },
  }
}

export type ExactVector = NarrowVector | WideVector

/** A format for an exact type, from how to write one value. Only a value beyond 2^53 comes as a BigInt. */
export function exactFormat(write: (out: ByteBuffer, value: Exact) => void): Format {
  return (flat) => {
    const vector = flat as ExactVector
    if (vector.kind === 'wide')
      return (out, row) => write(out, readLimbs(vector.limbs, row * vector.width, vector.width))
    const { values } = vector
    return (out, row) => write(out, values[row])
  }
}

export const code = (character: string): number => character.charCodeAt(0)
