import { expect } from 'chai'
import fs from 'node:fs'
import path from 'node:path'
import { expectFailure } from '../../connectors/testing/helpers.js'
import { startTestServer } from '../testing/index.js'

describe('the data folder', () => {
  let server
  before(async () => (server = await startTestServer()))
  after(() => server?.close())

  it("gives none of the server's own folders to a schema or a table", async () => {
    const { dataDir, query } = server
    fs.symlinkSync(path.join(dataDir, 'metastore'), path.join(dataDir, 'door'))
    await query(`CREATE SCHEMA s WITH (location = 'file://${dataDir}')`)
    const refused = (sql) => expectFailure(query(sql), 'PERMISSION_DENIED', "server's own folders")
    await refused('CREATE TABLE s.spill (x integer)')
    await refused('CREATE TABLE s.spill AS SELECT 1 AS x')
    for (const name of ['spill/a', 'lock', 'door/records', 'warehouse/s/.0123456789abcdef-0-staging/a']) {
      await refused(`CREATE SCHEMA u WITH (location = 'file://${dataDir}/${name}')`)
      await refused(`CREATE TABLE u (x integer) WITH (external_location = 'file://${dataDir}/${name}')`)
    }
    await expectFailure(query('CREATE TABLE s.warehouse (x integer)'), 'HIVE_PATH_ALREADY_EXISTS')
    await query('CREATE TABLE s.spills (x integer)')
    expect((await query('SHOW TABLES FROM s')).rows).to.eql([['spills']])
  })
})
