/** Finding bytes among bytes. In UTF-8 a match of whole code points always lies on their bounds. */

export const NOT_FOUND = -1

function occursAt(bytes: Uint8Array, at: number, sought: Uint8Array, from: number, to: number): boolean {
  while (from < to) if (bytes[at++] !== sought[from++]) return false
  return true
}

/** Where `sought`, which is not empty, first starts. */
export function indexOf(bytes: Uint8Array, start: number, end: number, sought: Uint8Array, from: number, to: number) {
  const first = sought[from]
  for (let at = start, last = end - (to - from); at <= last; at++) {
    if (bytes[at] === first && occursAt(bytes, at + 1, sought, from + 1, to)) return at
  }
  return NOT_FOUND
}

export function lastIndexOf(
  bytes: Uint8Array,
  start: number,
  end: number,
  sought: Uint8Array,
  from: number,
  to: number,
) {
  for (let at = end - (to - from); at >= start; at--) if (occursAt(bytes, at, sought, from, to)) return at
  return NOT_FOUND
}

export function startsWith(
  bytes: Uint8Array,
  start: number,
  end: number,
  prefix: Uint8Array,
  from: number,
  to: number,
) {
  return to - from <= end - start && occursAt(bytes, start, prefix, from, to)
}

export function endsWith(bytes: Uint8Array, start: number, end: number, suffix: Uint8Array, from: number, to: number) {
  return to - from <= end - start && occursAt(bytes, end - (to - from), suffix, from, to)
}

const MAX_STRIDE = 16
const PAIR_SLOTS = 1024

const slotOfPair = (bytes: Uint8Array, at: number) => ((bytes[at] << 5) ^ bytes[at + 1]) & (PAIR_SLOTS - 1)

/**
 * A string that is sought often. Any occurrence covers one of the pairs of bytes that lie `stride` apart, so only those
 * are looked at. Unlike Boyer and Moore's skips, the steps do not depend on the text, so the processor overlaps them.
 */
export class Needle {
  readonly #stride: number
  /** For each pair, a bit for each offset at which the needle has it. */
  readonly #offsets = new Uint16Array(PAIR_SLOTS)

  constructor(private readonly sought: Uint8Array) {
    this.#stride = Math.min(MAX_STRIDE, sought.length - 1)
    for (let i = 0; i < this.#stride; i++) this.#offsets[slotOfPair(sought, i)] |= 1 << i
  }

  /** Where the first occurrence ends. */
  endIn(bytes: Uint8Array, start: number, end: number): number {
    const { sought } = this
    const { length } = sought
    const stride = this.#stride
    if (stride < 2) {
      const found = indexOf(bytes, start, end, sought, 0, length)
      return found === NOT_FOUND ? found : found + length
    }
    const table = this.#offsets
    for (let at = start + stride - 1; at < end - 1; at += stride) {
      for (let offsets = table[slotOfPair(bytes, at)]; offsets !== 0;) {
        const offset = 31 - Math.clz32(offsets)
        const matchEnd = at - offset + length
        if (matchEnd <= end && occursAt(bytes, at - offset, sought, 0, length)) return matchEnd
        offsets ^= 1 << offset
      }
    }
    return NOT_FOUND
  }
}
