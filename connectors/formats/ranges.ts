import type { Allocator } from '../../src/vector/index.js'
import type { StoredFile } from '../storage/file.js'
import { LocalReader, type LocalFile } from '../storage/local-reader.js'
import { withRoom } from './words.js'

/** How parts of a file get to a worker: it reads a local file itself, and is handed the bytes of a remote one. */

export interface ByteRange {
  readonly offset: number
  readonly length: number
}

interface FetchedRange {
  readonly offset: number
  readonly bytes: Uint8Array
}

/** Plain data, for `openRanges`. */
export type LoadedRanges = { readonly local: LocalFile; readonly size: number } | { readonly fetched: FetchedRange[] }

/** Reading through a gap of this size takes less time than another request. */
const MAX_GAP = 256 * 1024
/** One connection to an object store is slow, so longer ranges are fetched over several. */
const MAX_REQUEST = 4 * 1024 * 1024
const REQUESTS_IN_FLIGHT = 8

function coalesce(ranges: readonly ByteRange[]): ByteRange[] {
  const merged: { offset: number; length: number }[] = []
  for (const { offset, length } of ranges.toSorted((a, b) => a.offset - b.offset)) {
    const last = merged.at(-1)
    if (!last || offset > last.offset + last.length + MAX_GAP) merged.push({ offset, length })
    else last.length = Math.max(last.length, offset + length - last.offset)
  }
  return merged
}

/** The memory that `loadRanges` takes. */
export function sizeOfRanges(file: StoredFile, ranges: readonly ByteRange[]): number {
  return file.path === undefined ? coalesce(ranges).reduce((sum, range) => sum + range.length, 0) : 0
}

export async function loadRanges(
  file: StoredFile,
  ranges: readonly ByteRange[],
  memory: Allocator,
  signal: AbortSignal,
): Promise<LoadedRanges> {
  const { url, path, version, size } = file
  if (path !== undefined) return { local: { url, path, version }, size }
  const fetched = coalesce(ranges).map(({ offset, length }) => ({ offset, bytes: memory.allocate(Uint8Array, length) }))
  await fill(file, fetched.flatMap(cutIntoRequests), signal)
  return { fetched }
}

function cutIntoRequests({ offset, bytes }: FetchedRange): FetchedRange[] {
  const count = Math.ceil(bytes.length / MAX_REQUEST)
  const step = Math.ceil(bytes.length / count)
  return Array.from({ length: count }, (_, i) => ({
    offset: offset + i * step,
    bytes: bytes.subarray(i * step, (i + 1) * step),
  }))
}

/** Even when one read fails, this waits for the others to stop: the caller will free what they write to. */
async function fill(file: StoredFile, requests: readonly FetchedRange[], signal: AbortSignal): Promise<void> {
  const failure = new AbortController()
  const stop = AbortSignal.any([signal, failure.signal])
  const queue = requests.values()
  const drain = async () => {
    for (const { offset, bytes } of queue) {
      if (!stop.aborted) await file.read(offset, bytes, stop).catch((error) => failure.abort(error))
    }
  }
  await Promise.all(Array.from({ length: REQUESTS_IN_FLIGHT }, drain))
  stop.throwIfAborted()
}

/** The bytes of loaded ranges. What is asked for must lie within one of them. */
export interface ByteSource {
  /** Valid only until the next call on any source. */
  borrow(offset: number, length: number): Uint8Array
  /** Makes borrowed bytes last until the source is closed. */
  keep(borrowed: Uint8Array): Uint8Array
  close(): void
}

export function openRanges(loaded: LoadedRanges): ByteSource {
  if ('local' in loaded) return new LocalSource(new LocalReader(loaded.local), loaded.size)
  return {
    borrow(offset, length) {
      const range = loaded.fetched.findLast((range) => range.offset <= offset)!
      return range.bytes.subarray(offset - range.offset, offset - range.offset + length)
    },
    keep: (borrowed) => borrowed,
    close() {},
  }
}

/** Enough that a small page comes with its header, and a header with the page before it. */
const READ_AHEAD = 8 * 1024

/** One buffer serves all the sources of a thread, and so stays in the processor's cache. */
const window = { bytes: new Uint8Array(0), owner: undefined as LocalSource | undefined, start: 0, end: 0 }

class LocalSource implements ByteSource {
  constructor(
    private readonly reader: LocalReader,
    private readonly size: number,
  ) {}

  borrow(offset: number, length: number): Uint8Array {
    if (window.owner !== this || offset < window.start || offset + length > window.end) {
      const end = Math.min(offset + length + READ_AHEAD, this.size)
      window.owner = undefined
      window.bytes = withRoom(window.bytes, 0, end - offset)
      this.reader.read(offset, window.bytes.subarray(0, end - offset))
      Object.assign(window, { owner: this, start: offset, end })
    }
    return window.bytes.subarray(offset - window.start, offset - window.start + length)
  }

  keep(borrowed: Uint8Array): Uint8Array {
    return borrowed.slice()
  }

  close(): void {
    this.reader.close()
  }
}
