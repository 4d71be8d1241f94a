/** How many bytes of rows make a response worth sending while the query still runs. */
const FULL_BYTES = 1 << 20

/** Encoded rows between a running query and the client that polls for them. One party at a time waits on each side. */
export class PageQueue {
  private pages: Uint8Array[] = []
  private size = 0
  private ended = false
  private wakeWriter?: () => void
  private wakeReader?: () => void

  /** Resolves when there is room for more. */
  async put(page: Uint8Array): Promise<void> {
    if (this.ended || page.length === 0) return
    this.pages.push(page)
    this.size += page.length
    if (this.size < FULL_BYTES) return
    this.wakeReader?.()
    await new Promise<void>((resolve) => (this.wakeWriter = resolve))
  }

  /** Resolves as soon as the queue is full or has ended, and after `maxMillis` in any case. */
  async filled(maxMillis: number): Promise<void> {
    if (this.ended || this.size >= FULL_BYTES) return
    let timer: NodeJS.Timeout | undefined
    await new Promise<void>((resolve) => {
      this.wakeReader = resolve
      timer = setTimeout(resolve, maxMillis)
    })
    clearTimeout(timer)
  }

  take(): Uint8Array[] {
    const { pages } = this
    this.pages = []
    this.size = 0
    this.wakeWriter?.()
    return pages
  }

  end(): void {
    this.ended = true
    this.wakeReader?.()
  }
}
