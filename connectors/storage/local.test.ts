import { expect } from 'chai'
import fs from 'node:fs'
import { flatten } from '../hive/shared-listing.js'
import { expectFailure, temporaryFolder, writeFile } from '../testing/helpers.js'
import { LocalStorage } from './local.js'

describe('local storage', () => {
  const at = temporaryFolder()
  const url = (...names) => `file://${at(...names)}`
  const storage = () => new LocalStorage('lake', [at('allowed')])
  const list = (location, accept = (_name, _kind) => true) => flatten(storage().listFiles(location, accept))

  beforeEach(() => {
    writeFile(at('allowed/t/a'), 'abcdef')
    writeFile(at('allowed-not/secret'), 'x')
  })

  it('lists subfolders in order, across pages, and asks about every name', async () => {
    const many = Array.from({ length: 1001 }, (_, i) => `m/${1000 + i}`)
    for (const name of [...many, 'skip/b', 'z/skip', 'z/b %20']) writeFile(at('allowed/t', name), 'x')
    const files = await list(url('allowed/t/'), (name) => name !== 'skip')
    expect(files.map((file) => file.url)).to.eql(['a', ...many, 'z/b %20'].map((name) => url('allowed/t', name)))
    expect(await storage().listFolders(url('allowed/t'), (name) => name !== 'skip')).to.eql(['m', 'z'])
  })

  it('takes each spelling of a local URL, but no host', async () => {
    for (const start of ['file:', 'file://', 'FILE://localhost']) expect(await list(start + at('allowed'))).length(1)
    await expectFailure(list(`file:/${at('allowed')}`), 'HIVE_FILESYSTEM_ERROR', 'file:///absolute/path')
  })

  it('refuses what lies outside, whether or not it exists', async () => {
    for (const location of [url('allowed-not'), url('nothing'), `${url('allowed')}/../allowed-not`, url()]) {
      await expectFailure(list(location), 'PERMISSION_DENIED', location, '--allow-dir')
      await expectFailure(storage().inspect(location), 'PERMISSION_DENIED')
      await expectFailure(storage().createFolder(location), 'PERMISSION_DENIED')
    }
  })

  for (const target of ['allowed-not', 'allowed-not/secret']) {
    it(`refuses a link to ${target} at any depth`, async () => {
      fs.symlinkSync(at(target), at('allowed/t/link'))
      for (const top of ['allowed', 'allowed/t/link']) await expectFailure(list(url(top)), 'PERMISSION_DENIED', 'link')
      await expectFailure(storage().createFolder(url('allowed/t/link/new')), 'PERMISSION_DENIED')
    })
  }

  it('follows links that stay inside, and an allowed folder that is a link', async () => {
    fs.symlinkSync(at('allowed/t'), at('allowed/alias'))
    fs.symlinkSync(at('allowed'), at('door'))
    const files = await flatten(new LocalStorage('lake', [at('door')]).listFiles(url('allowed/alias'), () => true))
    expect(files.map(({ path }) => path)).to.eql([at('allowed/t/a')])
  })

  it('reports a cycle, a dangling link and a missing folder', async () => {
    fs.symlinkSync(at('allowed'), at('allowed/t/up'))
    await expectFailure(list(url('allowed')), 'HIVE_FILESYSTEM_ERROR', 'links to a folder that contains it')
    fs.rmSync(at('allowed/t/up'))
    fs.symlinkSync(at('allowed/gone'), at('allowed/t/dangling'))
    await expectFailure(list(url('allowed')), 'HIVE_FILE_NOT_FOUND', 'dangling')
    await expectFailure(list(url('allowed/gone')), 'HIVE_FILE_NOT_FOUND', 'Catalog lake', 'gone')
  })

  it('reads the version that it listed and no other', async () => {
    const [file] = await list(url('allowed'))
    const into = new Uint8Array(3)
    const { signal } = new AbortController()
    await file.read(2, into, signal)
    expect(Buffer.from(into).toString()).to.equal('cde')
    writeFile(at('allowed/t/a'), 'ABCDEFG')
    await expectFailure(file.read(2, into, signal), 'HIVE_CANNOT_OPEN_SPLIT', file.url, 'changed')
  })

  it('removes links but not their targets', async () => {
    fs.mkdirSync(at('allowed/u'))
    fs.symlinkSync(at('allowed/t'), at('allowed/u/inner'))
    fs.symlinkSync(at('allowed/t'), at('allowed/v'))
    for (const name of ['u', 'v']) await storage().removeFolder(url('allowed', name))
    expect(fs.readdirSync(at('allowed'), { recursive: true })).to.eql(['t', 't/a'])
  })
})
