import { SqlError } from '../../../src/errors/index.js'
import { isSketch, type ArrayType, type Type } from '../../../src/types/index.js'
import {
  addressBits,
  ByteBuffer,
  divideExact,
  fitsBits,
  joinTicks,
  MILLIS_PER_DAY,
  remainderExact,
  subtractExact,
  writeLimbs,
  zoneOfKey,
  type Exact,
  type TimeZone,
} from '../../../src/values/index.js'
import {
  flatten,
  HEAP,
  isNullAt,
  type BytesVector,
  type FloatVector,
  type ListVector,
  type Vector,
} from '../../../src/vector/index.js'
import { columnOf, exactFormat, isNull, type Column, type ExactVector, type Format } from '../../encoding/format.js'
import { digitsWriter, MINUS, ZERO } from '../../encoding/numbers.js'
import { momentFormat } from '../../encoding/times.js'
import { textFormat } from './text-output.js'
import { EPOCH_DAYS, leafOf, NEGATIVE_NUMERIC, oidOf, TIME_PRECISION } from './types.js'

const IPV4_FAMILY = 2
const IPV6_FAMILY = 3

/** Values as PostgreSQL's `send` functions write them. */
export function binaryFormat(type: Type, zone: TimeZone): Format {
  if (isSketch(type)) return byteaFormat
  switch (type.kind) {
    case 'boolean':
      return exactFormat((out, value) => out.appendByte(value as number))
    case 'tinyint':
    case 'smallint':
      return exactFormat((out, value) => writeInt16(out, value as number))
    case 'integer':
      return exactFormat((out, value) => writeInt32(out, value as number))
    case 'bigint':
      return bigintFormat
    case 'decimal':
      return numericFormat(type.scale)
    case 'real':
    case 'double':
      return floatFormat(type.kind === 'real' ? 4 : 8)
    case 'varbinary':
    case 'uuid':
      return byteaFormat
    case 'ipaddress':
    case 'ipprefix':
      return inetFormat(type.kind === 'ipprefix')
    case 'date':
      return exactFormat((out, days) => writeInt32(out, checked(subtractExact(days, EPOCH_DAYS), 31) as number))
    case 'timestamp':
    case 'timestamp with time zone':
      return momentFormat(type, TIME_PRECISION, (out, millis, rest) =>
        writeMicros(out, millis - EPOCH_DAYS * MILLIS_PER_DAY, rest),
      )
    case 'time':
    case 'time with time zone':
      return momentFormat(type, TIME_PRECISION, (out, millis, rest, key) => {
        const offset = zoneOfKey(key).offsetAt(0)
        writeMicros(out, (millis + offset + MILLIS_PER_DAY) % MILLIS_PER_DAY, rest)
        if (type.kind !== 'time') writeInt32(out, -offset / 1000)
      })
    case 'interval year to month':
      return exactFormat((out, months) => writeInterval(out, 0, 0, months as number))
    case 'interval day to second':
      return exactFormat((out, millis) => {
        const days = checked(divideExact(millis, MILLIS_PER_DAY), 31) as number
        writeInterval(out, 1000 * Number(remainderExact(millis, MILLIS_PER_DAY)), days, 0)
      })
    case 'array':
      return arrayFormat(type, zone)
    default:
      return textFormat(type, zone)
  }
}

function checked(value: Exact, bits: number): Exact {
  if (fitsBits(value, bits)) return value
  throw new SqlError('NUMERIC_VALUE_OUT_OF_RANGE', "A date, timestamp or interval is beyond PostgreSQL's range")
}

export function writeInt16(out: ByteBuffer, value: number): void {
  out.reserve(2)
  out.bytes[out.length++] = value >> 8
  out.bytes[out.length++] = value
}

export function putInt32({ bytes }: ByteBuffer, at: number, value: number): void {
  bytes[at] = value >> 24
  bytes[at + 1] = value >> 16
  bytes[at + 2] = value >> 8
  bytes[at + 3] = value
}

/** Leaves four bytes for `putInt32` to fill, and says where. */
export function skipInt32(out: ByteBuffer): number {
  out.reserve(4)
  out.length += 4
  return out.length - 4
}

const writeInt32 = (out: ByteBuffer, value: number) => putInt32(out, skipInt32(out), value)

/** A value after its length, as rows and binary arrays hold them. */
export function writeField(out: ByteBuffer, column: Column, row: number): void {
  if (isNull(column, row)) return writeInt32(out, -1)
  const at = skipInt32(out)
  column.write(out, row)
  putInt32(out, at, out.length - at - 4)
}

const limbs = new Int32Array(4)

function writeInt64(out: ByteBuffer, value: Exact): void {
  writeLimbs(value, limbs, 0, 2)
  writeInt32(out, limbs[1])
  writeInt32(out, limbs[0])
}

function writeMicros(out: ByteBuffer, millis: number, micros: number): void {
  joinTicks(limbs, checked(millis, 53) as number, 1000, micros, -1)
  writeInt32(out, limbs[1])
  writeInt32(out, limbs[0])
}

