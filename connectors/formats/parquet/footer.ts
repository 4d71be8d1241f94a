import { parquetMetadata, parquetSchema, type ColumnChunk, type CompressionCodec, type SchemaTree } from 'hyparquet'
import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js'
import type { StoredFile } from '../../storage/file.js'
import { viewOf } from '../cursor.js'
import { blame, damaged, parsing, unsupported } from '../fault.js'
import type { ByteRange } from '../ranges.js'
import { measureStruct } from './thrift.js'

/** What a scan needs of a file's metadata, checked against the file's size and against itself. */
export interface Footer {
  readonly schema: SchemaTree
  /** Each leaf's place among the chunks of a row group. */
  readonly leaves: ReadonlyMap<SchemaTree, number>
  /** Only those with rows. */
  readonly rowGroups: readonly RowGroup[]
  readonly createdBy: string | undefined
  readonly heapSize: number
}

export interface RowGroup {
  readonly rows: number
  readonly chunks: readonly Chunk[]
  /** Beside the chunks, not in them, since those go to workers. */
  readonly statistics: readonly ChunkStatistics[]
}

export interface Chunk extends ByteRange {
  readonly codec: CompressionCodec
  /** NULLs and empty lists included. */
  readonly values: number
  readonly uncompressedSize: number
  readonly isAllCoded: boolean
  readonly isEncrypted: boolean
}

/** As the writer left them. Bounds are PLAIN values, strings without their length. */
export interface ChunkStatistics {
  readonly nulls: number | undefined
  readonly distinct: number | undefined
  readonly min: Uint8Array | undefined
  readonly max: Uint8Array | undefined
  /** The bounds are the deprecated ones, found by comparing as signed whatever the type. */
  readonly isSignedOrder: boolean
}

/** hyparquet turns the bounds of decimals into doubles, which is too rough to prune by, so we take their bytes. */
interface RawStatistics {
  field_1?: unknown
  field_2?: unknown
  field_5?: unknown
  field_6?: unknown
}
interface RawRowGroup {
  field_1: { field_3?: { field_12?: RawStatistics } }[]
}

const MAGIC_SIZE = 4
/** The footer's length, and the magic again. */
const TRAILER_SIZE = 8
/** Most footers come whole with the first request. */
const FIRST_READ = 64 * 1024
const MAX_FOOTER_SIZE = 64 * 1024 * 1024
/** With the columns and bounds that queries derive from it. */
const HEAP_PER_LEAF_AND_GROUP = 700

export async function readFooter(file: StoredFile, signal: AbortSignal): Promise<Footer> {
  try {
    const bytes = await readFooterBytes(file, signal)
    return parsing('footer', () => parseFooter(bytes, file.size - bytes.length))
  } catch (error) {
    throw blame(error, file.url)
  }
}

async function readFooterBytes(file: StoredFile, signal: AbortSignal): Promise<Uint8Array> {
  if (file.size < MAGIC_SIZE + TRAILER_SIZE) throw damaged('it is too short to be Parquet')
  const tail = Buffer.alloc(Math.min(file.size, FIRST_READ))
  await file.read(file.size - tail.length, tail, signal)
  const magic = tail.toString('latin1', tail.length - MAGIC_SIZE)
  if (magic === 'PARE') throw unsupported('Parquet encryption')
  if (magic !== 'PAR1') throw damaged('it is cut short, or is not Parquet')
  const size = tail.readUInt32LE(tail.length - TRAILER_SIZE) + TRAILER_SIZE
  if (size > file.size - MAGIC_SIZE) throw damaged('the footer is longer than the file')
  if (size > MAX_FOOTER_SIZE) throw damaged(`a footer of ${size} bytes`)
  const bytes = new Uint8Array(size)
  const missing = Math.max(0, size - tail.length)
  bytes.set(tail.subarray(-size), missing)
  if (missing > 0) await file.read(file.size - size, bytes.subarray(0, missing), signal)
  return bytes
}

