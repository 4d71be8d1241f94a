import { LIMB } from '../../../../src/values/index.js'
import type { Allocator, Vector } from '../../../../src/vector/index.js'
import type { Cursor } from '../../cursor.js'
import { spread, withRoom } from '../../words.js'
import type { Hybrid } from '../hybrid.js'
import type { Primitive } from '../primitive.js'
import { inBlocks, type ValueDecoder } from './decoder.js'

let scratch = new Float64Array(0)

export class FloatDecoder implements ValueDecoder {
  private dictionary = new Float64Array(0)
  private count = 0

  constructor(private readonly primitive: Primitive) {}

  readDictionary(from: Cursor, count: number): void {
    this.begin()
    this.appendPlain(from, count)
    this.dictionary = scratch.slice(0, count)
  }

  begin(): void {
    this.count = 0
  }

  appendPlain(from: Cursor, count: number): void {
    const { physical, size } = this.primitive
    const { view } = from
    let at = from.take(count * size)
    let i = this.count
    const values = (scratch = withRoom(scratch, i, count))
    const end = (this.count += count)
    if (physical === 'DOUBLE') for (; i < end; i++, at += 8) values[i] = view.getFloat64(at, true)
    else if (physical === 'FLOAT') for (; i < end; i++, at += 4) values[i] = view.getFloat32(at, true)
    else if (physical === 'INT32') for (; i < end; i++, at += 4) values[i] = view.getInt32(at, true)
    else if (physical === 'INT64') {
      for (; i < end; i++, at += 8) values[i] = view.getInt32(at + 4, true) * LIMB + view.getUint32(at, true)
    } else for (; i < end; i++, at += 2) values[i] = fromHalf(view.getUint16(at, true))
  }

  appendCoded(codes: Hybrid, total: number): void {
    scratch = withRoom(scratch, this.count, total)
    inBlocks(codes, total, (block, count) => {
      gather(this.dictionary, block, count, scratch, this.count)
      this.count += count
    })
  }

  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector {
    const values = memory.allocate(Float64Array, length)
    values.set(scratch.subarray(0, this.count))
    if (nulls) spread(new Int32Array(values.buffer, values.byteOffset, 2 * length), 2, this.count, nulls)
    return { kind: 'float', length, nulls, values }
  }
}

function gather(entries: Float64Array, codes: Int32Array, count: number, into: Float64Array, at: number): void {
  for (let i = 0; i < count; i++) into[at + i] = entries[codes[i]]
}

function fromHalf(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1
  const exponent = (bits >> 10) & 0x1f
  const fraction = bits & 0x3ff
  if (exponent === 0x1f) return fraction === 0 ? sign * Infinity : NaN
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (0x400 + fraction) * 2 ** (exponent - 25))
}
