import type { Type } from '../types/index.js'
import type { Batch } from '../vector/index.js'

/** How a protocol wants its rows. Workers load the `EncoderModule` at the URL, so the options are plain data. */
export interface Encoding {
  readonly module: string
  readonly options: unknown
}

export interface EncoderModule {
  createEncoder(types: readonly Type[], options: unknown): RowEncoder
}

export interface RowEncoder {
  /** The result's buffer is handed over to the main thread, so it must be one that nothing else uses. */
  encode(batch: Batch): Uint8Array<ArrayBuffer>
}

/** One or more whole rows, as their encoder wrote them. */
export interface ResultPage {
  readonly rows: number
  readonly bytes: Uint8Array
}
