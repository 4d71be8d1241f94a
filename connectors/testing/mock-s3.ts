import { createHash } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { ACCESS_KEY, type MockRequest, MockService } from './mock-service.js'

export const tag = (name: string, ...content: unknown[]) => `<${name}>${content.join('')}</${name}>`

export function s3Error(response: ServerResponse, status: number, code: string, message: string): void {
  response.writeHead(status).end(tag('Error', tag('Code', code), tag('Message', message)))
}

const etagOf = (bytes: Uint8Array) => `"${createHash('md5').update(bytes).digest('hex')}"`

/** One bucket, addressed in path style: ListObjectsV2, GetObject and DeleteObjects. */
export class MockS3 extends MockService {
  readonly bucket = 'bucket'
  readonly objects = new Map<string, Uint8Array>()
  region = 'us-east-1'
  accessKey = ACCESS_KEY
  pageSize = 2

  put(key: string, content: string | Uint8Array): void {
    this.objects.set(key, Buffer.from(content))
  }

  /** The prefixes whose listing was started, in order. */
  get listed(): string[] {
    const firstPages = this.requests.filter(({ url }) => !url.searchParams.has('continuation-token'))
    return firstPages.flatMap(({ url }) => url.searchParams.getAll('prefix'))
  }

  protected answer(request: MockRequest, response: ServerResponse): void {
    const [, bucket, ...path] = request.url.pathname.split('/')
    if (request.accessKey !== this.accessKey) {
      return s3Error(response, 403, 'InvalidAccessKeyId', `The key ${request.accessKey} does not exist in our records.`)
    }
    if (bucket !== this.bucket) return s3Error(response, 404, 'NoSuchBucket', 'The specified bucket does not exist')
    if (request.region !== this.region) {
      response.setHeader('x-amz-bucket-region', this.region)
      return s3Error(response, 301, 'PermanentRedirect', 'The bucket must be addressed using the specified endpoint.')
    }
    if (request.url.searchParams.has('list-type')) return void response.end(this.list(request.url.searchParams))
    if (request.method === 'GET') return this.get(decodeURIComponent(path.join('/')), request, response)
    for (const [, key] of request.body.matchAll(/<Key>(.*?)<\/Key>/g)) this.objects.delete(key)
    response.end(tag('DeleteResult'))
  }

  private list(query: URLSearchParams): string {
    const prefix = query.get('prefix') ?? ''
    const encoding = query.get('encoding-type')
    const encode = (key: string) => (encoding ? encodeURIComponent(key).replaceAll('%20', '+') : key)
    const folderOf = (key: string) =>
      query.has('delimiter') ? key.slice(0, key.indexOf('/', prefix.length) + 1) : undefined
    const after = Buffer.from(query.get('continuation-token') ?? '', 'base64').toString()
    const keys = [...this.objects.keys()].filter((key) => key.startsWith(prefix))
    const entries = [...new Set(keys.map((key) => folderOf(key) || key))].sort().filter((entry) => entry > after)
    const page = entries.slice(0, Math.min(this.pageSize, Number(query.get('max-keys') ?? Infinity)))
    const isTruncated = page.length < entries.length
    const describe = (key: string) => {
      if (folderOf(key)) return tag('CommonPrefixes', tag('Prefix', encode(key)))
      const bytes = this.objects.get(key)!
      return tag('Contents', tag('Key', encode(key)), tag('Size', bytes.length), tag('ETag', etagOf(bytes)))
    }
    return tag(
      'ListBucketResult',
      tag('IsTruncated', isTruncated),
      isTruncated ? tag('NextContinuationToken', Buffer.from(page.at(-1)!).toString('base64')) : '',
      encoding ? tag('EncodingType', encoding) : '',
      ...page.map(describe),
    )
  }

  private get(key: string, { headers }: MockRequest, response: ServerResponse): void {
    const bytes = this.objects.get(key)
    if (!bytes) return s3Error(response, 404, 'NoSuchKey', 'The specified key does not exist.')
    const etag = etagOf(bytes)
    if ((headers['if-match'] ?? etag) !== etag) {
      return s3Error(response, 412, 'PreconditionFailed', 'At least one of the preconditions did not hold')
    }
    const [first, asked] = headers.range!.match(/\d+/g)!.map(Number)
    const last = Math.min(asked, bytes.length - 1)
    response.writeHead(206, { etag, 'content-range': `bytes ${first}-${last}/${bytes.length}` })
    response.end(bytes.subarray(first, last + 1))
  }
}
