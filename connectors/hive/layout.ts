import { SqlError } from '../../src/errors/index.js'
import { childOf, type Storage } from '../storage/storage.js'
import { isHidden, partitionValueIn } from './folder-names.js'

const NAMED_ENTRIES = 3

/** Refuses partition keys under which the table would be empty although its folder is not. */
export async function checkLayout(storage: Storage, location: string, keys: readonly string[]): Promise<void> {
  let misfit: string | undefined

  async function hasPartition(folder: string, depth: number): Promise<boolean> {
    if (depth === keys.length) return true
    const fitting = await storage.listFolders(folder, (name) => partitionValueIn(name, keys[depth]) !== undefined)
    for (const name of fitting) if (await hasPartition(childOf(folder, name), depth + 1)) return true
    if (fitting.length === 0 && misfit === undefined) {
      const found = await visibleEntries(storage, folder)
      const named = found.slice(0, NAMED_ENTRIES).join(', ') + (found.length > NAMED_ENTRIES ? ', ...' : '')
      if (named) misfit = `${folder} has no folder named ${keys[depth]}=VALUE, but holds ${named}`
    }
    return false
  }

  if ((await hasPartition(location, 0)) || misfit === undefined) return
  throw new SqlError('INVALID_TABLE_PROPERTY', `Table property 'partitioned_by' does not fit the files: ${misfit}`)
}

/** The subfolders, or for lack of them the first page of files. */
async function visibleEntries(storage: Storage, folder: string): Promise<string[]> {
  const subfolders = await storage.listFolders(folder, (name) => !isHidden(name))
  if (subfolders.length > 0) return subfolders.map((name) => `${name}/`)
  for await (const page of storage.listFiles(folder, (name) => !isHidden(name))) {
    const names = page.filter(({ size }) => size > 0).map(({ url }) => url.slice(childOf(folder, '').length))
    if (names.length > 0) return names
  }
  return []
}
