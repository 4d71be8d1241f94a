import { closeSync, fstatSync, openSync, readSync, type BigIntStats } from 'node:fs'
import { SqlError } from '../../src/errors/index.js'
import type { StoredFile } from './file.js'

/** A `StoredFile` on this machine as plain data, which crosses to workers. */
export interface LocalFile extends Pick<StoredFile, 'url' | 'version'> {
  readonly path: string
}

/** Unlike the time of modification, the change time cannot be set back. Take `stats` with `bigint: true`. */
export function localVersion({ ino, size, ctimeNs }: BigIntStats): string {
  return `${ino}:${size}:${ctimeNs}`
}

/** Positional reads that block, for workers. They fail, naming the file, if it is short, gone or another version. */
export class LocalReader {
  private descriptor: number | undefined

  constructor(private readonly file: LocalFile) {}

  /** Fills `into` from `offset`. */
  read(offset: number, into: Uint8Array): void {
    try {
      const descriptor = (this.descriptor ??= openSync(this.file.path, 'r'))
      let filled = 0
      for (let count = -1; count !== 0 && filled < into.length; filled += count) {
        count = readSync(descriptor, into, filled, into.length - filled, offset + filled)
      }
      // Checked afterwards, so that bytes from a write that raced with the read are never used.
      if (localVersion(fstatSync(descriptor, { bigint: true })) !== this.file.version) {
        throw new Error('it changed during the query')
      }
      if (filled < into.length) throw new Error('it ends too soon')
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException
      const reason = code === 'ENOENT' ? 'it no longer exists' : (code ?? message)
      throw new SqlError('HIVE_CANNOT_OPEN_SPLIT', `Cannot read ${this.file.url}: ${reason}`, undefined, { cause })
    }
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor)
    this.descriptor = undefined
  }
}
