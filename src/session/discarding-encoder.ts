import type { EncoderModule, Encoding } from '../spi/index.js'

/** For a query that is run only to be measured. */
export const DISCARDING: Encoding = { module: import.meta.url, options: undefined }

export const createEncoder: EncoderModule['createEncoder'] = () => ({ encode: () => new Uint8Array(0) })
