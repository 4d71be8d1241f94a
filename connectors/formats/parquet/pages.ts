import { crc32 } from 'node:zlib'
import type { CompressionCodec, Encoding, PageHeader } from 'hyparquet'
import { parquetHeader } from 'hyparquet/src/column.js'
import { decompress, type Codec } from '../codecs.js'
import { Cursor, viewOf } from '../cursor.js'
import { damaged, parsing, unsupported } from '../fault.js'
import type { ByteSource } from '../ranges.js'
import type { Position } from './fields.js'
import type { Chunk } from './footer.js'
import { Hybrid } from './hybrid.js'
import { measureStruct } from './thrift.js'

const CODECS: Partial<Record<CompressionCodec, Codec>> = {
  SNAPPY: 'snappy',
  GZIP: 'gzip',
  ZSTD: 'zstd',
  BROTLI: 'brotli',
  LZ4_RAW: 'lz4',
  LZ4: 'hadoop-lz4',
}

/** Undefined if the chunk is not compressed. Refuses a chunk whose pages we cannot open. */
export function codecOf({ codec, isEncrypted }: Chunk): Codec | undefined {
  if (isEncrypted) throw unsupported('Parquet encryption')
  if (codec !== 'UNCOMPRESSED' && !CODECS[codec]) throw unsupported(`the codec ${codec}`)
  return CODECS[codec]
}

/** Holds any header but one with long strings in its statistics. */
export const USUAL_HEADER_SIZE = 256
const MAX_HEADER_SIZE = 16 * 1024 * 1024

/** Undefined if the header goes on past `bytes`. */
export function parseHeader(bytes: Uint8Array): { header: PageHeader; size: number } | undefined {
  const size = measureStruct(bytes)
  if (size === undefined) return undefined
  return { size, header: parsing('page header', () => parquetHeader({ view: viewOf(bytes), offset: 0 })) }
}

export interface DataPage {
  readonly repetitions: Hybrid | undefined
  readonly definitions: Hybrid | undefined
  readonly encoding: Encoding
  readonly values: Cursor
}

function checkCount(value: unknown): number {
  if (!Number.isInteger(value) || (value as number) < 0) throw damaged('a count in a page header is invalid')
  return value as number
}

/** Walks the pages of a column chunk. A page that is not opened costs only its header. */
export class Pages {
  private readonly codec: Codec | undefined
  private readonly end: number
  /** Where the body of the current page starts, and the next page's header. */
  private body = 0
  private next: number
  private header!: PageHeader

  constructor(
    private readonly source: ByteSource,
    chunk: Chunk,
  ) {
    this.codec = codecOf(chunk)
    this.next = chunk.offset
    this.end = chunk.offset + chunk.length
  }

  /** Moves to the next page that holds entries of a dictionary or of the column, and says how many. */
  advance(): { isDictionary: boolean; count: number } {
    do this.readHeader()
    while (this.header.type === 'INDEX_PAGE')
    const { type, dictionary_page_header, data_page_header, data_page_header_v2 } = this.header
    const details = {
      DICTIONARY_PAGE: dictionary_page_header,
      DATA_PAGE: data_page_header,
      DATA_PAGE_V2: data_page_header_v2,
    }[type]
    if (!details?.encoding) throw damaged('a page is of no known type or encoding')
    return { isDictionary: type === 'DICTIONARY_PAGE', count: checkCount(details.num_values) }
  }

  openDictionary(): Cursor {
    const { encoding } = this.header.dictionary_page_header!
    if (encoding !== 'PLAIN' && encoding !== 'PLAIN_DICTIONARY')
      throw unsupported(`a dictionary encoded as ${encoding}`)
    return this.expand(this.borrowBody(), this.header.uncompressed_page_size, this.codec)
  }

  openData({ depth, defined }: Position): DataPage {
    const { type, uncompressed_page_size: size, data_page_header: v1, data_page_header_v2: v2 } = this.header
    if (type === 'DATA_PAGE') {
      const values = this.expand(this.borrowBody(), size, this.codec)
      const levels = (max: number, encoding: Encoding) => {
        if (max === 0) return undefined
        if (encoding !== 'RLE') throw unsupported(`the encoding ${encoding} for levels`)
        return levelsOf(values.slice(values.int32()), max)
      }
      const repetitions = levels(depth, v1!.repetition_level_encoding)
      return {
        repetitions,
        definitions: levels(defined, v1!.definition_level_encoding),
        encoding: v1!.encoding,
        values,
      }
    }
    // Version 2 compresses only the values.
    const body = new Cursor(this.borrowBody())
    const levels = (max: number, size: number) => levelsOf(this.source.keep(body.slice(checkCount(size))), max)
    const repetitions = levels(depth, v2!.repetition_levels_byte_length)
    const definitions = levels(defined, v2!.definition_levels_byte_length)
    const valuesSize = size - body.at
    const values = this.expand(body.slice(body.remaining), valuesSize, v2!.is_compressed ? this.codec : undefined)
    return { repetitions, definitions, encoding: v2!.encoding, values }
  }

  private readHeader(): void {
    const most = Math.min(this.end - this.next, MAX_HEADER_SIZE)
    for (let length = USUAL_HEADER_SIZE; ; length *= 16) {
      const parsed = parseHeader(this.source.borrow(this.next, Math.min(length, most)))
      if (parsed) {
        this.header = parsed.header
        this.body = this.next + parsed.size
        this.next = this.body + checkCount(parsed.header.compressed_page_size)
        if (this.next > this.end) throw damaged('a page is longer than its column')
        return
      }
      if (length >= most) throw damaged('the column ends before its last value')
    }
  }

  private borrowBody(): Uint8Array {
    const { crc } = this.header
    const body = this.source.borrow(this.body, this.next - this.body)
    if (crc !== undefined && crc !== (crc32(body) | 0)) throw damaged('a page fails its checksum')
    return body
  }

  private expand(borrowed: Uint8Array, size: number, codec: Codec | undefined): Cursor {
    if (codec) return new Cursor(decompress(codec, borrowed, checkCount(size)))
    if (borrowed.length !== size) throw damaged('a page is not of its stated size')
    return new Cursor(this.source.keep(borrowed))
  }
}

function levelsOf(bytes: Uint8Array, max: number): Hybrid | undefined {
  return max === 0 ? undefined : new Hybrid(new Cursor(bytes), 32 - Math.clz32(max), max)
}
