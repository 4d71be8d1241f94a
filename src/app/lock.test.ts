import { expect } from 'chai'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { lockFolder } from './lock.js'

describe('the lock on a data folder', () => {
  let root
  beforeEach(() => (root = fs.mkdtempSync(path.join(os.tmpdir(), 'lakewire-lock-'))))
  afterEach(() => fs.rmSync(root, { recursive: true }))

  it('holds until it is closed, even where the path is too long for a socket', async () => {
    const folder = path.join(root, 'deep'.repeat(40))
    const first = await lockFolder(folder)
    const refusal = await lockFolder(folder).catch((error) => error)
    await first.close()
    expect(refusal.message).to.include(`process ${process.pid}`)
    await (await lockFolder(folder)).close()
    expect(fs.readdirSync(path.join(folder, 'lock'))).to.eql([])
  })

  it('never goes to two that ask together', async () => {
    const attempts = await Promise.allSettled(Array.from({ length: 8 }, () => lockFolder(root)))
    const held = attempts.filter(({ status }) => status === 'fulfilled')
    await Promise.all(held.map(({ value }) => value.close()))
    expect(held.length).to.be.at.most(1)
  })
})
