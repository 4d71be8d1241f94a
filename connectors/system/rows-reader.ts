import type { ReaderModule } from '../../src/spi/index.js'
import type { Type } from '../../src/types/index.js'
import type { SqlValue } from '../../src/values/index.js'
import { vectorOf } from '../../src/vector/index.js'

export interface LoadedRows {
  readonly length: number
  readonly columns: readonly { readonly type: Type; readonly values: readonly SqlValue[] }[]
}

export const openReader: ReaderModule['openReader'] = (loaded) => {
  const { length, columns } = loaded as LoadedRows
  return {
    read: (_part, wanted) => ({ length, columns: wanted.map((i) => vectorOf(columns[i].type, columns[i].values)) }),
    close() {},
  }
}
