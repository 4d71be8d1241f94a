import { asBytes, asExact, asFloat, buildBytes, exact, js } from '../../codegen/index.js'
import { BIGINT, DOUBLE, INTEGER, REAL, VARBINARY, type Type } from '../../types/index.js'
import type { ByteBuffer } from '../../values/index.js'
import { scalar, type Emit } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'
import { readsBytes } from './in-place.js'
import { Word64 } from './word64.js'

/** Numbers to and from their bytes, the highest first. */

const view = new DataView(new ArrayBuffer(8))
const viewBytes = new Uint8Array(view.buffer)
const word = new Word64()

function load(width: number, bytes: Uint8Array, start: number, end: number): DataView {
  if (end - start !== width) throw invalidArgument(`expected ${width}-byte input, but got instead: ${end - start}`)
  for (let i = 0; i < width; i++) viewBytes[i] = bytes[start + i]
  return view
}

export function appendInt32(out: ByteBuffer, value: number, isLittleEndian = false): void {
  view.setInt32(0, value, isLittleEndian)
  out.append(viewBytes, 0, 4)
}

function appendFloat(out: ByteBuffer, value: number, width: number): void {
  // Every NaN is written as the same one.
  const canonical = Number.isNaN(value) ? NaN : value
  if (width === 4) view.setFloat32(0, canonical)
  else view.setFloat64(0, canonical)
  out.append(viewBytes, 0, width)
}

/** The body of a function from bytes to a bigint that may need all of its 64 bits. */
export function readsWord(read: (bytes: Uint8Array, start: number, end: number) => Word64): Emit {
  return (g, [value]) => {
    const { bytes, start, end } = asBytes(value)
    const result = g.constant(g.call(read, bytes, start, end))
    const [low, high] = [g.constant(js`${result}.low`), g.constant(js`${result}.high`)]
    const sign = g.constant(js`${high} >> 31`)
    return exact.fromKnownLimbs(g, BIGINT, [low, high, sign, sign], 63)
  }
}

const toBigEndian32: Emit = (g, [value]) =>
  buildBytes(g, VARBINARY, (out) => g.run(g.call(appendInt32, out, toNumber(g, value))))

const toBigEndian64: Emit = (g, [value]) => {
  const [low, high] = exact.limbsOf(asExact(value))
  return buildBytes(g, VARBINARY, (out) => [high, low].forEach((half) => g.run(g.call(appendInt32, out, half))))
}

function toIeee754(width: number): Emit {
  return (g, [value]) =>
    buildBytes(g, VARBINARY, (out) => g.run(g.call(appendFloat, out, asFloat(value).code, js`${width}`)))
}

const bothWays = (name: string, form: string, type: Type, to: Emit, from: Emit) => [
  scalar(`to_${name}`, `A number as ${form}.`, { args: [type], returns: VARBINARY, emit: to }),
  scalar(`from_${name}`, `The number in ${form}.`, { args: [VARBINARY], returns: type, emit: from }),
]

export const NUMBER_ENCODINGS = [
  ...bothWays(
    'big_endian_32',
    "4 bytes of two's complement",
    INTEGER,
    toBigEndian32,
    readsBytes(() => (bytes, start, end) => load(4, bytes, start, end).getInt32(0)),
  ),
  ...bothWays(
    'big_endian_64',
    "8 bytes of two's complement",
    BIGINT,
    toBigEndian64,
    readsWord((bytes, start, end) => word.setHalves(load(8, bytes, start, end).getInt32(0), view.getInt32(4))),
  ),
  ...bothWays(
    'ieee754_32',
    '4 bytes of IEEE 754',
    REAL,
    toIeee754(4),
    readsBytes(() => (bytes, start, end) => load(4, bytes, start, end).getFloat32(0)),
  ),
  ...bothWays(
    'ieee754_64',
    '8 bytes of IEEE 754',
    DOUBLE,
    toIeee754(8),
    readsBytes(() => (bytes, start, end) => load(8, bytes, start, end).getFloat64(0)),
  ),
]