function parseFooter(bytes: Uint8Array, dataEnd: number): Footer {
  if (measureStruct(bytes.subarray(0, -TRAILER_SIZE)) === undefined) throw damaged('the footer ends too soon')
  const metadata = parquetMetadata(bytes, { geoparquet: false })
  const raw: RawRowGroup[] = deserializeTCompactProtocol({ view: viewOf(bytes), offset: 0 }).field_4
  const schema = parquetSchema(metadata)
  if (schema.count !== metadata.schema.length || metadata.schema.some(({ name }) => name === undefined)) {
    throw damaged('the schema is not a tree of named fields')
  }
  const leaves = schema.children.flatMap((child) => leavesOf(child, false))
  const rowGroups = metadata.row_groups.flatMap(({ num_rows, columns }, group): RowGroup[] => {
    const rows = count(num_rows)
    if (rows === 0 && columns.every((column) => !column.meta_data?.num_values)) return []
    if (columns.length !== leaves.length) throw damaged('a row group does not have the columns of the schema')
    const chunks = columns.map((column, i) => chunkOf(column, leaves[i], rows, dataEnd))
    const bounds = raw[group].field_1
    return [{ rows, chunks, statistics: columns.map((column, i) => statisticsOf(column, bounds[i].field_3?.field_12)) }]
  })
  // Early versions of parquet-rs left the total at zero.
  const total = count(metadata.num_rows)
  if (total !== 0 && total !== rowGroups.reduce((sum, group) => sum + group.rows, 0)) {
    throw damaged('the row groups do not add up to the rows of the file')
  }
  return {
    schema,
    leaves: new Map(leaves.map((leaf, i) => [leaf.node, i])),
    rowGroups,
    createdBy: metadata.created_by,
    heapSize: bytes.length + HEAP_PER_LEAF_AND_GROUP * (leaves.length + 1) * (rowGroups.length + 1),
  }
}

interface Leaf {
  readonly node: SchemaTree
  readonly isRepeated: boolean
}

function leavesOf(node: SchemaTree, isInList: boolean): Leaf[] {
  const isRepeated = isInList || node.element.repetition_type === 'REPEATED'
  if (node.children.length === 0 && node.element.type) return [{ node, isRepeated }]
  return node.children.flatMap((child) => leavesOf(child, isRepeated))
}

function count(value: bigint | undefined): number {
  const number = Number(value)
  if (!Number.isSafeInteger(number) || number < 0) throw damaged('a count or an offset in the footer is invalid')
  return number
}

function chunkOf(column: ColumnChunk, { node, isRepeated }: Leaf, rows: number, dataEnd: number): Chunk {
  const { meta_data: chunk } = column
  const isEncrypted = column.crypto_metadata !== undefined
  if (column.file_path) throw unsupported('a column kept in another file')
  if (!chunk) throw isEncrypted ? unsupported('Parquet encryption') : damaged('a column chunk has no metadata')
  const name = node.path.join('.')
  // A mismatch would otherwise pass for a column that the file lacks, and read as NULL.
  if (
    chunk.type !== node.element.type ||
    chunk.path_in_schema.at(-1)?.toLowerCase() !== node.element.name.toLowerCase()
  ) {
    throw damaged(`a column chunk is not that of '${name}'`)
  }
  // Some writers say 0 for a dictionary that is not there.
  const offset = Math.min(count(chunk.data_page_offset), count(chunk.dictionary_page_offset ?? 0n) || Infinity)
  const length = count(chunk.total_compressed_size)
  const values = count(chunk.num_values)
  if (offset < MAGIC_SIZE || offset + length > dataEnd) throw damaged(`'${name}' lies outside the file`)
  if (isRepeated ? values < rows || rows === 0 : values !== rows)
    throw damaged(`'${name}' has the wrong number of values`)
  if (!chunk.codec) throw unsupported(`the unknown codec of '${name}'`)
  const dataEncodings =
    chunk.encoding_stats?.filter((pages) => pages.page_type !== 'DICTIONARY_PAGE').map((pages) => pages.encoding) ??
    chunk.encodings.filter((encoding) => encoding !== 'RLE' && encoding !== 'BIT_PACKED')
  return {
    offset,
    length,
    codec: chunk.codec,
    values,
    uncompressedSize: count(chunk.total_uncompressed_size),
    isAllCoded: dataEncodings.length > 0 && dataEncodings.every(isDictionaryEncoding),
    isEncrypted,
  }
}

export const isDictionaryEncoding = (encoding: string) =>
  encoding === 'PLAIN_DICTIONARY' || encoding === 'RLE_DICTIONARY'

function statisticsOf({ meta_data: chunk }: ColumnChunk, raw: RawStatistics = {}): ChunkStatistics {
  const known = (value: unknown) => (typeof value === 'bigint' && value >= 0n ? Number(value) : undefined)
  const bytes = (value: unknown) => (value instanceof Uint8Array ? value : undefined)
  const isSignedOrder = !raw.field_5 && !raw.field_6
  return {
    nulls: known(chunk?.statistics?.null_count),
    distinct: known(chunk?.statistics?.distinct_count),
    min: bytes(isSignedOrder ? raw.field_2 : raw.field_6),
    max: bytes(isSignedOrder ? raw.field_1 : raw.field_5),
    isSignedOrder,
  }
}
