import { expect } from 'chai'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { type ErrorName, SqlError } from '../../src/errors/index.js'

/** Call in a `describe`: gives each of its tests an empty folder, and returns a function that makes paths in it. */
export function temporaryFolder(): (...names: string[]) => string {
  let folder: string
  beforeEach(() => void (folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'lakewire-')))))
  afterEach(() => fs.rmSync(folder, { recursive: true }))
  return (...names) => path.join(folder, ...names)
}

export function writeFile(file: string, content: string | Uint8Array): void {
  fs.mkdirSync(path.dirname(file), { recursive: true })
  fs.writeFileSync(file, content)
}

/** Returns the message, which must contain each of the mentions. */
export async function expectFailure(action: Promise<unknown>, code: ErrorName, ...mentions: string[]): Promise<string> {
  const error: unknown = await action.then(
    () => expect.fail(`expected ${code}`),
    (error) => error,
  )
  if (!(error instanceof SqlError)) throw error
  expect(error.code, error.message).to.equal(code)
  for (const mention of mentions) expect(error.message).to.contain(mention)
  return error.message
}
