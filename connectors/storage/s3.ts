import type * as Sdk from '@aws-sdk/client-s3'
import type { Readable } from 'node:stream'
import { SqlError } from '../../src/errors/index.js'
import type { StoredFile } from './file.js'
import { childOf, type NameFilter, type Storage } from './storage.js'

/** How often a body may break off. The SDK does its own retrying until a response starts. */
const BODY_ATTEMPTS = 3

export interface S3Options {
  readonly catalog: string
  /** Where a bucket is looked for first. */
  readonly region: string
  /** Milliseconds of silence after which a body counts as broken off. */
  readonly idleTimeout: number
  clientConfig(): Promise<Sdk.S3ClientConfig>
  /** An error's cause, in words that are free of secrets. */
  explain(error: unknown): string
}

interface S3Object {
  readonly bucket: string
  readonly key: string
  readonly size: number
  readonly etag: string
}

/** Amazon S3 and the stores that speak its protocol. */
export class S3Storage implements Storage {
  private readonly clients = new Map<string, Promise<Sdk.S3>>()
  private readonly bucketRegions = new Map<string, string>()

  constructor(private readonly options: S3Options) {}

  async *listFiles(location: string, accept: NameFilter): AsyncIterable<StoredFile[]> {
    const { prefix } = parse(location)
    for await (const { objects } of this.list(location)) {
      yield objects.flatMap((object) => {
        const relative = object.key.slice(prefix.length)
        const names = relative.split('/')
        const last = names.length - 1
        const wanted = names[last] !== '' && names.every((name, i) => accept(name, i < last ? 'folder' : 'file'))
        return wanted ? [this.file(childOf(location, relative), object)] : []
      })
    }
  }

  async listFolders(location: string, accept: NameFilter): Promise<string[]> {
    const { prefix } = parse(location)
    const names: string[] = []
    for await (const { prefixes } of this.list(location, { Delimiter: '/' })) {
      names.push(...prefixes.map((folder) => folder.slice(prefix.length, -1)))
    }
    return names.filter((name) => accept(name, 'folder'))
  }

  async inspect(location: string): ReturnType<Storage['inspect']> {
    const { prefix } = parse(location)
    for await (const { objects } of this.list(location, { MaxKeys: 2 })) {
      if (objects.some(({ key }) => key !== prefix)) return 'folder'
    }
    const name = prefix.slice(0, -1)
    const { value } = await this.list(location, { Prefix: name, MaxKeys: 1 }).next()
    return value?.objects.some(({ key, size }) => key === name && size > 0) ? 'file' : 'empty folder'
  }

  /** A folder exists by having objects in it. */
  async createFolder(): Promise<void> {}

  async removeFolder(location: string): Promise<void> {
    const { bucket } = parse(location)
    for await (const { objects } of this.list(location)) {
      if (objects.length === 0) continue
      try {
        const Delete = { Objects: objects.map(({ key }) => ({ Key: key })), Quiet: true }
        const { Errors = [] } = await this.send(bucket, (s3) => s3.deleteObjects({ Bucket: bucket, Delete }))
        if (Errors.length > 0) throw new Error(`${Errors[0].Key}: ${Errors[0].Message}`)
      } catch (error) {
        throw this.failure('HIVE_FILESYSTEM_ERROR', `delete ${location}`, error)
      }
    }
  }

  async close(): Promise<void> {
    for (const client of this.clients.values()) (await client).destroy()
  }

  private async *list(location: string, narrowing: Partial<Sdk.ListObjectsV2Request> = {}) {
    const { bucket, prefix } = parse(location)
    // XML cannot carry every character that a key may have.
    const request: Sdk.ListObjectsV2Request = { Bucket: bucket, Prefix: prefix, EncodingType: 'url', ...narrowing }
    try {
      for (let token: string | undefined; ;) {
        const page = await this.send(bucket, (s3) => s3.listObjectsV2({ ...request, ContinuationToken: token }))
        if (page.IsTruncated === undefined) throw new Error('the reply is not a listing')
        const decode = (key = '') => (page.EncodingType ? decodeURIComponent(key.replaceAll('+', ' ')) : key)
        const objects = (page.Contents ?? []).map(({ Key, Size = 0, ETag = '' }): S3Object => ({
          bucket,
          key: decode(Key),
          size: Size,
          etag: ETag,
        }))
        yield { objects, prefixes: (page.CommonPrefixes ?? []).map(({ Prefix }) => decode(Prefix)) }
        if (!page.IsTruncated) return
        if (!page.NextContinuationToken || page.NextContinuationToken === token) {
          throw new Error('the listing breaks off')
        }
        token = page.NextContinuationToken
      }
    } catch (error) {
      throw this.failure('HIVE_FILESYSTEM_ERROR', `list ${location}`, error)
    }
  }

