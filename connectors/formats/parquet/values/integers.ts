import { bitsOfType, typeName, type Type } from '../../../../src/types/index.js'
import type { Allocator, Vector } from '../../../../src/vector/index.js'
import type { Cursor } from '../../cursor.js'
import { Fault } from '../../fault.js'
import { IntegerBuffer } from '../../integer-buffer.js'
import type { Hybrid } from '../hybrid.js'
import type { Primitive } from '../primitive.js'
import { inBlocks, type ValueDecoder } from './decoder.js'
import { appendBigEndian, appendInt96, appendLittleEndian, appendSizedBigEndian } from './plain-integers.js'

const scratch = new IntegerBuffer()

/** Booleans arrive as codes into this. */
const BOOLEANS = Object.assign(new IntegerBuffer(), { limbs: Int32Array.of(0, 1), length: 2, magnitude: 1 })

/** Decodes every exact type: booleans, integers, decimals, dates and timestamps. */
export class IntegerDecoder implements ValueDecoder {
  private dictionary: IntegerBuffer
  /** The scale of values as they are appended. INT96 is rounded at once, which spares it two limbs. */
  private readonly scale: number

  constructor(
    private readonly primitive: Primitive,
    private readonly type: Type,
  ) {
    this.dictionary = primitive.physical === 'BOOLEAN' ? BOOLEANS : new IntegerBuffer()
    this.scale = primitive.physical === 'INT96' ? Math.min(primitive.scale, scaleOf(type) ?? 0) : primitive.scale
  }

  readDictionary(from: Cursor, count: number): void {
    this.dictionary = new IntegerBuffer()
    this.appendPlain(from, count, this.dictionary)
  }

  begin(): void {
    scratch.clear()
  }

  appendPlain(from: Cursor, count: number, into = scratch): void {
    const { physical, size, meaning } = this.primitive
    if (physical === 'FIXED_LEN_BYTE_ARRAY') appendBigEndian(into, from, count, size)
    else if (physical === 'BYTE_ARRAY') appendSizedBigEndian(into, from, count)
    else if (physical === 'INT96') appendInt96(into, from, count, this.scale)
    else appendLittleEndian(into, from, count, size, meaning === 'unsigned')
  }

  appendCoded(codes: Hybrid, total: number): void {
    const { dictionary } = this
    scratch.reserve(total, dictionary.width)
    dictionary.reserve(0, scratch.width)
    scratch.magnitude |= dictionary.magnitude
    const { limbs, width } = scratch
    inBlocks(codes, total, (block, count) => {
      if (width === 1) gather(dictionary.limbs, block, count, limbs, scratch.length)
      else gatherWide(dictionary.limbs, width, block, count, limbs, scratch.length * width)
      scratch.length += count
    })
  }

  finish(length: number, nulls: Uint8Array | undefined, memory: Allocator): Vector {
    const { type } = this
    const digits = (scaleOf(type) ?? this.scale) - this.scale
    if (digits < 0) scratch.scaleDown(-digits, type.kind === 'timestamp' ? 'up' : 'away')
    const [min, max] = rangeOf(type)
    const factor = 10n ** BigInt(Math.max(digits, 0))
    if (!scratch.isWithin(min / factor, max / factor)) {
      throw new Fault('HIVE_BAD_DATA', `a value does not fit the declared type ${typeName(type)}`)
    }
    if (digits > 0) scratch.scaleUp(digits)
    return scratch.toVector(length, nulls, memory)
  }
}

/** Undefined for a type that takes the file's numbers in whatever unit they have. */
function scaleOf(type: Type): number | undefined {
  if (type.kind === 'decimal') return type.scale
  return type.kind === 'timestamp' ? type.precision : undefined
}

function rangeOf(type: Type): [min: bigint, max: bigint] {
  if (type.kind === 'decimal') return [1n - 10n ** BigInt(type.precision), 10n ** BigInt(type.precision) - 1n]
  const limit = 1n << BigInt(bitsOfType(type))
  return [-limit, limit - 1n]
}

function gather(entries: Int32Array, codes: Int32Array, count: number, into: Int32Array, at: number): void {
  let i = 0
  // V8 does not unroll, and checks each array once for every pass through a loop.
  for (; i + 4 <= count; i += 4, at += 4) {
    into[at] = entries[codes[i]]
    into[at + 1] = entries[codes[i + 1]]
    into[at + 2] = entries[codes[i + 2]]
    into[at + 3] = entries[codes[i + 3]]
  }
  for (; i < count; i++) into[at++] = entries[codes[i]]
}

function gatherWide(
  entries: Int32Array,
  width: number,
  codes: Int32Array,
  count: number,
  into: Int32Array,
  at: number,
) {
  for (let i = 0; i < count; i++) {
    for (let limb = codes[i] * width, end = limb + width; limb < end; limb += 2, at += 2) {
      into[at] = entries[limb]
      into[at + 1] = entries[limb + 1]
    }
  }
}
