import { threadId } from 'node:worker_threads'
import { SqlError } from '../errors/index.js'
import type { Allocator, ArrayClass } from './allocator.js'

declare const WebAssembly: {
  Memory: new (pages: { initial: number; maximum: number; shared: true }) => { readonly buffer: SharedArrayBuffer }
}

const PAGE = 4096
const WASM_PAGE = 65536
const SEGMENT = 2 ** 31
const SEGMENT_PAGES = SEGMENT / PAGE

export const MAX_OWNERS = 65536

/** Places in `counters`. From `HELD` on, it has the number of pages that each owner holds. */
const LOCK = 0
const USED = 1
const LOWEST_FREE = 2
const HELD = 3

/** An arena as plain data, from which another thread makes its own `Arena`. */
export interface ArenaMemory {
  /** WebAssembly memories, so that SIMD kernels can address them. They cost nothing until they are touched. */
  readonly segments: readonly { readonly buffer: SharedArrayBuffer }[]
  readonly counters: Int32Array
  /** A bit for each page that is in use. */
  readonly taken: Int32Array
  /** At the first page of each block, its length in pages and its owner. */
  readonly lengths: Int32Array
  readonly owners: Int32Array
}

export const sharedInts = (length: number): Int32Array => new Int32Array(new SharedArrayBuffer(4 * length))

export function createArenaMemory(bytes: number): ArenaMemory {
  const capacity = Math.max(1, Math.floor(bytes / (32 * PAGE))) * 32 * PAGE
  const segments = Array.from({ length: Math.ceil(capacity / SEGMENT) }, (_, i) => {
    const pages = Math.min(SEGMENT, capacity - i * SEGMENT) / WASM_PAGE
    return new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true })
  })
  const pages = capacity / PAGE
  return {
    segments,
    counters: sharedInts(HELD + MAX_OWNERS),
    taken: sharedInts(pages / 32),
    lengths: sharedInts(pages),
    owners: sharedInts(pages),
  }
}

/**
 * All the memory of queries and the cache, shared by every thread and freed explicitly, because V8's collector does not
 * feel the weight of shared buffers. A block is a run of pages with one owner. The lowest run that fits is taken, so
 * the same few pages stay hot and the rest stay untouched.
 */
export class Arena {
  readonly capacity: number
  readonly #buffers: readonly SharedArrayBuffer[]

  /** `relieve` frees at least that many bytes if it can, and says whether it freed any. */
  constructor(
    readonly memory: ArenaMemory,
    private readonly relieve: (bytes: number) => boolean,
  ) {
    this.capacity = memory.lengths.length * PAGE
    this.#buffers = memory.segments.map((segment) => segment.buffer)
  }

  get used(): number {
    return this.memory.counters[USED] * PAGE
  }

  heldBy(owner: number): number {
    return this.memory.counters[HELD + owner] * PAGE
  }

  sizeOf(address: number): number {
    return this.memory.lengths[address / PAGE] * PAGE
  }

