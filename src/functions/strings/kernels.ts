import {
  asBytes,
  booleanValue,
  buildBytes,
  bytesValue,
  js,
  narrowValue,
  onlyWhen,
  type Code,
  type Emitter,
  type Value,
} from '../../codegen/index.js'
import type { ByteBuffer } from '../../values/index.js'
import type { Emit } from '../declare.js'
import { invalidArgument, toNumber } from '../numeric.js'

/**
 * A kernel is ordinary TypeScript that works on strings where they lie, so that none is decoded. It gets each string
 * as three arguments, `bytes, start, end`, and each whole number as a double.
 */
type Kernel<Result> = (...args: never[]) => Result

export const MAX_STRING_BYTES = 2 ** 24

export function checkSize(bytes: number): void {
  if (bytes > MAX_STRING_BYTES) throw invalidArgument(`The result is longer than ${MAX_STRING_BYTES / 2 ** 20} MB`)
}

function callKernel<Result>(g: Emitter, kernel: Kernel<Result>, args: readonly Value[], ...leading: Code[]) {
  const spread = args.flatMap((arg): Code[] =>
    arg.form === 'bytes' ? [arg.bytes, arg.start, arg.end] : [toNumber(g, arg)],
  )
  return g.call(kernel as (...args: unknown[]) => Result, ...leading, ...spread)
}

export const testing =
  (kernel: Kernel<boolean>): Emit =>
  (g, args) =>
    booleanValue(g.constant(callKernel(g, kernel, args)))

/** For a result that fits in 32 bits. */
export const counting =
  (kernel: Kernel<number>): Emit =>
  (g, args, { returns }) =>
    narrowValue(returns, g.constant(js`${callKernel(g, kernel, args)} | 0`), 31)

/** The kernel appends the result to its first argument. */
export const building =
  (kernel: (out: ByteBuffer, ...args: never[]) => void): Emit =>
  (g, args, { returns }) =>
    buildBytes(g, returns, (out) => g.run(callKernel(g, kernel, args, out)))

const RANGE = new Int32Array(2)

/** How a slicing kernel gives its result. */
export function slice(start: number, end: number): true {
  RANGE[0] = start
  RANGE[1] = end
  return true
}

/** The result is a range of the first argument's own bytes. Only a `nullable` kernel may return false, for NULL. */
export function slicing(kernel: Kernel<boolean>, { nullable = false } = {}): Emit {
  return (g, args, { returns }) => {
    const isPresent = g.constant(callKernel(g, kernel, args))
    const bound = (index: number) => g.constant(js`${g.bind(RANGE)}[${index}]`)
    const range = () => bytesValue(returns, asBytes(args[0]).bytes, bound(0), bound(1))
    return nullable ? onlyWhen(g, returns, isPresent, range) : range()
  }
}

/** The same bytes as another type. */
export const relabelling: Emit = (_, [value], { returns }) => {
  const { bytes, start, end } = asBytes(value)
  return bytesValue(returns, bytes, start, end)
}
