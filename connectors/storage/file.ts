/** One version of a file, as a listing found it. */
export interface StoredFile {
  readonly url: string
  readonly size: number
  /** Changes whenever the contents may have: an ETag, or a local file's inode and change time. */
  readonly version: string
  /** Set for a local file, which workers read for themselves with `LocalReader`. */
  readonly path?: string
  /** Fills `into` from `offset`. Fails, naming the file, if it is short, gone or no longer this version. */
  read(offset: number, into: Uint8Array, signal: AbortSignal): Promise<void>
}
