import { damaged } from '../fault.js'

const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12]
const MAX_DEPTH = 16

/**
 * The size of the Thrift struct that starts `bytes`, or undefined if it goes on past them.
 *
 * Only a struct that has been measured goes to hyparquet, which allocates a list of whatever length is stated.
 */
export function measureStruct(bytes: Uint8Array): number | undefined {
  let at = 0
  const nextByte = () => (at++ < bytes.length ? bytes[at - 1] : 0)

  function varint(): number {
    for (let value = 0, weight = 1; weight < 2 ** 70; weight *= 0x80) {
      const byte = nextByte()
      value += (byte & 0x7f) * weight
      if (byte < 0x80) return value
    }
    throw damaged('a number in the metadata is too long')
  }

  function skip(type: number, depth: number): void {
    if (depth > MAX_DEPTH) throw damaged('the metadata nests too deeply')
    if (type === I16 || type === I32 || type === I64) varint()
    else if (type === TRUE || type === FALSE || type === BYTE) at += 1
    else if (type === DOUBLE) at += 8
    else if (type === BINARY) at = varint() + at
    else if (type === LIST) {
      const header = nextByte()
      let left = header >> 4 === 15 ? varint() : header >> 4
      for (; left > 0 && at <= bytes.length; left--) skip(header & 15, depth + 1)
    } else if (type === STRUCT) {
      for (let header = nextByte(); (header & 15) !== 0; header = nextByte()) {
        if (header >> 4 === 0) varint()
        // A boolean field has its value in its header.
        if ((header & 15) > FALSE) skip(header & 15, depth + 1)
      }
    } else throw damaged('the metadata holds a value of no known type')
  }

  skip(STRUCT, 0)
  return at <= bytes.length ? at : undefined
}
