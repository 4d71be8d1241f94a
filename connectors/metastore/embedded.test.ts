import { expect } from 'chai'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { expectFailure, temporaryFolder, writeFile } from '../testing/helpers.js'
import { EmbeddedMetastore } from './embedded.js'

const table = (name, location = `file:///warehouse/${name}`, tableType = 'MANAGED_TABLE') => ({
  database: 'default',
  name,
  tableType,
  storage: { location, columns: [{ name: 'a', type: 'int' }], serdeParameters: {} },
  partitionKeys: [],
  parameters: {},
})

describe('embedded metastore', () => {
  const at = temporaryFolder()
  let removed
  const options = () => ({ catalog: 'lake', folder: at('metastore'), warehouse: 'file:///warehouse' })
  const open = (more = {}) =>
    EmbeddedMetastore.open({
      ...options(),
      liesIn: (location, folder) => `${location}/`.startsWith(`${folder}/`),
      removeFolder: async (folder) => void removed.push(folder),
      log() {},
      ...more,
    })
  const records = () => fs.readdirSync(at('metastore/records'))

  beforeEach(() => void (removed = []))

  it('keeps any name across a restart', async () => {
    const names = ['../../x', '__proto__', 'a/b', 'ü\0']
    const first = await open()
    for (const name of names) await first.createTable(table(name))
    const second = await open()
    expect(await second.listTables('default')).to.eql(names)
    for (const name of names) expect(await second.getTable('default', name)).to.eql(table(name))
    expect(fs.readdirSync(at())).to.eql(['metastore'])
  })

  it('moves with its warehouse', async () => {
    const first = await open()
    await first.createTable(table('in'))
    await first.createTable(table('out', 'file:///warehouse2/out'))
    const moved = await open({ warehouse: 'file:///new' })
    expect((await moved.getTable('default', 'in')).storage.location).to.equal('file:///new/in')
    expect((await moved.getTable('default', 'out')).storage.location).to.equal('file:///warehouse2/out')
  })

  it('lets one of two racing changes win, and loses no other', async () => {
    const metastore = await open()
    await metastore.createDatabase({ name: 's' })
    const outcomes = await Promise.allSettled([
      ...['a', 'b', 'a', 'c'].map((name) => metastore.createTable({ ...table(name), database: 's' })),
      metastore.dropDatabase('s'),
    ])
    const codes = outcomes.map(({ reason }) => reason?.code)
    expect(codes).to.eql([undefined, undefined, 'TABLE_ALREADY_EXISTS', undefined, 'SCHEMA_NOT_EMPTY'])
    expect(await (await open()).listTables('s')).to.eql(['a', 'b', 'c'])
  })

  it('removes the folder of a managed table, unless another table uses it', async () => {
    const metastore = await open()
    for (const name of ['own', 'shared']) await metastore.createTable(table(name))
    await metastore.createTable(table('owner_of_none', undefined, 'EXTERNAL_TABLE'))
    await metastore.createTable(table('tenant', 'file:///warehouse/shared/part', 'EXTERNAL_TABLE'))
    for (const name of ['own', 'shared', 'owner_of_none']) await metastore.dropTable('default', name)
    expect(removed).to.eql(['file:///warehouse/own'])
    expect(records()).to.have.length(1)
  })

  it('finishes an interrupted removal at the next start, once', async () => {
    const interrupted = new Promise((reached) =>
      open({ removeFolder: () => new Promise(reached) }).then(async (metastore) => {
        await metastore.createTable(table('t'))
        await metastore.dropTable('default', 't')
      }),
    )
    await interrupted
    await open()
    await open()
    expect(removed).to.eql(['file:///warehouse/t'])
  })

  it('refuses a newer, damaged or missing root, and deletes nothing', async () => {
    await (await open()).createTable(table('t'))
    const root = at('metastore/root.json')
    writeFile(root, '{"formatVersion":2}')
    await expectFailure(open(), 'HIVE_METASTORE_ERROR', root, 'format version 2', 'newer Lakewire')
    for (const content of ['{"formatVe', 'null', '{"formatVersion":1}']) {
      writeFile(root, content)
      await expectFailure(open(), 'HIVE_METASTORE_ERROR', `${root} is damaged`)
    }
    fs.rmSync(root)
    await expectFailure(open(), 'HIVE_METASTORE_ERROR', `${root} is missing`)
    expect(records()).to.have.length(1)
  })

  it('confines a damaged record to its table, which can be dropped', async () => {
    const first = await open()
    await first.createTable(table('bad'))
    writeFile(at('metastore/records', records()[0]), '{')
    await first.createTable(table('good'))
    const second = await open()
    await expectFailure(second.getTable('default', 'bad'), 'HIVE_METASTORE_ERROR', 'is damaged')
    expect(await second.getTable('default', 'good')).to.eql(table('good'))
    await second.dropTable('default', 'bad')
    expect(removed).to.eql([])
  })

  it('keeps every acknowledged change through kill -9', async function () {
    this.timeout(120_000)
    // Step 2n creates table n + 1 and step 2n + 1 drops table n, so the tables tell how many steps were made.
    const writer = (firstStep) => `
      import { writeSync } from 'node:fs'
      import { EmbeddedMetastore } from '${new URL('./embedded.js', import.meta.url)}'
      const metastore = await EmbeddedMetastore.open({ ...${JSON.stringify(options())}, liesIn() {}, async removeFolder() {} })
      for (let step = ${firstStep}; step < ${firstStep + 10_000}; step++) {
        const n = Math.floor(step / 2)
        await (step % 2 ? metastore.dropTable('default', String(n)) : metastore.createTable((${table})(String(n + 1))))
        writeSync(1, '.')
      }`
    await (await open()).createTable(table('0'))
    let steps = 0
    for (let round = 0; round < 12; round++) {
      const child = spawn(process.execPath, ['--input-type=module', '-e', writer(steps)], {
        stdio: ['ignore', 'pipe', 'inherit'],
      })
      const closed = once(child, 'close')
      let acknowledged = steps
      child.stdout.on('data', (dots) => (acknowledged += dots.length))
      await Promise.race([once(child.stdout, 'data'), closed])
      await setTimeout(round * 2)
      child.kill('SIGKILL')
      expect(await closed).to.eql([null, 'SIGKILL'])

      const metastore = await open()
      const names = await metastore.listTables('default')
      steps = 2 * Number(names[0]) + names.length - 1
      expect(steps).to.be.within(acknowledged, acknowledged + 1)
      for (const name of names) expect(await metastore.getTable('default', name)).to.eql(table(name))
      expect(records()).to.have.length(names.length)
    }
  })
})
