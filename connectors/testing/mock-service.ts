import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'

process.env.AWS_EC2_METADATA_DISABLED = 'true'

export const ACCESS_KEY = 'AKIDDUMMY'
export const SECRET_KEY = 'dummy/secret+key'

export interface MockRequest {
  readonly method: string
  readonly url: URL
  readonly headers: http.IncomingHttpHeaders
  readonly body: string
  /** From the signature, which is not verified. */
  readonly accessKey: string
  readonly region: string
}

export type Handler = (request: MockRequest, response: http.ServerResponse) => void

/** A stand-in for an AWS service on a free port of this machine. */
export abstract class MockService {
  readonly requests: MockRequest[] = []
  /** Each answers one of the next requests in the service's place. */
  readonly faults: Handler[] = []
  endpoint = ''

  private readonly server = http.createServer(async (incoming, response) => {
    const { method = '', url = '', headers } = incoming
    const [, accessKey, region] = /Credential=([^/]+)\/\d+\/([^/]+)/.exec(headers.authorization ?? '') ?? []
    const request = { method, url: new URL(url, this.endpoint), headers, body: await text(incoming), accessKey, region }
    this.requests.push(request)
    const fault = this.faults.shift()
    if (fault) fault(request, response)
    else this.answer(request, response)
  })

  async start(): Promise<this> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening')
    this.endpoint = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`
    return this
  }

  stop(): void {
    this.server.close()
    this.server.closeAllConnections()
  }

  protected abstract answer(request: MockRequest, response: http.ServerResponse): void
}
