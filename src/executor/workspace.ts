import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { SqlError } from '../errors/index.js'
import { flatSize, Lease, Packer, unpack, type Arena, type Batch } from '../vector/index.js'
import type { Chunk } from './pipeline.js'

export interface Settings {
  readonly threads: number
  readonly batchRows: number
  readonly spillDirectory: string
  readonly alwaysSpill: boolean
}

/** The cache's pages have this owner in the arena. Each running query is another. */
export const CACHE_OWNER = 0

/** The cache gives way to queries, so its pages count as free. */
export const bytesOfQueries = (arena: Arena): number => arena.used - arena.heldBy(CACHE_OWNER)

/** The size at which an operator's state on one worker is written out. */
export function budgetOf(arena: Arena, { alwaysSpill, threads }: Settings): number {
  return alwaysSpill ? 0 : Math.min(arena.capacity / (16 * threads), 2 ** 28)
}

/** Chunks go to disk once queries hold this share of the arena, which leaves the rest for tables and scans. */
const SHARE_FOR_CHUNKS = 0.4

/** One query's memory and spill file on one worker. */
export class Workspace {
  readonly budget: number
  /** The size to aim at for a batch whose rows may be long. */
  readonly batchBytes: number
  /** The spill file has no name, so nothing else can open it and a crash leaves nothing behind. */
  file: number | undefined
  fileLength = 0

  constructor(
    readonly arena: Arena,
    readonly owner: number,
    readonly settings: Settings,
    /** Which of the `threads` workers this is. */
    readonly worker: number,
    readonly timeZone: string,
  ) {
    this.budget = budgetOf(arena, settings)
    this.batchBytes = Math.min(Math.max(this.budget / 16, 2 ** 16), 2 ** 21)
  }

  lease(): Lease {
    return new Lease(this.arena, this.owner)
  }

  /** Runs `work` with memory that is freed when it returns. */
  withScratch<T>(work: (scratch: Lease) => T): T {
    const scratch = this.lease()
    try {
      return work(scratch)
    } finally {
      scratch.release()
    }
  }

  /** Keeps a copy of a batch, in memory if there is room and on disk if not. */
  write(batch: Batch, group = 0): Chunk {
    return this.withScratch((scratch) => {
      const { arena } = this
      const packer = new Packer(batch, scratch)
      const chunk = { rows: batch.length, size: packer.size, flatSize: flatSize(batch.columns), group }
      const fits = !this.settings.alwaysSpill && bytesOfQueries(arena) + chunk.size < arena.capacity * SHARE_FOR_CHUNKS
      const address = fits ? arena.allocateIfPossible(chunk.size, this.owner) : undefined
      const block =
        address === undefined ? scratch.allocate(Uint8Array, chunk.size) : arena.view(Uint8Array, address, chunk.size)
      packer.writeTo(block)
      return address === undefined ? { ...chunk, ...this.#spill(block) } : { ...chunk, address }
    })
  }

  /** The batch lasts until both `memory` and the chunk are freed. */
  peek({ file, address, size }: Chunk, memory: Lease): Batch {
    if (file === undefined) return unpack(this.arena.view(Uint8Array, address, size))
    const block = memory.allocate(Uint8Array, size)
    if (fs.readSync(file, block, 0, size, address) !== size) throw new Error('A spill file was cut short')
    return unpack(block)
  }

  /** Reads a chunk for the last time: it is freed with `memory`. */
  consume(chunk: Chunk, memory: Lease): Batch {
    if (chunk.file === undefined) memory.blocks.push(chunk.address)
    return this.peek(chunk, memory)
  }

  free(chunks: readonly Chunk[]): void {
    for (const { file, address } of chunks) if (file === undefined) this.arena.free(address)
  }

  #spill(block: Uint8Array): { file: number; address: number } {
    try {
      this.file ??= openNamelessFile(this.settings.spillDirectory)
      fs.writeFileSync(this.file, block)
    } catch (cause) {
      throw new SqlError('OUT_OF_SPILL_SPACE', `Cannot spill to disk: ${(cause as Error).message}`, undefined, {
        cause,
      })
    }
    const address = this.fileLength
    this.fileLength += block.length
    return { file: this.file, address }
  }
}

function openNamelessFile(directory: string): number {
  fs.mkdirSync(directory, { recursive: true, mode: 0o700 })
  const name = path.join(directory, randomUUID())
  const file = fs.openSync(name, 'ax+', 0o600)
  fs.unlinkSync(name)
  return file
}
