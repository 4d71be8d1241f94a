import type { Arena } from '../../vector/index.js'
import { CACHE_OWNER } from '../workspace.js'

export interface CacheEntry {
  readonly address: number
  readonly size: number
  /** How many morsels are reading it. */
  pins: number
}

/** Entries that have been used again may take this share of the cache. */
const PROVEN_SHARE = 0.8

/**
 * Decoded columns, a part of a split at a time. An entry is on trial until it is used again, and those on trial are
 * evicted first, so one large scan cannot flush what other queries keep coming back to.
 */
export class ColumnCache {
  /** Both are in order of last use. */
  readonly #onTrial = new Map<string, CacheEntry>()
  readonly #proven = new Map<string, CacheEntry>()
  #provenBytes = 0

  constructor(
    private readonly arena: Arena,
    readonly capacity: number,
  ) {}

  has(key: string): boolean {
    return this.#proven.has(key) || this.#onTrial.has(key)
  }

  /** The entry stays where it is until its `pins` have been taken back. */
  pin(key: string): CacheEntry | undefined {
    const entry = this.#proven.get(key) ?? this.#onTrial.get(key)
    if (!entry) return undefined
    entry.pins++
    if (this.#onTrial.delete(key)) this.#provenBytes += entry.size
    this.#proven.delete(key)
    this.#proven.set(key, entry)
    for (const [oldKey, old] of this.#proven) {
      if (this.#provenBytes <= this.capacity * PROVEN_SHARE) break
      this.#proven.delete(oldKey)
      this.#provenBytes -= old.size
      this.#onTrial.set(oldKey, old)
    }
    return entry
  }

  /** Takes over a query's block, or frees it. */
  offer(key: string, address: number): void {
    const { arena } = this
    const size = arena.sizeOf(address)
    const excess = () => arena.heldBy(CACHE_OWNER) + size - this.capacity
    if (this.has(key) || size > this.capacity - this.#provenBytes) return arena.free(address)
    this.#evict(this.#onTrial, excess())
    if (excess() > 0) return arena.free(address)
    arena.transfer(address, CACHE_OWNER)
    this.#onTrial.set(key, { address, size, pins: 0 })
  }

  /** Gives memory back for a query, and says whether there was any to give. */
  relieve(bytes: number): boolean {
    const fromTrial = this.#evict(this.#onTrial, bytes)
    const fromProven = this.#evict(this.#proven, bytes - fromTrial)
    this.#provenBytes -= fromProven
    return fromTrial + fromProven > 0
  }

  #evict(entries: Map<string, CacheEntry>, bytes: number): number {
    let freed = 0
    for (const [key, entry] of entries) {
      if (freed >= bytes) break
      if (entry.pins > 0) continue
      entries.delete(key)
      this.arena.free(entry.address)
      freed += entry.size
    }
    return freed
  }
}
