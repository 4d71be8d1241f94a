import { expect } from 'chai'
import { UNCONSTRAINED } from '../../src/spi/index.js'
import { arrayOf, INTEGER, timestamp, VARCHAR } from '../../src/types/index.js'
import { expectFailure } from '../testing/helpers.js'
import { glueError, MockGlue } from '../testing/mock-glue.js'
import { MockS3 } from '../testing/mock-s3.js'
import { ACCESS_KEY, SECRET_KEY } from '../testing/mock-service.js'
import { idFile, readRows, scanOf, where } from '../testing/tables.js'
import { mountCatalog } from './index.js'

const PARQUET = {
  InputFormat: 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat',
  OutputFormat: 'org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat',
  SerdeInfo: { SerializationLibrary: 'org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe', Parameters: {} },
}
const ORC = { SerdeInfo: { SerializationLibrary: 'org.apache.hadoop.hive.ql.io.orc.OrcSerde' } }
const ID = { Name: 'id', Type: 'int' }

const stored = (folder, more = {}) => ({ ...PARQUET, Columns: [ID], Location: `s3://bucket/${folder}`, ...more })
const partition = (value, folder, more = {}) => ({ Values: [value], StorageDescriptor: stored(folder, more) })

describe('Glue catalog', () => {
  let glue, s3, catalog

  function mount(more = {}) {
    const properties = new Map(
      Object.entries({
        'hive.metastore': 'glue',
        'hive.metastore.glue.region': 'us-east-1',
        'hive.metastore.glue.endpoint-url': glue.endpoint,
        'hive.metastore.glue.aws-access-key': ACCESS_KEY,
        'hive.metastore.glue.aws-secret-key': SECRET_KEY,
        'hive.s3.endpoint': s3.endpoint,
        'hive.s3.path-style-access': 'true',
        'hive.s3.aws-access-key': ACCESS_KEY,
        'hive.s3.aws-secret-key': SECRET_KEY,
        ...more,
      }),
    )
    catalog = mountCatalog({ name: 'aws', properties, allowedDirectories: [], log() {} })
  }

  const addTable = (more = {}, partitions = []) =>
    glue.addTable('db', { Name: 't', StorageDescriptor: stored('t'), ...more }, partitions)
  const addPartitioned = (partitions, Name = 'k') => addTable({ PartitionKeys: [{ Name, Type: 'string' }] }, partitions)
  const getTable = () => catalog.getTable('db', 't')
  const rows = async (constraint) => readRows(await getTable(), constraint)

  function create(schema, properties = {}) {
    const columns = [
      { name: 'id', type: INTEGER, comment: 'Which' },
      { name: 'k', type: VARCHAR },
    ]
    return catalog.createTable(schema, 't', {
      columns,
      comment: 'All',
      properties: new Map(Object.entries(properties)),
    })
  }

  beforeEach(async () => {
    glue = await new MockGlue().start()
    s3 = await new MockS3().start()
    glue.addDatabase({ Name: 'db' })
    mount()
  })

  afterEach(async () => {
    await catalog.close()
    glue.stop()
    s3.stop()
  })

  it("lists every page of the given account's schemas and tables", async () => {
    mount({ 'hive.metastore.glue.catalogid': '123456789012' })
    for (const Name of ['a', 'b', 'c']) {
      glue.addDatabase({ Name })
      addTable({ Name })
    }
    expect(await catalog.listSchemas()).to.eql(['db', 'a', 'b', 'c'])
    expect(await catalog.listTables('db')).to.eql(['a', 'b', 'c'])
    expect([await catalog.listTables('none'), await getTable()]).to.eql([undefined, undefined])
    for (const { body } of glue.requests) expect(JSON.parse(body).CatalogId).to.equal('123456789012')
  })

  it('reads the registered partitions from where they are stored', async () => {
    for (const [i, key] of ['x/a', 'y/a', 'z/a', 't/k=unregistered/a'].entries()) s3.put(key, idFile(i))
    const bare = { Values: ['bare'], StorageDescriptor: { Location: 's3a://bucket/z/' } }
    addPartitioned([
      partition('a%2Fb', 'x'),
      partition('__HIVE_DEFAULT_PARTITION__', 'y'),
      bare,
      partition('e', 'none'),
    ])
    expect(await rows()).to.eql([
      [0, 'a%2Fb'],
      [1, null],
      [2, 'bare'],
    ])
  })

  it('lists only admitted partitions, each once', async () => {
    s3.put('x/a', idFile(1))
    addPartitioned([partition('x', 'x'), partition('y', 'y', ORC)])
    const table = await getTable()
    const onlyX = where('k', (value) => value === 'x')
    await table.statistics(scanOf(table, onlyX))
    expect(await readRows(table, onlyX)).to.eql([[1, 'x']])
    expect(s3.listed).to.eql(['x/'])
    expect(glue.inputsOf('GetPartitions').filter(({ NextToken }) => !NextToken)).to.have.length(1)
    await expectFailure(rows(), 'NOT_SUPPORTED', 'aws.db.t, partition k=y is stored as ORC')
  })

  for (const [key, expressions] of [
    ['k', ["(k >= 'x')", "(k >= 'x')"]],
    ['order', ["(order >= 'x')", undefined, undefined]],
  ]) {
    it(`sends a filter on ${key} for as long as Glue takes it`, async () => {
      s3.put('x/a', idFile(1))
      addPartitioned([partition('x', 'x')], key)
      const domain = { ranges: [{ low: { value: 'x', inclusive: true } }], nullAllowed: false }
      expect(await rows({ ...UNCONSTRAINED, domains: new Map([[key, domain]]) })).to.eql([[1, 'x']])
      expect(glue.inputsOf('GetPartitions').map(({ Expression }) => Expression)).to.eql(expressions)
    })
  }

  it('lets one scan be cancelled while another waits for the same listing', async () => {
    addTable()
    const table = await getTable()
    const held = new Promise((resolve) => s3.faults.push((_, response) => resolve(response)))
    const controller = new AbortController()
    const [cancelled, other] = [readRows(table, UNCONSTRAINED, controller.signal), readRows(table)]
    const response = await held
    controller.abort('cancelled')
    expect(await cancelled.catch((reason) => reason)).to.equal('cancelled')
    response.end('<ListBucketResult><IsTruncated>false</IsTruncated></ListBucketResult>')
    expect(await other).to.eql([])
  })

  it("copes with Spark's placeholder and a crawler's columns", async () => {
    s3.put('real/a', idFile(1))
    const SerdeInfo = { ...PARQUET.SerdeInfo, Parameters: { path: 's3://bucket/real' } }
    const Columns = [
      { ...ID, Name: 'ID' },
      { Name: 'u', Type: 'uniontype<int>' },
      { Name: 'k', Type: 'int' },
    ]
    addPartitioned([partition('x', 't-__PLACEHOLDER__', { SerdeInfo })])
    glue.databases.get('db').tables.get('t').input.StorageDescriptor.Columns = Columns
    expect((await getTable()).columns.map(({ name }) => name)).to.eql(['id', 'k'])
    expect(await rows()).to.eql([[1, 'x']])
  })

  it('stays out of subfolders if told to', async () => {
    mount({ 'hive.recursive-directories': 'false' })
    for (const [i, key] of ['t/a', 't/sub/b'].entries()) s3.put(key, idFile(i))
    addTable()
    expect(await rows()).to.eql([[0]])
  })

  it('holds a stored location to the allowed folders', async () => {
    addTable({ StorageDescriptor: stored('', { Location: new URL('.', import.meta.url).href }) })
    await expectFailure(rows(), 'PERMISSION_DENIED')
  })

  const withInput = (InputFormat) => ({ StorageDescriptor: stored('t', { InputFormat }) })
  for (const [mention, table] of [
    ['Iceberg', { Parameters: { table_type: 'iceberg' }, StorageDescriptor: undefined }],
    ['Delta', { Parameters: { 'spark.sql.sources.provider': 'DELTA' } }],
    ['Hudi', withInput('org.apache.hudi.hadoop.HoodieParquetInputFormat')],
    ['transactional', { Parameters: { transactional: 'TRUE' } }],
    ['symlink', withInput('org.apache.hadoop.hive.ql.io.SymlinkTextInputFormat')],
    ['projection', { Parameters: { 'projection.enabled': 'true' } }],
    ['view', { TableType: 'VIRTUAL_VIEW' }],
    ['ORC', { StorageDescriptor: stored('t', ORC) }],
    ['OwnInputFormat', withInput('com.example.OwnInputFormat')],
    ['by position', { Parameters: { 'parquet.column.index.access': 'true' } }],
  ]) {
    it(`lists a table but refuses to read it: ${mention}`, async () => {
      addTable(table)
      expect(await catalog.listTables('db')).to.eql(['t'])
      await expectFailure(rows(), 'NOT_SUPPORTED', 'aws.db.t', mention)
    })
  }

  it("takes only timestamps of the catalog's precision, and says what to write", async () => {
    const properties = new Map([['external_location', 's3://bucket/t']])
    const createWith = (type) => catalog.createTable('db', 't', { columns: [{ name: 'at', type }], properties })
    for (const type of [timestamp(0), timestamp(6), arrayOf(timestamp(6))]) {
      await expectFailure(createWith(type), 'NOT_SUPPORTED', 'column name: at', 'write timestamp(3)')
    }
    await createWith(timestamp(3))
    expect(glue.inputsOf('CreateTable')[0].TableInput.StorageDescriptor.Columns).to.eql([
      { Name: 'at', Type: 'timestamp' },
    ])
  })

  it('creates a table in the form that Hive, Trino and Athena read', async () => {
    await create('db', { external_location: 's3://bucket/t', partitioned_by: ['k'] })
    expect(glue.inputsOf('CreateTable')[0].TableInput).to.eql({
      Name: 't',
      TableType: 'EXTERNAL_TABLE',
      Parameters: { EXTERNAL: 'TRUE', comment: 'All' },
      PartitionKeys: [{ Name: 'k', Type: 'string' }],
      StorageDescriptor: stored('t', { Columns: [{ ...ID, Comment: 'Which' }], Parameters: {} }),
    })
  })

  it("puts a managed table under its schema's location, or else the warehouse", async () => {
    await expectFailure(create('db'), 'HIVE_DATABASE_LOCATION_ERROR', 'default-warehouse-dir')
    mount({ 'hive.metastore.glue.default-warehouse-dir': 's3://bucket/warehouse/' })
    await catalog.createSchema('own', new Map([['location', 's3://bucket/own']]))
    for (const schema of ['db', 'own']) await create(schema)
    const locations = glue.inputsOf('CreateTable').map(({ TableInput }) => TableInput.StorageDescriptor.Location)
    expect(locations).to.eql(['s3://bucket/warehouse/db/t', 's3://bucket/own/t'])
  })

  it('drops a table only if allowed, leaves its files, and drops only an empty schema', async () => {
    s3.put('t/a', idFile(1))
    addTable({ TableType: 'MANAGED_TABLE' })
    await expectFailure(catalog.dropTable('db', 't'), 'PERMISSION_DENIED', 'hive.allow-drop-table')
    await expectFailure(catalog.dropSchema('db'), 'SCHEMA_NOT_EMPTY')
    mount({ 'hive.allow-drop-table': 'true' })
    await catalog.dropTable('db', 't')
    await expectFailure(catalog.dropTable('db', 't'), 'TABLE_NOT_FOUND')
    await catalog.dropSchema('db')
    expect([glue.databases.size, s3.objects.size]).to.eql([0, 1])
  })

  it('obeys the keys that forbid creating', async () => {
    mount({ 'hive.security': 'read-only' })
    await expectFailure(catalog.createSchema('s', new Map()), 'PERMISSION_DENIED', 'read-only')
    mount({ 'hive.non-managed-table-creates-enabled': 'false' })
    await expectFailure(create('db', { external_location: 's3://bucket/t' }), 'PERMISSION_DENIED', 'external')
  })

  it('retries when throttled, and reports a refusal without its secrets', async () => {
    glue.faults.push((_, response) => glueError(response, 'ThrottlingException', 'Rate exceeded'))
    expect(await catalog.listSchemas()).to.eql(['db'])
    const complaint = `Check ${SECRET_KEY}.\nThe Canonical String should have been x-amz-security-token:abc`
    glue.faults.push((_, response) => glueError(response, 'AccessDeniedException', complaint))
    expect(await expectFailure(getTable(), 'HIVE_METASTORE_ERROR')).to.equal(
      'Catalog aws cannot read table db.t in Glue: AccessDeniedException: Check ***.',
    )
  })
})
