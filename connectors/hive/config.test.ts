import { expect } from 'chai'
import { readConfig } from './config.js'

describe('catalog properties', () => {
  function read(properties, log = (_message) => {}) {
    const all = { 'connector.name': 'hive-hadoop2', 'hive.metastore': 'glue', ...properties }
    const given = Object.entries(all).filter(([, value]) => value !== undefined)
    return readConfig({ name: 'aws', properties: new Map(given), allowedDirectories: [], log })
  }

  it("give S3 its own region, or else Glue's", () => {
    const glue = { 'hive.metastore.glue.region': 'eu-west-1' }
    expect(read({ ...glue, 'hive.s3.region': 'eu-north-1' }).s3.region).to.equal('eu-north-1')
    expect(read(glue).s3.region).to.equal('eu-west-1')
    expect(read({}).s3.region).to.equal(process.env.AWS_REGION || 'us-east-1')
  })

  it("take Presto's and Trino's spellings for S3, and keep its keys from Glue", () => {
    for (const prefix of ['hive.s3', 's3']) {
      const { s3, glue } = read({
        [`${prefix}.endpoint`]: '127.0.0.1:9000 ',
        [`${prefix}.path-style-access`]: 'TRUE',
        [`${prefix}.aws-access-key`]: 'id',
        [`${prefix}.aws-secret-key`]: 'secret',
        'hive.s3.ssl.enabled': 'false',
        'hive.s3.socket-timeout': '1.5m',
      })
      expect(s3.pathStyle).to.equal(true)
      expect(s3.service).to.include({ endpoint: 'http://127.0.0.1:9000/', idleTimeout: 90_000 })
      expect([s3.service.keys, glue.service.keys]).to.eql([{ accessKeyId: 'id', secretAccessKey: 'secret' }, undefined])
    }
  })

  it('log tuning keys and nothing else', () => {
    const lines = []
    read({ 'hive.max-split-size': '64MB', 'hive.s3.sse.enabled': 'false', 'hive.allow-add-column': 'false' }, (line) =>
      lines.push(line),
    )
    expect(lines).to.eql(['Catalog aws: hive.max-split-size has no effect in Lakewire and is ignored'])
  })

  for (const [key, value, message] of [
    ['hive.s3.endpiont', 'x', 'unknown property hive.s3.endpiont; did you mean hive.s3.endpoint?'],
    ['hive.max-split-sise', 'x', 'did you mean hive.max-split-size?'],
    ['hive.metastore', undefined, 'the thrift metastore is not supported'],
    ['hive.metastore', 'file', 'the file metastore is not supported'],
    ['hive.metastore.uri', 'thrift://127.0.0.1:9083', 'hive.metastore.uri asks for the Thrift metastore'],
    ['hive.security', 'ranger', 'hive.security must be legacy or allow-all or read-only'],
    ['hive.s3.sse.enabled', 'true', 'asks for encryption'],
    ['hive.metastore.authentication.type', 'KERBEROS', 'asks for Kerberos'],
    ['hive.s3.security-mapping.config-file', 'x', 'asks for access rules'],
    ['hive.parquet.use-column-names', 'false', 'by position'],
    ['hive.allow-drop-table', 'yes', 'must be true or false'],
    ['hive.s3.connect-timeout', '5', 'must be a duration'],
    ['hive.s3.aws-access-key', 'id', 'must be set together'],
    ['hive.s3.aws-secret-key', '', 'must be set to a value'],
  ]) {
    it(`refuse ${key}=${value}`, () => expect(() => read({ [key]: value })).to.throw(message))
  }

  it('repeat no secret in an error', () => {
    const secret = 'wJalrXUtnFEMIK7MDENGbPxRfi'
    for (const properties of [
      { 'hive.s3.aws-secret-kee': secret },
      { [secret]: '' },
      { [`hive.s3.aws-secret-key${secret}`]: '' },
      { 'hive.s3.endpoint': `http://id:${secret}@127.0.0.1` },
      { 's3.sse.customer-key': secret },
    ]) {
      expect(() => read(properties))
        .to.throw('Catalog aws')
        .with.property('message')
        .not.to.contain(secret)
    }
  })
})
