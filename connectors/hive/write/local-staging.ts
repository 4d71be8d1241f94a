import fs from 'node:fs/promises'
import path from 'node:path'
import pMap from 'p-map'
import { localLocation, type LocalStorage, stagingFolderName } from '../../storage/local.js'
import { sync } from '../../metastore/sync.js'

const CONCURRENT_SYNCS = 4

/** Gathers a write's files, whose names start with its id, in a hidden folder beside the one that they are meant for. */
export class LocalStaging {
  constructor(private readonly storage: LocalStorage) {}

  /** Gives the path of the hidden folder. */
  create(location: string, id: string): Promise<string> {
    return this.attempt(location, id, async (stage) => {
      const first = await fs.mkdir(stage, { recursive: true })
      // The folder of a schema is made with its first table.
      for (let made = stage; first && made !== first;) await sync(path.dirname((made = path.dirname(made))))
      return stage
    })
  }

  /** Brings the files, and the folders that lead to them, to the disk. */
  sync(location: string, id: string, files: readonly string[]): Promise<void> {
    return this.attempt(location, id, async (stage) => {
      const paths = new Set(['.'])
      for (let name of files) for (; !paths.has(name); name = path.dirname(name)) paths.add(name)
      const settle = (name: string) => checkCase(path.join(stage, name)).then(sync)
      await pMap(paths, settle, { concurrency: CONCURRENT_SYNCS })
    })
  }

  publish(location: string, id: string): Promise<void> {
    return this.attempt(location, id, async (stage, target) => {
      await merge(stage, target)
      await sync(path.dirname(target))
    })
  }

  /** Deletes the write's files wherever they have got to. If no table is there, so do the folders that are left empty. */
  discard(location: string, id: string, hasTable: boolean): Promise<void> {
    return this.attempt(location, id, async (stage, target) => {
      await fs.rm(stage, { recursive: true, force: true })
      await removeFiles(target, id, !hasTable)
    })
  }

  private attempt<T>(location: string, id: string, action: (stage: string, target: string) => Promise<T>): Promise<T> {
    return this.storage.attempt('write to', location, (target) => {
      const stage = localLocation(path.join(path.dirname(target), stagingFolderName(id)))
      return this.storage.attempt('write to', stage, (folder) => action(folder, target))
    })
  }
}

/** A folder that is new there arrives whole, with one rename. */
async function merge(from: string, to: string): Promise<void> {
  if (await succeeds(fs.rename(from, to), 'ENOTEMPTY', 'EEXIST')) return
  await checkCase(to)
  for (const name of await fs.readdir(from)) await merge(path.join(from, name), path.join(to, name))
  await sync(to)
  await fs.rmdir(from)
}

/** Where the file system ignores case, as macOS's does, the rows of `p=a` would otherwise join those of `p=A`. */
async function checkCase(wanted: string): Promise<string> {
  const [name, found] = [path.basename(wanted), path.basename(await fs.realpath(wanted))]
  if (name !== found) throw new Error(`the file system does not tell ${name} from ${found}`)
  return wanted
}

async function removeFiles(folder: string, prefix: string, prunes: boolean): Promise<void> {
  const listing = fs.readdir(folder, { withFileTypes: true })
  if (!(await succeeds(listing, 'ENOENT', 'ENOTDIR'))) return
  const entries = await listing
  const own = entries.filter((entry) => entry.isFile() && entry.name.startsWith(prefix))
  for (const { name } of own) await fs.rm(path.join(folder, name))
  if (own.length > 0) await sync(folder)
  for (const entry of entries) if (entry.isDirectory()) await removeFiles(path.join(folder, entry.name), prefix, prunes)
  if (prunes) await succeeds(fs.rmdir(folder), 'ENOTEMPTY', 'EEXIST')
}

async function succeeds(attempt: Promise<unknown>, ...expected: string[]): Promise<boolean> {
  try {
    await attempt
    return true
  } catch (error) {
    if (expected.includes((error as NodeJS.ErrnoException).code!)) return false
    throw error
  }
}
