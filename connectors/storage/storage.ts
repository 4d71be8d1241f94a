import { SqlError } from '../../src/errors/index.js'
import type { StoredFile } from './file.js'

/** A store of files. A location is a URL as Hadoop writes it: nothing in it is percent-decoded. */
export interface Storage {
  /**
   * The files in the folder and its subfolders, in pages and in a stable order. `accept` is asked about each name on
   * the way from the folder to a file.
   */
  listFiles(location: string, accept: NameFilter): AsyncIterable<StoredFile[]>
  /** The names of the folder's own subfolders, among those that `accept` passes. */
  listFolders(location: string, accept: NameFilter): Promise<string[]>
  /** An object store has no `nothing`: every prefix is a folder there, if an empty one. */
  inspect(location: string): Promise<'nothing' | 'file' | 'empty folder' | 'folder'>
  createFolder(location: string): Promise<void>
  /** Deletes everything in the folder too, but never what a link points to. */
  removeFolder(location: string): Promise<void>
}

export type NameFilter = (name: string, kind: 'file' | 'folder') => boolean

/** Finds the store that a location lies in. */
export type Stores = (location: string) => Storage

export const isLocal = (location: string): boolean => /^file:/i.test(location)

export function storesOf(local: Storage, s3: Storage): Stores {
  return (location) => {
    if (isLocal(location)) return local
    if (/^s3[an]?:/i.test(location)) return s3
    const message = `The location ${location} is not supported: it must start with file://, s3://, s3a:// or s3n://`
    throw new SqlError('NOT_SUPPORTED', message)
  }
}

export const childOf = (location: string, name: string): string =>
  location.endsWith('/') ? location + name : `${location}/${name}`
