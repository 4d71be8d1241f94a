import v8 from 'node:v8'
import type { EncoderModule, Encoding, ResultPage } from '../spi/index.js'
import type { SqlValue } from '../values/index.js'
import { rowsOf } from '../vector/index.js'

/** Brings rows from the workers as JavaScript values. */
export const VALUE_ENCODING: Encoding = { module: import.meta.url, options: undefined }

export const createEncoder: EncoderModule['createEncoder'] = (types) => ({
  encode: (batch) => new Uint8Array(v8.serialize(rowsOf(batch, types))),
})

export const decodeRows = ({ bytes }: ResultPage): SqlValue[][] => v8.deserialize(bytes) as SqlValue[][]