  view<A>(arrayClass: ArrayClass<A>, address: number, length: number): A {
    return new arrayClass(this.#buffers[Math.floor(address / SEGMENT)], address % SEGMENT, length)
  }

  allocate(bytes: number, owner: number): number {
    const address = this.allocateIfPossible(bytes, owner)
    if (address !== undefined) return address
    const size = (count: number) => `${Math.ceil(count / 2 ** 20)}MB`
    const held = this.heldBy(owner)
    throw new SqlError(
      'EXCEEDED_LOCAL_MEMORY_LIMIT',
      `The server's memory limit of ${size(this.capacity)} leaves no room for ${size(bytes)} more: ` +
        `this query holds ${size(held)}, and others hold ${size(this.used - held)}`,
    )
  }

  allocateIfPossible(bytes: number, owner: number): number | undefined {
    const pages = Math.max(1, Math.ceil(bytes / PAGE))
    if (bytes > Math.min(SEGMENT, this.capacity)) return undefined
    do {
      this.#lock()
      const first = this.#findFreeRun(pages)
      if (first >= 0) {
        this.memory.lengths[first] = pages
        this.memory.owners[first] = owner
        this.#flip(first, 1)
      }
      this.#unlock()
      if (first >= 0) return first * PAGE
    } while (this.relieve(bytes))
    return undefined
  }

  free(address: number): void {
    const first = address / PAGE
    const { counters, lengths } = this.memory
    if (lengths[first] === 0) throw new Error('A block of the arena was freed twice')
    this.#lock()
    this.#flip(first, -1)
    lengths[first] = 0
    counters[LOWEST_FREE] = Math.min(counters[LOWEST_FREE], first >> 5)
    this.#unlock()
  }

  /** Only once no thread works for the owner any more. */
  freeAll(owner: number): void {
    const { lengths, owners } = this.memory
    for (let page = 0; this.heldBy(owner) > 0 && page < lengths.length; page++) {
      if (owners[page] !== owner) continue
      this.#lock()
      const held = owners[page] === owner && lengths[page] > 0
      this.#unlock()
      if (held) this.free(page * PAGE)
    }
  }

  transfer(address: number, owner: number): void {
    this.#lock()
    this.#flip(address / PAGE, -1)
    this.memory.owners[address / PAGE] = owner
    this.#flip(address / PAGE, 1)
    this.#unlock()
  }

  /** Lets the others go on if a thread died holding the lock. */
  forgetThread(id: number): void {
    Atomics.compareExchange(this.memory.counters, LOCK, id + 1, 0)
  }

  #findFreeRun(pages: number): number {
    const { counters, taken } = this.memory
    while (taken[counters[LOWEST_FREE]] === -1) counters[LOWEST_FREE]++
    let start = 32 * counters[LOWEST_FREE]
    for (let page = start; page < 32 * taken.length;) {
      if (page % SEGMENT_PAGES === 0) start = page
      const offset = page & 31
      const ahead = taken[page >> 5] >> offset
      const isTaken = (ahead & 1) === 1
      page += Math.min(32 - offset, trailingZeros(isTaken ? ~ahead : ahead))
      if (isTaken) start = page
      else if (page - start >= pages) return start
    }
    return -1
  }

  #flip(first: number, sign: 1 | -1): void {
    const { counters, taken, lengths, owners } = this.memory
    const end = first + lengths[first]
    for (let page = first; page < end;) {
      const count = Math.min(32 - (page & 31), end - page)
      taken[page >> 5] ^= (-1 >>> (32 - count)) << (page & 31)
      page += count
    }
    counters[USED] += sign * lengths[first]
    counters[HELD + owners[first]] += sign * lengths[first]
  }

  // The lock is held for well under a microsecond, unless its holder has lost its core: then sleeping lets it back.
  #lock(): void {
    const { counters } = this.memory
    for (let tries = 0, holder; (holder = Atomics.compareExchange(counters, LOCK, 0, threadId + 1)) !== 0; tries++) {
      if (tries > 1000) Atomics.wait(counters, LOCK, holder, 0.05)
    }
  }

  #unlock(): void {
    Atomics.store(this.memory.counters, LOCK, 0)
  }
}

const trailingZeros = (word: number): number => (word === 0 ? 32 : 31 - Math.clz32(word & -word))

/** Arrays that are freed together. It can be used again afterwards. */
export class Lease implements Allocator {
  readonly blocks: number[] = []

  constructor(
    private readonly arena: Arena,
    private readonly owner: number,
  ) {}

  allocate<A>(arrayClass: ArrayClass<A>, length: number): A {
    const address = this.arena.allocate(length * arrayClass.BYTES_PER_ELEMENT, this.owner)
    this.blocks.push(address)
    return this.arena.view(arrayClass, address, length)
  }

  release(): void {
    for (const address of this.blocks.splice(0)) this.arena.free(address)
  }
}
