import { expect } from 'chai'
import { setTimeout as sleep } from 'node:timers/promises'
import { awsAccess } from '../hive/aws.js'
import { flatten } from '../hive/shared-listing.js'
import { expectFailure } from '../testing/helpers.js'
import { MockS3, s3Error, tag } from '../testing/mock-s3.js'
import { ACCESS_KEY, SECRET_KEY } from '../testing/mock-service.js'
import { S3Storage } from './s3.js'

describe('S3 storage', () => {
  let s3, storage
  const list = (location, accept = (_name, _kind) => true) => flatten(storage.listFiles(location, accept))
  const open = async () => (await list('s3://bucket/t'))[0]

  function connect(idleTimeout, more = {}) {
    const keys = { accessKeyId: ACCESS_KEY, secretAccessKey: SECRET_KEY }
    const service = { endpoint: s3.endpoint, keys, attempts: 2, connectTimeout: 20_000, idleTimeout, ...more }
    storage = new S3Storage({ catalog: 'aws', region: 'us-east-1', idleTimeout, ...awsAccess(service) })
  }

  async function read(file, offset, length, signal = new AbortController().signal) {
    const into = Buffer.alloc(length)
    await file.read(offset, into, signal)
    return into.toString()
  }

  /** Promises the whole range, sends its first two bytes, and then does as told. */
  const partial = (then) => (request, response) => {
    const [first, last] = request.headers.range.match(/\d+/g).map(Number)
    response.writeHead(206, { 'content-range': `bytes ${first}-${last}/10` })
    response.write(s3.objects.get('t/a').subarray(first, first + 2), () => then(response))
  }

  beforeEach(async () => {
    s3 = await new MockS3().start()
    s3.put('t/a', '0123456789')
    connect(20_000)
  })

  afterEach(async () => {
    await storage.close()
    s3.stop()
  })

  it('lists every page, with keys as they are, and nothing of a neighbour', async () => {
    for (const key of ['t/', 't/b c+%2F&ü', 't/d/', 't/d/e', 't/skip/f', 't_old/g']) s3.put(key, 'x')
    for (const scheme of ['s3', 's3a', 's3n']) {
      const files = await list(`${scheme}://bucket/t`, (name) => name !== 'skip')
      expect(files.map(({ url }) => url)).to.eql(['a', 'b c+%2F&ü', 'd/e'].map((key) => `${scheme}://bucket/t/${key}`))
      expect(await read(files[1], 0, 1)).to.equal('x')
    }
    expect(await storage.listFolders('s3://bucket/t/', () => true)).to.eql(['d', 'skip'])
    expect(await storage.listFolders('s3://bucket', () => true)).to.eql(['t', 't_old'])
  })

  it('never takes a broken listing for a short one', async () => {
    for (const body of ['', tag('ListBucketResult', tag('IsTruncated', true))]) {
      s3.faults.push((_, response) => response.end(body))
      await expectFailure(list('s3://bucket/t'), 'HIVE_FILESYSTEM_ERROR', 's3://bucket/t')
    }
  })

  it('tells folders from files', async () => {
    s3.put('marked/', '')
    const found = await Promise.all(
      ['', 't', 't/a', 'marked', 'new'].map((key) => storage.inspect(`s3://bucket/${key}`)),
    )
    expect(found).to.eql(['folder', 'folder', 'file', 'empty folder', 'empty folder'])
  })

  it('removes a folder and leaves its neighbours', async () => {
    for (const key of ['t/b', 't/c/d', 't_old/e']) s3.put(key, 'x')
    await storage.removeFolder('s3://bucket/t')
    expect([...s3.objects.keys()]).to.eql(['t_old/e'])
  })

  it('reads a range, of the listed version only', async () => {
    const file = await open()
    expect(await read(file, 3, 4)).to.equal('3456')
    await expectFailure(read(file, 8, 4), 'HIVE_CANNOT_OPEN_SPLIT', 'asked for bytes 8-11')
    s3.put('t/a', '9876543210')
    await expectFailure(read(file, 3, 4), 'HIVE_CANNOT_OPEN_SPLIT', 's3://bucket/t/a', 'changed')
    expect(s3.requests.at(-1).headers['if-match']).to.equal(file.version)
    s3.objects.clear()
    await expectFailure(read(file, 3, 4), 'HIVE_CANNOT_OPEN_SPLIT', 's3://bucket/t/a', 'NoSuchKey')
  })

  it('notices a store that ignores If-Match or Range', async () => {
    const file = await open()
    s3.faults.push((_, response) =>
      response.writeHead(206, { etag: '"new"', 'content-range': 'bytes 3-4/10' }).end('xx'),
    )
    await expectFailure(read(file, 3, 2), 'HIVE_CANNOT_OPEN_SPLIT', 'changed')
    s3.faults.push((_, response) => response.end('0123456789'))
    await expectFailure(read(file, 3, 2), 'HIVE_CANNOT_OPEN_SPLIT', 'got bytes 0-9/10')
  })

  it('resumes after throttling, a short body and a reset', async () => {
    const file = await open()
    s3.faults.push(
      (_, response) => s3Error(response, 503, 'SlowDown', 'Please reduce your request rate.'),
      partial((response) => response.end()),
      partial((response) => response.destroy()),
    )
    expect(await read(file, 1, 8)).to.equal('12345678')
  })

  it('gives up on a body that keeps ending early', async () => {
    const file = await open()
    s3.faults.push(...Array(3).fill(partial((response) => response.end())))
    await expectFailure(read(file, 0, 10), 'HIVE_CANNOT_OPEN_SPLIT', 's3://bucket/t/a', 'got 6 of 10 bytes')
  })

  it('times out on silence, before a reply and within one', async () => {
    connect(500)
    const file = await open()
    const silence = () => {}
    s3.faults.push(partial(silence))
    expect(await read(file, 0, 10)).to.equal('0123456789')
    s3.faults.push(silence, silence)
    await expectFailure(open(), 'HIVE_FILESYSTEM_ERROR', 'TimeoutError')
  })

  it('stops reading when cancelled', async () => {
    const file = await open()
    const controller = new AbortController()
    s3.faults.push(partial(() => setTimeout(() => controller.abort('cancelled'), 20)))
    expect(await read(file, 0, 10, controller.signal).catch((reason) => reason)).to.equal('cancelled')
  })

  it("follows a bucket's redirect once", async () => {
    s3.region = 'eu-west-1'
    expect(await read(await open(), 0, 2)).to.equal('01')
    expect(s3.requests.map(({ region }) => region)).to.eql(['us-east-1', 'eu-west-1', 'eu-west-1'])
  })

  it('assumes a role', async () => {
    connect(20_000, { role: { arn: 'arn:aws:iam::1:role/r', sessionName: 's', stsEndpoint: s3.endpoint } })
    s3.accessKey = 'ASSUMED'
    const keys = [tag('AccessKeyId', 'ASSUMED'), tag('SecretAccessKey', 'x'), tag('SessionToken', 'token')]
    const reply = tag('AssumeRoleResponse', tag('AssumeRoleResult', tag('Credentials', ...keys)))
    s3.faults.push((_, response) => response.end(reply))
    expect((await open()).size).to.equal(10)
    expect(s3.requests.map(({ accessKey }) => accessKey)).to.eql([ACCESS_KEY, 'ASSUMED'])
  })

  it('names the catalog and the cause, but no key', async () => {
    await expectFailure(list('s3://other/t'), 'HIVE_FILESYSTEM_ERROR', 'Catalog aws', 's3://other/t', 'NoSuchBucket')
    expect(await expectFailure(list('s3://id:hunter2@bucket/t'), 'HIVE_FILESYSTEM_ERROR')).not.to.contain('hunter2')
    s3.accessKey = 'ANOTHER'
    await expectFailure(open(), 'HIVE_FILESYSTEM_ERROR', 'Catalog aws', 'InvalidAccessKeyId: The key *** does not')
    s3.stop()
    await expectFailure(open(), 'HIVE_FILESYSTEM_ERROR', 'Catalog aws', 'ECONN')
  })

  it('writes nothing more after a read is aborted, though the rest of the body is sent', async () => {
    const file = await open()
    const controller = new AbortController()
    const into = Buffer.alloc(6, '-')
    let reply
    s3.faults.push(partial((response) => (reply = response)))
    const reading = file.read(0, into, controller.signal).catch((error) => error)
    for (let polls = 0; into.toString() !== '01----' && polls < 2000; polls++) await sleep(5)
    reply.end('2345')
    controller.abort(new Error('cancelled'))
    expect(await reading).to.equal(controller.signal.reason)
    await sleep(30)
    expect(into.toString()).to.equal('01----')
  })
})
