import type { SplitReader } from '../../../src/spi/index.js'
import { loadCodec, type Codec } from '../codecs.js'
import { RowGroupReader, type LoadedRowGroup } from './row-group-reader.js'

// Reading is synchronous and loading a codec is not, so a split names its codecs in the URL that workers import.
await Promise.all((new URL(import.meta.url).searchParams.getAll('codec') as Codec[]).map(loadCodec))

export function openReader(loaded: unknown): SplitReader {
  return new RowGroupReader(loaded as LoadedRowGroup)
}
