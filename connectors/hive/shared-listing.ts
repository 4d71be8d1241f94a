/**
 * A listing that several scans of one query read, and that is fetched once and no further than they get.
 *
 * A scan that is cancelled stops waiting, but leaves the request in flight to the others.
 */
export class SharedListing<T> {
  private readonly source: AsyncIterator<readonly T[]>
  private readonly pages: Promise<IteratorResult<readonly T[]>>[] = []

  constructor(source: AsyncIterable<readonly T[]>) {
    this.source = source[Symbol.asyncIterator]()
  }

  /** Undefined after the last. */
  async page(index: number, signal: AbortSignal): Promise<readonly T[] | undefined> {
    signal.throwIfAborted()
    const { done, value } = await unlessAborted((this.pages[index] ??= this.source.next()), signal)
    return done ? undefined : value
  }

  async *read(signal: AbortSignal): AsyncIterable<readonly T[]> {
    for (let index = 0, page; (page = await this.page(index, signal)); index++) yield page
  }
}

/** Listings by key, each started when it is first asked for. */
export function sharedListings<T>(): (key: string, list: () => AsyncIterable<readonly T[]>) => SharedListing<T> {
  const listings = new Map<string, SharedListing<T>>()
  return (key, list) => {
    if (!listings.has(key)) listings.set(key, new SharedListing(list()))
    return listings.get(key)!
  }
}

export async function flatten<T>(pages: AsyncIterable<readonly T[]>): Promise<T[]> {
  const all: (readonly T[])[] = []
  for await (const page of pages) all.push(page)
  return all.flat()
}

/** Those who wait on a signal share one listener, as Node warns of a leak at the eleventh. */
const waiting = new WeakMap<AbortSignal, Set<(reason: unknown) => void>>()

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  const waiters = waiting.get(signal) ?? new Set()
  if (!waiting.has(signal)) {
    waiting.set(signal, waiters)
    signal.addEventListener('abort', () => waiters.forEach((reject) => reject(signal.reason)), { once: true })
  }
  return new Promise((resolve, reject) => {
    waiters.add(reject)
    promise.then(resolve, reject).finally(() => waiters.delete(reject))
  })
}
