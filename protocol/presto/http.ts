import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http'

/** A request that is wrong as HTTP. A statement that fails is not one: its error comes in a page, with status 200. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

export interface Reply {
  readonly status: number
  readonly headers?: OutgoingHttpHeaders
  /** In pieces, so that rows reach the socket without being copied. */
  readonly body?: readonly Uint8Array[]
}

export const NO_CONTENT: Reply = { status: 204 }

export function jsonReply(body: readonly Uint8Array[], headers?: OutgoingHttpHeaders): Reply {
  return { status: 200, headers: { 'Content-Type': 'application/json', ...headers }, body }
}

export const objectReply = (value: object): Reply => jsonReply([Buffer.from(JSON.stringify(value))])

export function errorReply({ status, message }: HttpError): Reply {
  return { status, headers: { 'Content-Type': 'text/plain; charset=utf-8' }, body: [Buffer.from(`${message}\n`)] }
}

export const sizeOf = ({ body = [] }: Reply): number => body.reduce((size, piece) => size + piece.length, 0)

export function send(response: ServerResponse, reply: Reply): void {
  const length = reply.status === NO_CONTENT.status ? {} : { 'Content-Length': sizeOf(reply) }
  response.writeHead(reply.status, { ...reply.headers, ...length, 'X-Content-Type-Options': 'nosniff' })
  response.cork()
  for (const piece of reply.body ?? []) response.write(piece)
  response.end()
}

/** The body as text. Once it is over `limit` bytes, gives what has come so far and discards the rest. */
export function readBody(request: IncomingMessage, limit: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    const finish = () => {
      request.off('data', collect).off('end', finish)
      resolve(Buffer.concat(chunks).toString())
    }
    const collect = (chunk: Buffer) => {
      chunks.push(chunk)
      size += chunk.length
      if (size > limit) finish()
    }
    request.on('data', collect).on('end', finish)
    request.on('error', () => reject(new HttpError(400, 'The request was cut short')))
  })
}
