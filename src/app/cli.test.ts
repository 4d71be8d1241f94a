import { expect } from 'chai'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import net from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import pg from 'pg'

const CLI = fileURLToPath(new URL('./cli.js', import.meta.url))

describe('lakewire serve', function () {
  this.timeout(30_000)
  let folder, running

  beforeEach(() => {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'lakewire-cli-'))
    running = []
  })
  afterEach(async () => {
    await Promise.all(running.map((server) => server.stop('SIGKILL')))
    fs.rmSync(folder, { recursive: true })
  })

  /** Resolves when the server is ready, or has ended. */
  async function serve(args = [], env = {}) {
    const ports = ['--http-port', '0', '--pg-port', '0', '--threads', '1']
    const child = spawn(process.execPath, [CLI, 'serve', ...ports, ...args], { cwd: folder, env })
    const ended = once(child, 'close').then(([code]) => code)
    const server = { stdout: '', stderr: '', ended, stop: (signal) => (child.kill(signal), ended) }
    running.push(server)
    child.stderr.on('data', (text) => (server.stderr += text))
    const ready = new Promise((resolve) =>
      child.stdout.on('data', (text) => (server.stdout += text).includes('Ctrl-C') && resolve()),
    )
    await Promise.race([ready, ended])
    return server
  }

  async function query({ stdout }, text) {
    const port = Number(/psql -h 127.0.0.1 -p (\d+)/.exec(stdout)[1])
    const client = new pg.Client({ host: '127.0.0.1', port, database: 'lake', user: 'tester' })
    await client.on('error', () => {}).connect()
    return (await client.query({ text, rowMode: 'array' }).finally(() => client.end())).rows
  }

  async function refusal(args, env) {
    const server = await serve(args, env)
    expect(server.stdout).to.equal('')
    expect(await server.ended).to.equal(1)
    expect(server.stderr).to.match(/^error: .*\n$/)
    return server.stderr
  }

  function writeCatalog(name, text) {
    fs.mkdirSync(path.join(folder, 'etc', 'catalog'), { recursive: true })
    fs.writeFileSync(path.join(folder, 'etc', 'catalog', `${name}.properties`), text)
  }

  it('serves the demo, says how to connect, and stops on a signal', async () => {
    const server = await serve(['--demo'])
    for (const word of ['jdbc:postgresql:', 'jdbc:presto:', 'jdbc:trino:', 'DBeaver', 'synthetic']) {
      expect(server.stdout).to.include(word)
    }
    expect(await query(server, 'SELECT count(*), count(DISTINCT state) FROM demo.names')).to.eql([['100000', '50']])
    expect(await server.stop('SIGINT')).to.equal(0)
    expect(server.stderr).to.equal('')
  })

  it('finishes a demo that was cut short, with the same numbers', async () => {
    const total = 'SELECT sum(births) FROM demo.names'
    const first = await serve(['--demo'])
    const expected = await query(first, total)
    await query(first, 'DROP TABLE demo.names')
    expect(await first.stop('SIGTERM')).to.equal(0)
    fs.truncateSync(path.join(folder, 'data/warehouse/demo/names/state=CA/names.parquet'), 100)
    expect(await query(await serve(['--demo']), total)).to.eql(expected)
  })

  it('refuses a second server on a data folder, but not one after kill -9', async () => {
    const first = await serve()
    await query(first, 'CREATE SCHEMA kept')
    expect(await refusal()).to.include('another server')
    await first.stop('SIGKILL')
    expect(await query(await serve(), "SHOW SCHEMAS LIKE 'kept'")).to.eql([['kept']])
  })

  it('keeps every acknowledged write, and no part of any other, wherever kill -9 strikes', async function () {
    this.timeout(120_000)
    const parts = Array.from({ length: 40 }, (_, i) => `(${i})`).join()
    const rowsOf = (n) => `SELECT ${n} AS n, p FROM (VALUES ${parts}) v(p)`
    const partitioned = "WITH (partitioned_by = ARRAY['p'])"
    const warehouse = path.join(folder, 'data/warehouse/default')
    let server = await serve()
    await query(server, `CREATE TABLE t ${partitioned} AS ${rowsOf(0)}`)
    const acknowledged = [0]

    // The kill comes when a file shows at each stage in turn: being written, moved into a table, moved as a new table.
    const moments = [
      [`INSERT INTO t ${rowsOf(1)}`, warehouse],
      [`INSERT INTO t ${rowsOf(2)}`, path.join(warehouse, 't/p=0')],
      [`INSERT INTO t ${rowsOf(3)}`, path.join(warehouse, 't/p=9')],
      [`CREATE TABLE u ${partitioned} AS ${rowsOf(4)}`, warehouse, 'u'],
    ]
    for (const [index, [sql, watched, name]] of moments.entries()) {
      await query(server, `INSERT INTO t ${rowsOf(10 + index)}`)
      acknowledged.push(10 + index)
      const watcher = fs.watch(watched, (_, changed) => (!name || changed === name) && server.stop('SIGKILL'))
      await query(server, sql).catch(() => {})
      await server.ended
      watcher.close()

      server = await serve()
      const tables = (await query(server, 'SHOW TABLES')).flat()
      const all = tables.map((table) => `SELECT n FROM ${table}`).join(' UNION ALL ')
      const writes = await query(server, `SELECT n, count(*) FROM (${all}) a GROUP BY n`)
      expect(writes.map(([n]) => n)).to.include.members(acknowledged)
      expect(writes.filter(([, count]) => count !== '40')).to.eql([])
      expect(fs.readdirSync(warehouse)).to.have.members(tables)
      const files = fs.readdirSync(warehouse, { recursive: true }).filter((file) => file.endsWith('.parquet'))
      expect(files).to.have.length(40 * writes.length)
    }
  })

  it('says which port is in use', async () => {
    const other = net.createServer().listen(0, '127.0.0.1')
    await once(other, 'listening')
    const { port } = other.address()
    const line = await refusal(['--pg-port', `${port}`]).finally(() => other.close())
    expect(line).to.equal(`error: Port ${port} of 127.0.0.1 is in use: choose another with --pg-port\n`)
  })

  it('refuses bad options before it makes anything', async () => {
    expect(await refusal(['--memory', 'lots'])).to.include('such as 256MB')
    expect(await refusal(['--memory', '128MB', '--cache-size', '1GB'])).to.include('--cache-size')
    expect(await refusal(['--allow-dir', 'missing'])).to.include('missing is not a folder')
    expect(fs.readdirSync(folder)).to.eql([])
  })

  it('mounts catalog files without calling on their services', async () => {
    const endpoint = 'hive.metastore.glue.endpoint-url=http://127.0.0.1:1'
    writeCatalog(
      'sales',
      `connector.name=\${ENV:KIND}\nhive.metastore=glue\nhive.metastore.glue.region=us-east-1\n${endpoint}`,
    )
    expect(await query(await serve([], { KIND: 'hive-hadoop2' }), 'SHOW CATALOGS')).to.eql([['lake'], ['sales']])
  })

  it('names a bad catalog file and the cause, and none of its secrets', async () => {
    writeCatalog('sales', 'connector.name=hive\nhive.metastore=glue\nhive.s3.aws-secrt-key=${ENV:SECRET}')
    const line = await refusal([], { SECRET: 'hunter2' })
    expect(line).to.match(/sales\.properties: .*hive\.s3\.aws-secret-key/)
    expect(line).not.to.include('hunter2')
    writeCatalog('lake', 'connector.name=hive')
    expect(await refusal()).to.include('lake.properties: there is a catalog named lake already')
  })
})
