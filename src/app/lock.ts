import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import fs from 'node:fs/promises'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { lockDirectoryIn } from './data-folder.js'

/** The most that macOS takes; Linux takes 107. Node cuts a longer path short without a word. */
const MAX_SOCKET_PATH = 103

/**
 * Makes the folder, and keeps other servers out of it.
 *
 * The claim is a listening socket in the folder, which the kernel closes however its process ends: unlike a process id
 * or a timestamp, it cannot go stale or be mistaken. Each server makes its own claim first and looks for others second,
 * so of two that start together at least one sees the other.
 */
export async function lockFolder(folder: string): Promise<{ close(): Promise<void> }> {
  const claims = lockDirectoryIn(folder)
  await fs.mkdir(claims, { recursive: true })
  const own = `${process.pid}-${randomBytes(4).toString('hex')}.sock`
  const server = net.createServer((socket) => socket.destroy())
  const close = async () => {
    server.close()
    await fs.rm(path.join(claims, own), { force: true })
  }

  try {
    await withShortPath(claims, async (shortClaims) => {
      await once(server.listen(path.join(shortClaims, own)), 'listening')
      const others = (await fs.readdir(claims)).filter((name) => name.endsWith('.sock') && name !== own)
      for (const name of others) {
        if (await isListening(path.join(shortClaims, name))) {
          throw new Error(`another server (process ${parseInt(name)}) is using it: stop that one, or change --data-dir`)
        }
        await fs.rm(path.join(claims, name), { force: true })
      }
    })
  } catch (error) {
    await close()
    throw error
  }
  return { close }
}

async function isListening(socketPath: string): Promise<boolean> {
  const socket = net.connect(socketPath)
  try {
    await once(socket, 'connect')
    return true
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (code === 'ECONNREFUSED' || code === 'ENOENT') return false
    throw error
  } finally {
    socket.destroy()
  }
}

/** Reaches a deep folder through a temporary link, so that the paths of its sockets fit. */
async function withShortPath(folder: string, use: (folder: string) => Promise<void>): Promise<void> {
  const roomForName = 24
  if (Buffer.byteLength(folder) + roomForName <= MAX_SOCKET_PATH) return use(folder)
  const holder = await fs.mkdtemp(path.join(os.tmpdir(), 'lakewire-'))
  try {
    const link = path.join(holder, 'lock')
    await fs.symlink(folder, link)
    await use(link)
  } finally {
    await fs.rm(holder, { recursive: true })
  }
}
