import type { Socket } from 'node:net'
import { protocolViolation } from './errors.js'
import { kindOf, type Command } from './frontend.js'

/** PostgreSQL's own limit. The start of an HTTP request or of a TLS handshake reads as a length far beyond it. */
const MAX_STARTUP_BYTES = 10_000
const MAX_MESSAGE_BYTES = 64 << 20
/** How far reading runs ahead, and how much is held back to be sent in one go. */
const BUFFER_BYTES = 64 << 10
/** How long a client has to read its last message. */
const LINGER_MILLIS = 1000

/** Thrown by whatever waits on a connection that is gone, or is not worth an answer. */
export class Disconnected extends Error {}

/** Frames what a client sends, and holds back what it is sent, with back-pressure both ways. */
export class Wire {
  private readonly received: Buffer[] = []
  private receivedBytes = 0
  private unsent: Uint8Array[] = []
  private unsentBytes = 0
  private wake?: () => void

  constructor(private readonly socket: Socket) {
    // Reading goes on while a query runs, since only a read shows that the client has gone.
    socket.on('data', (chunk) => {
      this.received.push(chunk)
      this.receivedBytes += chunk.length
      if (this.receivedBytes >= BUFFER_BYTES) socket.pause()
      this.wake?.()
    })
    socket.on('drain', () => this.wake?.())
    socket.on('close', () => this.wake?.())
    // A client that ends its side wants nothing more, and may never read what is still on its way.
    socket.on('end', () => this.close())
    socket.on('error', () => socket.destroy())
  }

  async readStartup(): Promise<Buffer> {
    const length = (await this.read(4)).readInt32BE()
    if (length < 8 || length > MAX_STARTUP_BYTES) throw new Disconnected()
    return this.read(length - 4)
  }

  /** After an error from here, nothing says where the next message starts. */
  async readMessage(): Promise<{ kind: Command['kind']; body: Buffer }> {
    const header = await this.read(5)
    const kind = kindOf(header[0])
    const length = header.readInt32BE(1)
    if (length < 4 || length > MAX_MESSAGE_BYTES) throw protocolViolation(`invalid message length ${length}`)
    return { kind, body: await this.read(length - 4) }
  }

  private async read(size: number): Promise<Buffer> {
    if (!this.socket.writable) throw new Disconnected()
    while (this.receivedBytes < size) {
      this.socket.resume()
      await this.nextEvent()
    }
    const bytes = this.received.length === 1 ? this.received[0] : Buffer.concat(this.received)
    this.received.length = 0
    this.receivedBytes -= size
    if (this.receivedBytes > 0) this.received.push(bytes.subarray(size))
    if (this.receivedBytes < BUFFER_BYTES) this.socket.resume()
    return bytes.subarray(0, size)
  }

  send(message: Uint8Array): void {
    this.unsent.push(message)
    this.unsentBytes += message.length
  }

  async flushIfFull(): Promise<void> {
    if (this.unsentBytes >= BUFFER_BYTES) await this.flush()
  }

  /** Resolves when the client has room for more. */
  async flush(): Promise<void> {
    this.write()
    while (this.socket.writableNeedDrain) await this.nextEvent()
    if (!this.socket.writable) throw new Disconnected()
  }

  /** Sends what is held back, if the client takes it soon, and ends the connection. */
  close(): void {
    this.write()
    this.socket.end()
    setTimeout(() => this.socket.destroy(), LINGER_MILLIS).unref()
  }

  private write(): void {
    if (this.socket.writable) {
      this.socket.cork()
      for (const message of this.unsent) this.socket.write(message)
      this.socket.uncork()
    }
    this.unsent = []
    this.unsentBytes = 0
  }

  private async nextEvent(): Promise<void> {
    if (!this.socket.writable) throw new Disconnected()
    await new Promise<void>((resolve) => (this.wake = resolve))
  }
}
