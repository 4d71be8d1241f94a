import { asBytes, buildBytes, js, onlyWhen, unbox, unboxNullable, type Code } from '../../codegen/index.js'
import type { ByteBuffer, SqlValue } from '../../values/index.js'
import { boxArguments, type CallSite, type Emit } from '../declare.js'

/**
 * Bodies for functions that work on their first argument's bytes where those lie. A second argument arrives as a plain
 * function would get it. `prepare` runs once for each call site.
 */

export type BytesReader<Other = never> = (bytes: Uint8Array, start: number, end: number, other: Other) => SqlValue

/** Writes its result to `out`, which is empty. If it is declared nullable, it tells whether it has one. */
export type BytesWriter<Other = never, Result = unknown> = (
  out: ByteBuffer,
  bytes: Uint8Array,
  start: number,
  end: number,
  other: Other,
) => Result

const NOTHING = js<null>`null`

export function readsBytes<Other>(
  prepare: (site: CallSite) => BytesReader<Other>,
  { nullable, bits }: { readonly nullable?: boolean; readonly bits?: number } = {},
): Emit {
  return (g, args, site) => {
    const { bytes, start, end } = asBytes(args[0])
    const [, other = NOTHING] = boxArguments(g, args, site)
    const result = g.call(prepare(site), bytes, start, end, other as Code<Other>)
    return (nullable ? unboxNullable : unbox)(g, site.returns, result, bits)
  }
}

export function writesBytes<Other>(prepare: (site: CallSite) => BytesWriter<Other>, { nullable = false } = {}): Emit {
  return (g, args, site) => {
    const { bytes, start, end } = asBytes(args[0])
    const [, other = NOTHING] = boxArguments(g, args, site)
    let isWritten: Code | undefined
    const result = buildBytes(g, site.returns, (out) => {
      isWritten = g.constant(g.call(prepare(site), out, bytes, start, end, other as Code<Other>))
    })
    return nullable ? onlyWhen(g, site.returns, isWritten as Code<boolean>, () => result) : result
  }
}
