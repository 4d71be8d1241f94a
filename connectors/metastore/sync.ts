import fs from 'node:fs/promises'

/** Waits until a file's contents, or a folder's entries, are on the disk. */
export async function sync(path: string): Promise<void> {
  const handle = await fs.open(path)
  try {
    await handle.sync()
  } finally {
    await handle.close()
  }
}
