import fs from 'node:fs'
import path from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { SqlError } from '../../src/errors/index.js'
import type { StoredFile } from './file.js'
import { LocalReader, localVersion } from './local-reader.js'
import { childOf, type NameFilter, type Storage } from './storage.js'

const PAGE_FILES = 1000
const ENTRIES_PER_TURN = 500

export const localLocation = (folder: string): string => `file://${path.resolve(folder)}`

/** With its links resolved, or as it is if it leads nowhere, as when they form a loop. */
export function realLocation(location: string): string {
  try {
    return localLocation(realPath(pathOf(location)))
  } catch {
    return location
  }
}

/** The hidden folder in which a write gathers its files. */
export const stagingFolderName = (writeId: string): string => `.${writeId}staging`
const STAGING_FOLDER = /^\.[\da-f]+-\d+-staging$/

interface Entry {
  readonly name: string
  /** With links resolved. */
  readonly path: string
  readonly stats: fs.BigIntStats
}

/**
 * Files on this machine, within the allowed folders.
 *
 * Listing uses synchronous calls, which cost a tenth of a trip through the thread pool and run in every query. A long
 * listing stops now and then to let other clients have their turn.
 */
export class LocalStorage implements Storage {
  private entriesThisTurn = 0

  constructor(
    private readonly catalog: string,
    private readonly allowedDirectories: readonly string[],
    /** The server's own, which no schema or table may take. */
    private readonly reservedDirectories: readonly string[] = [],
  ) {}

  async *listFiles(location: string, accept: NameFilter): AsyncIterable<StoredFile[]> {
    let page: StoredFile[] = []
    try {
      for await (const file of this.walk(location, [this.resolve(location)], accept)) {
        if (page.push(file) < PAGE_FILES) continue
        yield page
        page = []
      }
    } catch (error) {
      throw this.failure('list', location, error)
    }
    yield page
  }

  listFolders(location: string, accept: NameFilter): Promise<string[]> {
    return this.attempt('list', location, async (folder) => {
      const entries = await this.entries(location, folder, (name, kind) => kind === 'folder' && accept(name, kind))
      return entries.map(({ name }) => name)
    })
  }

  inspect(location: string): ReturnType<Storage['inspect']> {
    return this.attempt('open', location, async (target) => {
      this.checkUnreserved(location, target)
      const stats = fs.statSync(target, { throwIfNoEntry: false })
      if (!stats?.isDirectory()) return stats ? 'file' : 'nothing'
      return (await fs.promises.readdir(target)).length > 0 ? 'folder' : 'empty folder'
    })
  }

  createFolder(location: string): Promise<void> {
    return this.attempt('create', location, async (folder) => {
      await fs.promises.mkdir(folder, { recursive: true })
    })
  }

  async removeFolder(location: string): Promise<void> {
    // Only the parent is resolved: if the folder has become a link, the link goes and its target stays.
    const folder = pathOf(location)
    await this.attempt('delete from', localLocation(path.dirname(folder)), (parent) => {
      const target = path.join(parent, path.basename(folder))
      this.checkUnreserved(location, target)
      return fs.promises.rm(target, { recursive: true, force: true })
    })
  }

  private checkUnreserved(location: string, target: string): void {
    const isReserved =
      this.reservedDirectories.some((reserved) => isWithin(target, realPath(path.resolve(reserved)))) ||
      target.split(path.sep).some((name) => STAGING_FOLDER.test(name))
    if (!isReserved) return
    throw new SqlError('PERMISSION_DENIED', `Access Denied: ${location} lies in one of the server's own folders`)
  }

  /** `trail` holds the real paths from the top folder down to this one. */
  private async *walk(location: string, trail: readonly string[], accept: NameFilter): AsyncIterable<StoredFile> {
    for (const entry of await this.entries(location, trail[trail.length - 1], accept)) {
      const url = childOf(location, entry.name)
      if (trail.includes(entry.path)) throw new Error(`${url} links to a folder that contains it`)
      if (entry.stats.isDirectory()) yield* this.walk(url, [...trail, entry.path], accept)
      else if (entry.stats.isFile()) yield localFile(url, entry)
    }
  }

  private async entries(location: string, folder: string, accept: NameFilter): Promise<Entry[]> {
    const entries: Entry[] = []
    for (const name of fs.readdirSync(folder).sort()) {
      if (!accept(name, 'file') && !accept(name, 'folder')) continue
      if (++this.entriesThisTurn % ENTRIES_PER_TURN === 0) await setImmediate()
      let target = path.join(folder, name)
      let stats = fs.lstatSync(target, { bigint: true, throwIfNoEntry: false })
      if (stats?.isSymbolicLink()) {
        target = this.resolve(childOf(location, name))
        stats = fs.statSync(target, { bigint: true })
      }
      if (stats && accept(name, stats.isDirectory() ? 'folder' : 'file')) entries.push({ name, path: target, stats })
    }
    return entries
  }

  /** The location's real path, if that is allowed. The answer does not tell whether a forbidden path exists. */
  private resolve(location: string): string {
    const target = realPath(pathOf(location))
    if (this.allowedDirectories.some((allowed) => isWithin(target, realPath(path.resolve(allowed))))) return target
    throw new SqlError(
      'PERMISSION_DENIED',
      `Access Denied: ${location} lies outside the folders that catalog ${this.catalog} may use (see --allow-dir)`,
    )
  }

  /** Runs an action on the location's real path, if that is allowed, and words its failure. */
  async attempt<T>(verb: string, location: string, action: (target: string) => Promise<T>): Promise<T> {
    try {
      return await action(this.resolve(location))
    } catch (error) {
      throw this.failure(verb, location, error)
    }
  }

  private failure(verb: string, location: string, error: unknown): SqlError {
    if (error instanceof SqlError) return error
    const { code, message } = error as NodeJS.ErrnoException
    const name = code === 'ENOENT' ? 'HIVE_FILE_NOT_FOUND' : 'HIVE_FILESYSTEM_ERROR'
    return new SqlError(name, `Catalog ${this.catalog} cannot ${verb} ${location}: ${message}`)
  }
}

function pathOf(location: string): string {
  const absolute = /^file:(?:\/\/(?:localhost)?(?=\/)|(?!\/\/))(\/[^\0]*)$/i.exec(location)?.[1]
  if (absolute) return path.resolve(absolute)
  throw new SqlError('HIVE_FILESYSTEM_ERROR', `The location ${location} is not of the form file:///absolute/path`)
}

/** Resolves the links in as much of the path as can be reached. What cannot be reached cannot be opened either. */
function realPath(target: string): string {
  try {
    return fs.realpathSync.native(target)
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'EACCES'].includes((error as NodeJS.ErrnoException).code!)) throw error
    return path.join(realPath(path.dirname(target)), path.basename(target))
  }
}

const isWithin = (target: string, folder: string): boolean =>
  target === folder || target.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep)

function localFile(url: string, { path, stats }: Entry): StoredFile {
  const file = { url, path, version: localVersion(stats) }
  async function read(offset: number, into: Uint8Array): Promise<void> {
    const reader = new LocalReader(file)
    try {
      reader.read(offset, into)
    } finally {
      reader.close()
    }
  }
  return { ...file, size: Number(stats.size), read }
}
