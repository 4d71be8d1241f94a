import type { ResultPage } from '../../spi/index.js'

/** A query runs this far ahead of its client, and then its workers are given nothing more to do for it. */
const MOST_BYTES_AHEAD = 1 << 20

/** Result pages on their way from the workers to one reader. */
export class PageChannel {
  readonly #pages: ResultPage[] = []
  #bytes = 0
  #isClosed = false
  #waiting: (() => void)[] = []

  /** Resolves when there is room for more. */
  async put(pages: readonly ResultPage[]): Promise<void> {
    for (const page of pages) {
      this.#pages.push(page)
      this.#bytes += page.bytes.length
    }
    this.#wake()
    while (this.#bytes > MOST_BYTES_AHEAD && !this.#isClosed) await this.#change()
  }

  /** Undefined once the channel is closed and empty. */
  async take(): Promise<ResultPage | undefined> {
    while (this.#pages.length === 0 && !this.#isClosed) await this.#change()
    const page = this.#pages.shift()
    this.#bytes -= page?.bytes.length ?? 0
    this.#wake()
    return page
  }

  close(): void {
    this.#isClosed = true
    this.#wake()
  }

  #change(): Promise<void> {
    return new Promise((resolve) => this.#waiting.push(resolve))
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve()
  }
}
