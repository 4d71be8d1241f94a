// S3 and Glue: moto, behind a proxy that notes requests and, unlike moto, turns away unknown keys.
import { once } from 'node:events'
import http from 'node:http'
import { pipeline } from 'node:stream'
import { python } from './install.js'
import { freePort, HOST, request, startService } from './processes.js'

export interface Credentials {
  readonly accessKey: string
  readonly secretKey: string
}

export const AWS_REGION = 'us-east-1'
export const ACCEPTED_CREDENTIALS: Credentials = { accessKey: 'accepted-key', secretKey: 'dummy-accepted-secret' }
export const REFUSED_CREDENTIALS: Credentials = { accessKey: 'refused-key', secretKey: 'dummy-refused-secret' }

export interface Aws {
  readonly endpoint: string
  /** The decoded path and query of every S3 request so far. */
  readonly s3Requests: readonly string[]
  stop(): Promise<void>
}

export async function startAws(): Promise<Aws> {
  const motoPort = await freePort()
  const moto = await startService({
    name: 'moto',
    command: await python(),
    args: ['-m', 'moto.server', '--host', HOST, '--port', `${motoPort}`],
    probe: () => request(motoPort, '/'),
  })

  const s3Requests: string[] = []
  const proxy = http.createServer((incoming, response) => {
    const { method, url = '/', headers } = incoming
    const isS3 = !headers['x-amz-target']
    if (isS3) s3Requests.push(decodeURIComponent(url))
    if (!headers.authorization?.includes(`Credential=${ACCEPTED_CREDENTIALS.accessKey}/`)) {
      return isS3 ? refuseAsS3(response) : refuseAsGlue(response)
    }
    // A failed pipeline destroys its streams, which is all that the other side needs to learn.
    const forwarded = http.request({ host: HOST, port: motoPort, method, path: url, headers }, (answer) => {
      pipeline(answer, response.writeHead(answer.statusCode!, answer.headers), () => {})
    })
    pipeline(incoming, forwarded, (error) => error && response.destroy())
  })
  const port = await freePort()
  await once(proxy.listen(port, HOST), 'listening')

  return {
    endpoint: `http://${HOST}:${port}`,
    s3Requests,
    async stop() {
      proxy.close().closeAllConnections()
      await moto.stop()
    },
  }
}

function refuseAsS3(response: http.ServerResponse): void {
  const message = 'The AWS Access Key Id you provided does not exist in our records.'
  response.writeHead(403, { 'content-type': 'application/xml' })
  response.end(`<Error><Code>InvalidAccessKeyId</Code><Message>${message}</Message></Error>`)
}

function refuseAsGlue(response: http.ServerResponse): void {
  const message = 'The security token included in the request is invalid.'
  response.writeHead(400, { 'content-type': 'application/x-amz-json-1.1' })
  response.end(JSON.stringify({ __type: 'UnrecognizedClientException', message }))
}
