import { expect } from 'chai'
import { setTimeout } from 'node:timers/promises'
import { loadRanges, openRanges, sizeOfRanges } from './ranges.js'
import { DIRTY_MEMORY, fileOf, NEVER_ABORTED } from './testing.js'

const MB = 2 ** 20

describe('ranges of a remote file', () => {
  const bytes = new Uint8Array(48 * MB)
  before(() => bytes.fill(1, 1000).fill(2, 5 * MB))

  it('are joined when near and cut when long', async () => {
    const file = fileOf(bytes)
    const ranges = [
      { offset: 2 * MB, length: 6 * MB },
      { offset: 1000, length: 10 },
      { offset: 4, length: 10 },
    ]
    const source = openRanges(await loadRanges(file, ranges, DIRTY_MEMORY, NEVER_ABORTED))
    expect(file.reads.flat()).to.eql([4, 1006, 2 * MB, 3 * MB, 5 * MB, 3 * MB])
    expect(sizeOfRanges(file, ranges)).to.equal(1006 + 6 * MB)
    expect([...source.borrow(999, 2), ...source.borrow(5 * MB - 1, 2)]).to.eql([0, 1, 1, 2])
  })

  it('are no longer written to once an aborted load has settled', async () => {
    const controller = new AbortController()
    const counts = { started: 0, written: 0 }
    async function read(_offset, _into, signal) {
      // The first gives up at once, and the others have bytes on the way.
      await setTimeout(counts.started++ === 0 ? 1 : 20)
      counts.written++
      signal.throwIfAborted()
    }
    const file = { ...fileOf(bytes), read }
    const loading = loadRanges(file, [{ offset: 0, length: 48 * MB }], DIRTY_MEMORY, controller.signal)
    controller.abort(new Error('cancelled'))
    expect(await loading.catch((error) => error)).to.equal(controller.signal.reason)
    expect(counts).to.eql({ started: 8, written: 8 })
  })

  it('are fetched eight at a time, and a failure stops the rest and waits for them', async () => {
    const counts = { started: 0, stopped: 0 }
    const failure = new Error('refused')
    async function read(offset, _into, signal) {
      counts.started++
      await setTimeout(offset === 0 ? 1 : 20)
      if (offset === 0) throw failure
      if (signal.aborted) counts.stopped++
    }
    const loading = loadRanges(
      { ...fileOf(bytes), read },
      [{ offset: 0, length: 48 * MB }],
      DIRTY_MEMORY,
      NEVER_ABORTED,
    )
    expect(await loading.catch((error) => error)).to.equal(failure)
    expect(counts).to.eql({ started: 8, stopped: 7 })
  })
})
