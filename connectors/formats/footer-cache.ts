import { LRUCache } from 'lru-cache'
import type { StoredFile } from '../storage/file.js'
import type { FileScan } from './format.js'

/** Names one version of one file as one catalog sees it. */
export function fileIdentity({ catalog, file }: Pick<FileScan, 'catalog' | 'file'>): string {
  return `${catalog}\0${file.url}\0${file.size}\0${file.version}`
}

interface SharedRead<Footer> {
  readonly footer: Promise<Footer>
  readonly controller: AbortController
  waiting: number
}

/** Parsed footers, the least recently used dropped first. Queries that want the same one share one read of it. */
export class FooterCache<Footer extends { readonly heapSize: number }> {
  private readonly footers: LRUCache<string, Footer>
  private readonly reads = new Map<string, SharedRead<Footer>>()

  constructor(
    maxSize: number,
    private readonly read: (file: StoredFile, signal: AbortSignal) => Promise<Footer>,
  ) {
    this.footers = new LRUCache({ maxSize, sizeCalculation: (footer) => footer.heapSize })
  }

  async get(scan: Pick<FileScan, 'catalog' | 'file' | 'signal'>): Promise<Footer> {
    scan.signal.throwIfAborted()
    const key = fileIdentity(scan)
    return this.footers.get(key) ?? this.join(key, this.reads.get(key) ?? this.start(key, scan.file), scan.signal)
  }

  private start(key: string, file: StoredFile): SharedRead<Footer> {
    const controller = new AbortController()
    const footer = this.read(file, controller.signal).then((footer) => (this.footers.set(key, footer), footer))
    const read = { footer, controller, waiting: 0 }
    this.reads.set(key, read)
    return read
  }

  /** A cancelled query stops waiting at once, but the read goes on for as long as any other waits for it. */
  private async join(key: string, read: SharedRead<Footer>, signal: AbortSignal): Promise<Footer> {
    // A signal of our own, since Node warns of a leak when many files listen to the query's.
    const cancelled = AbortSignal.any([signal])
    read.waiting++
    try {
      return await new Promise((resolve, reject) => {
        cancelled.onabort = () => reject(cancelled.reason)
        read.footer.then(resolve, reject)
      })
    } finally {
      cancelled.onabort = null
      if (--read.waiting === 0) {
        this.reads.delete(key)
        if (signal.aborted) read.controller.abort()
      }
    }
  }
}
