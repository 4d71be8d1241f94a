import type { Allocator, Vector } from '../../../src/vector/index.js'
import { Cursor } from '../cursor.js'
import { damaged } from '../fault.js'
import type { ByteSource } from '../ranges.js'
import type { LeafField } from './fields.js'
import { isDictionaryEncoding, type Chunk } from './footer.js'
import { Hybrid } from './hybrid.js'
import { Levels } from './levels.js'
import { Pages, type DataPage } from './pages.js'
import { toPlain } from './transcode.js'
import { decoderFor, type ValueDecoder } from './values/index.js'

/** How many repetition levels are unpacked, or rows skipped, at a time. */
const BLOCK = 2048

/** Those of the leaf that this thread read last. */
export const levels = new Levels()

/** A cursor over one column chunk, which only moves forward. */
export class LeafReader {
  /** The next row to be read. */
  row = 0
  private readonly pages: Pages
  private readonly decoder: ValueDecoder
  private dictionarySize = 0
  private page!: DataPage
  private values!: Cursor | Hybrid
  /** Entries, NULLs included, that are left in the open page, and in the pages after it. */
  private inPage = 0
  private afterPage: number
  /** Repetition levels that have been unpacked to find where a row ends, but not yet used. */
  private ahead = new Int32Array(0)
  private aheadBlock: Int32Array<ArrayBuffer> | undefined

  constructor(
    source: ByteSource,
    private readonly field: LeafField,
    private readonly chunk: Chunk,
    private readonly rows: number,
  ) {
    this.pages = new Pages(source, chunk)
    this.decoder = decoderFor(field.primitive, field.type)
    this.afterPage = chunk.values
  }

  /** Reads `count` rows from `start`, and leaves their `levels` for the fields above. */
  read(start: number, count: number, memory: Allocator): Vector {
    while (this.row < start) this.skipTowards(start)
    this.decode(count)
    const { length, nulls } = levels.rowsOf(this.field.position, memory)
    return this.decoder.finish(length, nulls, memory)
  }

  private skipTowards(start: number): void {
    // Outside lists an entry is a row, so a page's header tells whether it can be passed over.
    if (this.field.position.depth === 0) {
      if (this.inPage === 0) this.inPage = this.nextPage(start - this.row)
      if (this.inPage <= start - this.row) {
        this.row += this.inPage
        this.inPage = 0
        return
      }
    }
    this.decode(Math.min(start - this.row, BLOCK))
  }

  private decode(rows: number): void {
    const { position } = this.field
    // The first page may be the dictionary, which needs the scratch space that a batch holds.
    if (this.inPage === 0) this.inPage = this.nextPage(0)
    this.decoder.begin()
    levels.begin(position)
    const end = this.row + rows
    if (position.depth === 0) this.decodeFlat(end)
    else this.decodeRepeated(end)
    if (this.row < end) throw damaged('the column has fewer rows than its row group')
    if (end === this.rows && this.inPage + this.afterPage > 0)
      throw damaged('the column has more rows than its row group')
  }

  private decodeFlat(end: number): void {
    while (this.row < end && this.hasEntries()) {
      const count = Math.min(end - this.row, this.inPage)
      this.decodeEntries(count)
      this.row += count
    }
  }

  /** A row goes on, also across pages, until the next entry at repetition level 0. */
  private decodeRepeated(end: number): void {
    while (this.hasEntries()) {
      if (this.ahead.length === 0) {
        this.ahead = (this.aheadBlock ??= new Int32Array(BLOCK)).subarray(0, this.inPage)
        this.page.repetitions!.read(this.ahead, 0, this.ahead.length)
      }
      const { ahead } = this
      let { row } = this
      if (row === 0 && ahead[0] !== 0) throw damaged('the column starts within a row')
      let count = 0
      for (; count < ahead.length; count++) {
        if (ahead[count] > 0) continue
        if (row === end) break
        row++
      }
      if (count === 0) return
      levels.appendRepetitions(ahead.subarray(0, count))
      this.decodeEntries(count)
      this.ahead = ahead.subarray(count)
      this.row = row
    }
  }

  private decodeEntries(entries: number): void {
    const { values, decoder } = this
    const count = levels.appendDefinitions(this.page.definitions, entries)
    this.inPage -= entries
    if (count === 0) return
    if (values instanceof Hybrid) decoder.appendCoded(values, count)
    else decoder.appendPlain(values, count)
  }

  private hasEntries(): boolean {
    if (this.inPage === 0 && this.afterPage > 0) this.inPage = this.nextPage(0)
    return this.inPage > 0
  }

  /** Finds the next page with entries and says how many it has. It stays closed if all are `unwanted`. */
  private nextPage(unwanted: number): number {
    for (;;) {
      const { isDictionary, count } = this.pages.advance()
      if (isDictionary) {
        if (this.afterPage < this.chunk.values) throw damaged('a dictionary follows the values')
        if (this.field.primitive.physical === 'BOOLEAN') throw damaged('booleans have a dictionary')
        this.decoder.readDictionary(this.pages.openDictionary(), count)
        this.dictionarySize = count
      } else if (count > 0) {
        if (count > this.afterPage) throw damaged('a page has more values than its column')
        this.afterPage -= count
        if (count > unwanted) this.openPage(count)
        return count
      }
    }
  }

  private openPage(count: number): void {
    const { position, primitive } = this.field
    const { encoding, values } = (this.page = this.pages.openData(position))
    // A page of NULLs may leave out even the header of its values.
    if (values.remaining === 0) this.values = new Hybrid(values, 0, 0)
    else if (isDictionaryEncoding(encoding)) this.values = new Hybrid(values, values.byte(), this.dictionarySize - 1)
    else if (primitive.physical === 'BOOLEAN' && encoding === 'PLAIN') this.values = Hybrid.ofBits(values)
    else if (primitive.physical === 'BOOLEAN' && encoding === 'RLE') {
      this.values = new Hybrid(new Cursor(values.slice(values.int32())), 1, 1)
    } else this.values = toPlain(values, encoding, primitive, count)
  }
}
