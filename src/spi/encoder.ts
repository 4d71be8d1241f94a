import type { Type } from '../types/index.js'
import type { Allocator, Batch } from '../vector/index.js'

/** How a protocol wants its rows. Workers load the `EncoderModule` at the URL, so the options are plain data. */
export interface Encoding {
  readonly module: string
  readonly options: unknown
}

export interface EncoderModule {
  /** Each worker makes one for each pipeline that gives it rows. `memory` lasts as long as the encoder. */
  createEncoder(types: readonly Type[], options: unknown, memory: Allocator): RowEncoder
}

export interface RowEncoder {
  /** The result's whole buffer is later copied to the main thread, so it should be one that nothing else uses. */
  encode(batch: Batch): Uint8Array<ArrayBuffer>
  /** For an encoder that writes files: completes them after its last batch. The result goes out as a page of no rows. */
  finish?(): Uint8Array<ArrayBuffer>
  /** Called last, also when the query has failed. */
  close?(): void
}

/** Whole rows, as their encoder wrote them. */
export interface ResultPage {
  readonly rows: number
  readonly bytes: Uint8Array
}
