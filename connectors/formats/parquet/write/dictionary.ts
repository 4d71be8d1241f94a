import { viewOf } from '../../cursor.js'
import { endOfValue, PlainValues } from './plain-values.js'

export interface Dictionary {
  readonly entries: PlainValues
  /** One for each value. */
  readonly codes: Int32Array
}

/** Given up on as soon as `isTooLarge` says so of the entries that the first `seen` values had. */
export function dictionaryOf(
  values: PlainValues,
  isTooLarge: (entries: PlainValues, seen: number) => boolean,
): Dictionary | undefined {
  const { count, size } = values
  const bytes = values.buffer.view()
  const view = viewOf(bytes)
  const entries = new PlainValues(values.physical)
  const codes = new Int32Array(count)
  const starts: number[] = []
  const hashes: number[] = []
  let slots = slotsFor(hashes)

  for (let i = 0, at = 0, end; i < count; i++, at = end) {
    end = endOfValue(view, at, size)
    const hash = hashOf(view, at, end)
    const mask = slots.length - 1
    let slot = hash & mask
    let code
    while ((code = slots[slot]) >= 0 && !(hashes[code] === hash && startsWith(view, starts[code], at, end))) {
      slot = (slot + 1) & mask
    }
    if (code < 0) {
      code = slots[slot] = entries.count
      entries.appendEncoded(bytes, at, end)
      starts.push(at)
      hashes.push(hash)
      if (isTooLarge(entries, i + 1)) return undefined
      if (2 * entries.count > slots.length) slots = slotsFor(hashes)
    }
    codes[i] = code
  }
  return { entries, codes }
}

function slotsFor(hashes: readonly number[]): Int32Array {
  const slots = new Int32Array(2 ** (35 - Math.clz32(hashes.length | 1))).fill(-1)
  const mask = slots.length - 1
  hashes.forEach((hash, code) => {
    let slot = hash & mask
    while (slots[slot] >= 0) slot = (slot + 1) & mask
    slots[slot] = code
  })
  return slots
}

function hashOf(view: DataView, at: number, end: number): number {
  let hash = 0
  for (; at + 4 <= end; at += 4) hash = mix(hash ^ view.getInt32(at, true))
  for (; at < end; at++) hash = mix(hash ^ view.getUint8(at))
  return mix(hash) >> 1
}

function mix(word: number): number {
  const product = Math.imul(word, 0x9e3779b1)
  return product ^ (product >>> 15)
}

/** Bytes are compared, not numbers, so 0 and -0 stay apart. A string's length is among its bytes. */
function startsWith(view: DataView, earlier: number, at: number, end: number): boolean {
  for (; at + 4 <= end; at += 4, earlier += 4)
    if (view.getInt32(at, true) !== view.getInt32(earlier, true)) return false
  for (; at < end; at++, earlier++) if (view.getUint8(at) !== view.getUint8(earlier)) return false
  return true
}
