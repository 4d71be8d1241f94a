import { SqlError } from '../../errors/index.js'
import type { EncoderModule, Encoding } from '../../spi/index.js'
import { VARCHAR } from '../../types/index.js'
import { valueAt } from '../../vector/index.js'

/** Takes one column more than `inner`, which is NULL or else says why its row does not fit the table. */
export function checked(inner: Encoding): Encoding {
  return { ...inner, module: `${import.meta.url}?${new URLSearchParams({ inner: inner.module })}` }
}

// Making an encoder is synchronous and loading a module is not, so the inner one is named in the URL of this one.
const innerUrl = new URL(import.meta.url).searchParams.get('inner')
const innerModule = innerUrl ? ((await import(innerUrl)) as EncoderModule) : undefined

export const createEncoder: EncoderModule['createEncoder'] = (types, options, memory) => {
  const inner = innerModule!.createEncoder(types.slice(0, -1), options, memory)
  return {
    encode({ length, columns }) {
      for (let row = 0; row < length; row++) {
        const problem = valueAt(columns[columns.length - 1], VARCHAR, row)
        if (problem !== null) throw new SqlError('INVALID_CAST_ARGUMENT', String(problem))
      }
      return inner.encode({ length, columns: columns.slice(0, -1) })
    },
    finish: inner.finish?.bind(inner),
    close: inner.close?.bind(inner),
  }
}