const bigintFormat: Format = (vector) => {
  if (vector.kind !== 'wide') return exactFormat(writeInt64)(vector)
  return (out, row) => {
    writeInt32(out, vector.limbs[row * vector.width + 1])
    writeInt32(out, vector.limbs[row * vector.width])
  }
}

function writeInterval(out: ByteBuffer, micros: number, days: number, months: number): void {
  writeInt64(out, micros)
  writeInt32(out, days)
  writeInt32(out, months)
}

const floatBytes = new Uint8Array(8)
const floatView = new DataView(floatBytes.buffer)

function floatFormat(size: 4 | 8): Format {
  return (vector) => {
    const { values } = vector as FloatVector
    return (out, row) => {
      if (size === 4) floatView.setFloat32(0, values[row])
      else floatView.setFloat64(0, values[row])
      out.append(floatBytes, 0, size)
    }
  }
}

const byteaFormat: Format = (vector) => {
  const { bytes, offsets } = vector as BytesVector
  return (out, row) => out.append(bytes, offsets[row], offsets[row + 1])
}

/** The family, the length of the prefix, whether it is a cidr, and the address after its length. */
function inetFormat(isPrefix: boolean): Format {
  return (vector) => {
    const { bytes, offsets } = vector as BytesVector
    return (out, row) => {
      const value = bytes.subarray(offsets[row], offsets[row + 1])
      const end = value.length - Number(isPrefix)
      const bits = addressBits(value)
      out.appendByte(bits === 32 ? IPV4_FAMILY : IPV6_FAMILY)
      out.appendByte(isPrefix ? value[end] : bits)
      out.appendByte(Number(isPrefix))
      out.appendByte(bits / 8)
      out.append(value, end - bits / 8, end)
    }
  }
}

/** Digits in base 10,000, aligned on the point and with no zeros at either end; `weight` is the power of the first. */
function numericFormat(scale: number): Format {
  const text = new ByteBuffer()
  const groups = new Int16Array(12)
  const fractionGroups = Math.ceil(scale / 4)
  return (vector) => {
    const writeText = digitsWriter(vector as ExactVector, 1)
    return (out, row) => {
      text.length = 0
      writeText(text, row)
      const negative = text.bytes[0] === MINUS
      for (let digits = scale; digits % 4 !== 0; digits++) text.appendByte(ZERO)

      let count = 0
      for (let end = text.length, first = negative ? 1 : 0; end > first; end -= 4) {
        let group = 0
        for (let i = Math.max(first, end - 4); i < end; i++) group = 10 * group + text.bytes[i] - ZERO
        groups[count++] = group
      }
      let lowest = 0
      while (lowest < count && groups[lowest] === 0) lowest++

      writeInt16(out, count - lowest)
      writeInt16(out, lowest === count ? 0 : count - 1 - fractionGroups)
      writeInt16(out, negative ? NEGATIVE_NUMERIC : 0)
      writeInt16(out, scale)
      while (count > lowest) writeInt16(out, groups[--count])
    }
  }
}

/** A list vector and the list vectors inside it, outermost first, and the elements of the last. */
function levelsOf(vector: Vector, type: Type): { lists: ListVector[]; leaves: Vector } {
  if (type.kind !== 'array') return { lists: [], leaves: vector }
  const list = flatten(vector, HEAP) as ListVector
  const { lists, leaves } = levelsOf(list.children[0], type.element)
  return { lists: [list, ...lists], leaves }
}

/** The one length that the lists in a range of rows all have. */
function commonLength(list: ListVector, from: number, to: number): number {
  const { offsets } = list
  const length = from < to ? offsets[from + 1] - offsets[from] : 0
  for (let row = from; row < to; row++) {
    if (!isNullAt(list, row) && offsets[row + 1] - offsets[row] === length) continue
    throw new SqlError('NOT_SUPPORTED', 'An array of arrays that differ in length or are NULL has no binary format')
  }
  return length
}

function arrayFormat(type: ArrayType, zone: TimeZone): Format {
  const format = binaryFormat(leafOf(type), zone)
  const elementOid = oidOf(leafOf(type))
  const lengths: number[] = []
  return (vector) => {
    const { lists, leaves } = levelsOf(vector, type)
    const elements = columnOf(leaves, format)
    return (out, row) => {
      let from = row
      let to = row + 1
      for (let level = 0; level < lists.length; level++) {
        lengths[level] = commonLength(lists[level], from, to)
        from = lists[level].offsets[from]
        to = lists[level].offsets[to]
      }
      const dimensions = from === to ? 0 : lists.length
      writeInt32(out, dimensions)
      writeInt32(out, elements.nulls?.subarray(from, to).includes(1) ? 1 : 0)
      writeInt32(out, elementOid)
      for (let level = 0; level < dimensions; level++) {
        writeInt32(out, lengths[level])
        writeInt32(out, 1) // The lower bound.
      }
      for (let i = from; i < to; i++) writeField(out, elements, i)
    }
  }
}
