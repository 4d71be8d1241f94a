import { ByteWriter } from 'hyparquet-writer'
import { writePageHeader } from 'hyparquet-writer/src/datapage.js'
import { writeRleBitPackedHybrid } from 'hyparquet-writer/src/encoding.js'
import { crc32 } from 'node:zlib'
import { compressSync } from 'snappy'
import { viewOf } from '../../cursor.js'
import { boundsOf } from './bounds.js'
import { dictionaryOf, type Dictionary } from './dictionary.js'
import type { ColumnMetaData, PageHeader } from './metadata.js'
import { endOfValue, type PlainValues } from './plain-values.js'
import type { LeafBuffer } from './shred.js'

const PAGE_BYTES = 2 ** 20
const PAGE_ENTRIES = 2 ** 15
/** So many values that hardly repeat are taken to show that the rest will not either. */
const TRIAL_VALUES = 2 ** 14

/** A place in a leaf's buffer: among its levels, its values, and their bytes. */
interface Mark {
  readonly entry: number
  readonly value: number
  readonly byte: number
}

/** Writes version 1 pages, which every reader takes. The writer's `offset` is that in the file. */
export function writeChunk(file: ByteWriter, buffer: LeafBuffer): ColumnMetaData {
  const { leaf, definitions, values } = buffer
  const start = file.offset
  const dictionary = worthwhileDictionary(values)
  const encoding: ColumnMetaData['encodings'][number] = dictionary ? 'RLE_DICTIONARY' : 'PLAIN'
  let saved = 0
  if (dictionary) {
    const { count, buffer } = dictionary.entries
    const header = { num_values: count, encoding: 'PLAIN' } as const
    saved += writePage(file, { type: 'DICTIONARY_PAGE', dictionary_page_header: header }, buffer.view())
  }

  const dataStart = file.offset
  let pages = 0
  for (let from: Mark = { entry: 0, value: 0, byte: 0 }, to; from.entry < definitions.length; from = to, pages++) {
    to = endOfPage(buffer, from)
    const levels = { definition_level_encoding: 'RLE', repetition_level_encoding: 'RLE' } as const
    const header = { num_values: to.entry - from.entry, encoding, ...levels }
    saved += writePage(file, { type: 'DATA_PAGE', data_page_header: header }, pageBody(buffer, dictionary, from, to))
  }

  return {
    type: values.physical,
    path_in_schema: [...leaf.path],
    codec: 'SNAPPY',
    encodings: dictionary ? ['PLAIN', 'RLE', encoding] : ['PLAIN', 'RLE'],
    encoding_stats: [
      ...(dictionary ? [{ page_type: 'DICTIONARY_PAGE', encoding: 'PLAIN', count: 1 } as const] : []),
      { page_type: 'DATA_PAGE', encoding, count: pages },
    ],
    num_values: BigInt(definitions.length),
    total_compressed_size: BigInt(file.offset - start),
    total_uncompressed_size: BigInt(file.offset - start + saved),
    dictionary_page_offset: dictionary && BigInt(start),
    data_page_offset: BigInt(dataStart),
    statistics: {
      ...boundsOf(dictionary?.entries ?? values, leaf.element),
      null_count: BigInt(definitions.length - values.count),
      distinct_count: dictionary && BigInt(dictionary.entries.count),
    },
  }
}

function worthwhileDictionary(values: PlainValues): Dictionary | undefined {
  if (values.physical === 'BOOLEAN' || values.count === 0) return undefined
  const limit = Math.min(PAGE_BYTES, 0.75 * values.buffer.length)
  return dictionaryOf(values, ({ buffer, count }, seen) => {
    return buffer.length > limit || (seen >= TRIAL_VALUES && count > 0.95 * seen)
  })
}

/** A page ends where a row does. */
function endOfPage({ leaf, definitions, repetitions, values }: LeafBuffer, from: Mark): Mark {
  const view = viewOf(values.buffer.bytes)
  let { entry, value, byte } = from
  for (; entry < definitions.length; entry++) {
    const isFull = byte - from.byte >= PAGE_BYTES || entry - from.entry >= PAGE_ENTRIES
    if (isFull && (leaf.maxRepetition === 0 || repetitions.bytes[entry] === 0)) break
    if (definitions.bytes[entry] < leaf.maxDefinition) continue
    value++
    byte = endOfValue(view, byte, values.size)
  }
  return { entry, value, byte }
}

function pageBody(buffer: LeafBuffer, dictionary: Dictionary | undefined, from: Mark, to: Mark): Uint8Array {
  const { leaf, definitions, repetitions, values } = buffer
  const body = new ByteWriter(64)
  writeLevels(body, repetitions.bytes.subarray(from.entry, to.entry), leaf.maxRepetition)
  writeLevels(body, definitions.bytes.subarray(from.entry, to.entry), leaf.maxDefinition)
  if (dictionary) {
    const width = widthOf(dictionary.entries.count - 1)
    body.appendUint8(width)
    writeRleBitPackedHybrid(body, dictionary.codes.subarray(from.value, to.value), width)
  } else {
    const bytes = values.buffer.bytes.subarray(from.byte, to.byte)
    body.appendBytes(values.physical === 'BOOLEAN' ? packBits(bytes) : bytes)
  }
  return body.getBytes()
}

const widthOf = (highest: number) => 32 - Math.clz32(highest | 1)

function writeLevels(body: ByteWriter, levels: Uint8Array, highest: number): void {
  if (highest === 0) return
  const at = body.index
  body.appendUint32(0)
  const length = writeRleBitPackedHybrid(body, levels, widthOf(highest))
  body.view.setUint32(at, length, true)
}

function packBits(booleans: Uint8Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(booleans.length / 8))
  for (let i = 0; i < booleans.length; i++) bits[i >> 3] |= booleans[i] << (i & 7)
  return bits
}

/** Gives the number of bytes that compression saved. */
function writePage(file: ByteWriter, header: Omit<PageHeader, `${string}_size`>, body: Uint8Array): number {
  // The library's own buffers are freed only when the event loop turns, which a busy worker's does not.
  const packed = compressSync(body, { copyOutputData: true })
  const sizes = { uncompressed_page_size: body.length, compressed_page_size: packed.length }
  writePageHeader(file, { ...header, ...sizes, crc: crc32(packed) | 0 })
  file.appendBytes(packed)
  return body.length - packed.length
}
