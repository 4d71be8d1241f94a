import type { Split } from '../../../src/spi/index.js'
import type { Allocator } from '../../../src/vector/index.js'
import type { Codec } from '../codecs.js'
import { blame } from '../fault.js'
import { fileIdentity } from '../footer-cache.js'
import type { FileScan } from '../format.js'
import { loadRanges, sizeOfRanges } from '../ranges.js'
import type { Column } from './columns.js'
import type { Chunk, RowGroup } from './footer.js'
import { codecOf } from './pages.js'
import type { LoadedRowGroup } from './row-group-reader.js'

const READER_MODULE = new URL('./reader-module.js', import.meta.url).href

const MAX_PART_ROWS = 128 * 1024
/** The decoded bytes that a part should stay within: of its widest column, and of all the file's columns together. */
const COLUMN_BUDGET = 8 * 1024 * 1024
const TOTAL_BUDGET = 16 * 1024 * 1024
/** Few scans read all of a very wide file, so its width alone does not make parts smaller than this. */
const EFFICIENT_ROWS = 8 * 1024

/** Depends on the file alone, so that queries over different columns share what is cached. */
function rowsPerPart({ rows, chunks }: RowGroup): number {
  let widest = 0
  let total = 0
  for (const { uncompressedSize, values } of chunks) {
    const bytesPerRow = Math.max(uncompressedSize, 4 * values) / rows
    widest = Math.max(widest, bytesPerRow)
    total += bytesPerRow
  }
  const most = Math.min(MAX_PART_ROWS, COLUMN_BUDGET / widest, Math.max(TOTAL_BUDGET / total, EFFICIENT_ROWS))
  return Math.ceil(rows / Math.ceil(rows / most))
}

export class RowGroupSplit implements Split {
  readonly reader: string
  readonly parts: number
  private readonly rowsPerPart: number

  constructor(
    private readonly scan: FileScan,
    private readonly columns: readonly Column[],
    private readonly group: RowGroup,
    private readonly ordinal: number,
  ) {
    this.rowsPerPart = rowsPerPart(group)
    this.parts = Math.ceil(group.rows / this.rowsPerPart)
    const codecs = [...this.codecs()].sort().map((codec) => `codec=${codec}`)
    this.reader = codecs.length > 0 ? `${READER_MODULE}?${codecs.join('&')}` : READER_MODULE
  }

  cacheKey(column: number): string | undefined {
    const { key, leaves } = this.columns[column]
    return leaves.length > 0 ? `${fileIdentity(this.scan)}\0${this.ordinal}\0${key}` : undefined
  }

  loadSize(columns: readonly number[]): number {
    return sizeOfRanges(this.scan.file, [...this.chunksOf(columns).values()])
  }

  async load(columns: readonly number[], memory: Allocator, signal: AbortSignal): Promise<LoadedRowGroup> {
    const { file } = this.scan
    const chunks = this.chunksOf(columns)
    return {
      url: file.url,
      rows: this.group.rows,
      rowsPerPart: this.rowsPerPart,
      columns: new Map(columns.map((i) => [i, { ...this.scan.columns[i], field: this.columns[i].field }])),
      chunks,
      ranges: await loadRanges(file, [...chunks.values()], memory, signal),
    }
  }

  private chunksOf(columns: readonly number[]): Map<number, Chunk> {
    const leaves = columns.flatMap((column) => this.columns[column].leaves)
    return new Map(leaves.map(({ chunk }) => [chunk, this.group.chunks[chunk]]))
  }

  private codecs(): Set<Codec> {
    const codecs = new Set<Codec>()
    this.columns.forEach(({ leaves }, i) => {
      try {
        for (const { chunk } of leaves) {
          const codec = codecOf(this.group.chunks[chunk])
          if (codec) codecs.add(codec)
        }
      } catch (error) {
        throw blame(error, this.scan.file.url, this.scan.columns[i].name)
      }
    })
    return codecs
  }
}
