import { isUtf8 } from 'node:buffer'
import { BufferReader } from 'pg-protocol/dist/buffer-reader.js'
import { PgError, protocolViolation } from './errors.js'

/** The messages that clients send. */

export function utf8(bytes: Buffer): string {
  if (!isUtf8(bytes)) throw new PgError('22021', 'invalid byte sequence for encoding "UTF8"')
  return bytes.toString()
}

/** pg-protocol's reader trusts the server that it was written for. This one refuses to read past the end. */
export class Body {
  private readonly reader = new BufferReader()
  private left: number

  constructor(private readonly buffer: Buffer) {
    this.reader.setBuffer(0, buffer)
    this.left = buffer.length
  }

  private need(size: number): BufferReader {
    if (size < 0 || size > this.left) throw protocolViolation('insufficient data left in message')
    this.left -= size
    return this.reader
  }

  byte = (): number => this.need(1).byte()
  int16 = (): number => this.need(2).int16()
  int32 = (): number => this.need(4).int32()
  count = (): number => this.int16() & 0xffff

  string(): string {
    const size = this.buffer.subarray(this.buffer.length - this.left).indexOf(0)
    if (size < 0) throw protocolViolation('invalid string in message')
    return utf8(this.need(size + 1).bytes(size + 1)).slice(0, -1)
  }

  /** Bytes after their length, which is -1 for NULL. */
  value = (): Buffer | null => {
    const size = this.int32()
    return size === -1 ? null : this.need(size).bytes(size)
  }

  list<T>(read: () => T): T[] {
    return Array.from({ length: this.count() }, read)
  }

  end(): void {
    if (this.left > 0) throw protocolViolation('invalid message format')
  }
}

/** Whether each value is binary. One entry stands for all values, and with none all are text. */
export type FormatCodes = readonly boolean[]

export const isBinary = (formats: FormatCodes, index: number): boolean =>
  formats[formats.length > 1 ? index : 0] ?? false

export const fitsCount = (formats: FormatCodes, count: number): boolean =>
  formats.length <= 1 || formats.length === count

export interface Parse {
  readonly kind: 'parse'
  readonly name: string
  readonly sql: string
  readonly parameterOids: readonly number[]
}
export interface Bind {
  readonly kind: 'bind'
  readonly portal: string
  readonly statement: string
  readonly parameterFormats: FormatCodes
  readonly values: readonly (Buffer | null)[]
  readonly resultFormats: FormatCodes
}
export interface Target {
  readonly kind: 'describe' | 'close'
  readonly of: 'statement' | 'portal'
  readonly name: string
}
export type Command =
  | { readonly kind: 'query'; readonly sql: string }
  | Parse
  | Bind
  | Target
  | { readonly kind: 'execute'; readonly portal: string; readonly maxRows: number }
  | { readonly kind: 'flush' | 'sync' | 'terminate' | 'functionCall' | 'copy' }

const KINDS: Readonly<Record<string, Command['kind']>> = {
  Q: 'query',
  P: 'parse',
  B: 'bind',
  D: 'describe',
  E: 'execute',
  C: 'close',
  H: 'flush',
  S: 'sync',
  X: 'terminate',
  F: 'functionCall',
  d: 'copy',
  c: 'copy',
  f: 'copy',
}

export function kindOf(type: number): Command['kind'] {
  const kind = KINDS[String.fromCharCode(type)]
  if (!kind) throw protocolViolation(`invalid frontend message type ${type}`)
  return kind
}

export function decodeCommand(kind: Command['kind'], bytes: Buffer): Command {
  if (kind === 'functionCall' || kind === 'copy') return { kind }
  const body = new Body(bytes)
  const command = readCommand(kind, body)
  body.end()
  return command
}

function readCommand(kind: Command['kind'], body: Body): Command {
  switch (kind) {
    case 'query':
      return { kind, sql: body.string() }
    case 'parse':
      return { kind, name: body.string(), sql: body.string(), parameterOids: body.list(body.int32) }
    case 'bind':
      return {
        kind,
        portal: body.string(),
        statement: body.string(),
        parameterFormats: readFormats(body),
        values: body.list(body.value),
        resultFormats: readFormats(body),
      }
    case 'describe':
    case 'close': {
      const subtype = String.fromCharCode(body.byte())
      if (subtype !== 'S' && subtype !== 'P') throw protocolViolation(`invalid ${kind.toUpperCase()} message subtype`)
      return { kind, of: subtype === 'S' ? 'statement' : 'portal', name: body.string() }
    }
    case 'execute': {
      const [portal, maxRows] = [body.string(), body.int32()]
      return { kind, portal, maxRows: maxRows > 0 ? maxRows : Infinity }
    }
    default:
      return { kind }
  }
}

function readFormats(body: Body): FormatCodes {
  return body.list(body.int16).map((format) => {
    if (format !== 0 && format !== 1) throw new PgError('22023', `unsupported format code: ${format}`)
    return format === 1
  })
}
