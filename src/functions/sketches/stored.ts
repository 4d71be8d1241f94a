import { ByteBuffer } from '../../values/index.js'
import { invalidArgument } from '../numeric.js'
import { ENTRY_COUNT, FIRST_ENTRY, FIRST_REGISTER, PRECISION, REGISTERS, SPARSE, TAG } from './hyperloglog.js'
import { int16At } from './little-endian.js'

/**
 * Values of the type HyperLogLog are in Airlift's formats, so that tables of them pass between us and Presto.
 *
 * After the tag and the precision, a dense one has the least register, and four bits for each register that say how far
 * above that it is. What does not fit in them follows: a count, that many 16-bit indexes, and a byte for each. The
 * first version has no count, but one index, which is negative if it is not in use.
 */
const [DENSE_V1, DENSE] = [1, 3]
const [BASELINE, FIRST_PAIR] = [2, 3]
const LARGEST_DELTA = 15
const HIGHEST_PRECISION = 16

const malformed = () => invalidArgument('Cannot deserialize HyperLogLog')

export function toStored(sketch: Uint8Array): Uint8Array {
  if (sketch[TAG] === SPARSE) return sketch.slice()
  const registers = sketch.subarray(FIRST_REGISTER)
  const baseline = registers.reduce((a, b) => Math.min(a, b))
  const delta = (index: number) => Math.min(registers[index] - baseline, LARGEST_DELTA)
  const out = new ByteBuffer(registers.length)
  for (const byte of [DENSE, sketch[PRECISION], baseline]) out.appendByte(byte)
  for (let index = 0; index < registers.length; index += 2) out.appendByte((delta(index) << 4) | delta(index + 1))

  const overflows: number[] = []
  registers.forEach((rank, index) => rank - baseline > LARGEST_DELTA && overflows.push(index))
  for (const short of [overflows.length, ...overflows]) {
    out.appendByte(short)
    out.appendByte(short >> 8)
  }
  for (const index of overflows) out.appendByte(registers[index] - baseline - LARGEST_DELTA)
  return out.view()
}

/** Any bytes can be cast to the type, so this is where they are checked. */
export function fromStored(stored: Uint8Array): Uint8Array {
  const [tag, precision] = [stored[TAG], stored[PRECISION]]
  if (!(precision >= 1 && precision <= HIGHEST_PRECISION)) throw malformed()
  if (tag === SPARSE && stored.length === FIRST_ENTRY + 4 * int16At(stored, ENTRY_COUNT)) return stored
  if (tag !== DENSE && tag !== DENSE_V1) throw malformed()

  const afterPairs = FIRST_PAIR + 2 ** precision / 2
  const [overflows, indexes] = tag === DENSE ? [int16At(stored, afterPairs), afterPairs + 2] : [1, afterPairs]
  if (stored.length !== indexes + 3 * overflows) throw malformed()
  const sketch = new Uint8Array(FIRST_REGISTER + 2 ** precision)
  sketch.set([REGISTERS, precision])
  for (let from = FIRST_PAIR, to = FIRST_REGISTER; from < afterPairs; from++) {
    sketch[to++] = stored[BASELINE] + (stored[from] >> 4)
    sketch[to++] = stored[BASELINE] + (stored[from] & LARGEST_DELTA)
  }
  for (let i = 0; i < overflows; i++) {
    const register = FIRST_REGISTER + int16At(stored, indexes + 2 * i)
    if (sketch[register] === stored[BASELINE] + LARGEST_DELTA) sketch[register] += stored[indexes + 2 * overflows + i]
  }
  return sketch
}