  private file(url: string, object: S3Object): StoredFile {
    const read = async (offset: number, into: Uint8Array, signal: AbortSignal) => {
      try {
        await this.read(object, offset, into, signal)
      } catch (error) {
        signal.throwIfAborted()
        throw this.failure('HIVE_CANNOT_OPEN_SPLIT', `read ${url}`, statusOf(error) === 412 ? changed() : error)
      }
    }
    return { url, size: object.size, version: object.etag, read }
  }

  /** A body that breaks off is taken up again where it stopped. */
  private async read(object: S3Object, offset: number, into: Uint8Array, signal: AbortSignal): Promise<void> {
    for (let attempt = 1, filled = 0; filled < into.length; attempt++) {
      const body = await this.openRange(object, offset + filled, offset + into.length - 1, signal)
      const silence = setTimeout(() => body.destroy(new Error('the store fell silent')), this.options.idleTimeout)
      try {
        for await (const chunk of body as AsyncIterable<Uint8Array>) {
          signal.throwIfAborted()
          into.set(chunk, filled)
          filled += chunk.length
          silence.refresh()
        }
        if (filled < into.length) throw new Error('it ended early')
      } catch (error) {
        signal.throwIfAborted()
        if (attempt < BODY_ATTEMPTS && !(error instanceof RangeError)) continue
        throw new Error(`got ${filled} of ${into.length} bytes: ${(error as Error).message}`, { cause: error })
      } finally {
        clearTimeout(silence)
      }
    }
  }

  private async openRange(object: S3Object, first: number, last: number, signal: AbortSignal): Promise<Readable> {
    const { bucket, key, size, etag } = object
    const request = { Bucket: bucket, Key: key, Range: `bytes=${first}-${last}`, IfMatch: etag }
    const reply = await this.send(bucket, (s3) => s3.getObject(request, { abortSignal: signal }))
    const body = reply.Body as Readable
    // Not every compatible store heeds If-Match and Range.
    const isSameVersion = !reply.ETag || unquote(reply.ETag) === unquote(etag)
    const range = reply.ContentRange ?? `bytes 0-${size - 1}/${size}`
    if (isSameVersion && range.startsWith(`bytes ${first}-${last}/`)) return body
    body.destroy()
    throw isSameVersion ? new Error(`asked for bytes ${first}-${last} and got ${range}`) : changed()
  }

  /** Follows a bucket to its region and remembers it, where the SDK would be redirected anew on every request. */
  private async send<T>(bucket: string, request: (s3: Sdk.S3) => Promise<T>): Promise<T> {
    const region = this.bucketRegions.get(bucket) ?? this.options.region
    try {
      return await request(await this.clientIn(region))
    } catch (error) {
      const home = regionNamedBy(error)
      if (!home || home === region) throw error
      this.bucketRegions.set(bucket, home)
      return request(await this.clientIn(home))
    }
  }

  private clientIn(region: string): Promise<Sdk.S3> {
    const connect = async () => {
      const [{ S3 }, config] = await Promise.all([import('@aws-sdk/client-s3'), this.options.clientConfig()])
      return new S3({ ...config, region, responseChecksumValidation: 'WHEN_REQUIRED' })
    }
    if (!this.clients.has(region)) this.clients.set(region, connect())
    return this.clients.get(region)!
  }

  private failure(code: SqlError['code'], action: string, error: unknown): SqlError {
    return new SqlError(code, `Catalog ${this.options.catalog} cannot ${action}: ${this.options.explain(error)}`)
  }
}

/** The prefix ends in a slash, so that `logs` does not take in `logs_old`. */
function parse(location: string): { bucket: string; prefix: string } {
  const match = /^s3[an]?:\/\/([\w.-]+)(?:\/(.*))?$/is.exec(location)
  // Hadoop once took keys in the URL, so a location of another form is not repeated.
  if (!match) throw new SqlError('HIVE_FILESYSTEM_ERROR', 'An S3 location must be of the form s3://bucket/folder')
  const [, bucket, key] = match
  return { bucket, prefix: key ? childOf(key, '') : '' }
}

const changed = () => new Error('it changed during the query')
const unquote = (etag: string) => etag.replaceAll('"', '')
const statusOf = (error: unknown) => (error as Partial<Sdk.S3ServiceException>).$metadata?.httpStatusCode

function regionNamedBy(error: unknown): string | undefined {
  if (![301, 307, 400].includes(statusOf(error) ?? 0)) return undefined
  const { $response, Region } = error as Sdk.S3ServiceException & { Region?: string }
  return $response?.headers['x-amz-bucket-region'] ?? Region
}
