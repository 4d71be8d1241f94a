import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import os from 'node:os'
import path from 'node:path'

export const CHECKOUT = path.resolve(import.meta.dirname, '../../..')

/** Everything that is downloaded or generated. It can be deleted at any time. */
export const CACHE = path.resolve(process.env.LAKEWIRE_CACHE ?? path.join(CHECKOUT, '.cache'))

/** Returns a folder of the cache, which `fill` fills unless an earlier run did so to the end. */
export async function cachedFolder(name: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  const folder = path.join(CACHE, name)
  const marker = path.join(folder, '.complete')
  if (!existsSync(marker)) {
    console.error(`Preparing ${name}...`)
    rmSync(folder, { recursive: true, force: true })
    mkdirSync(CACHE, { recursive: true })
    await fill(folder)
    writeFileSync(marker, '')
  }
  return folder
}

let scratchRoot: string | undefined

/** A new, empty folder that goes when this process ends. */
export function scratchFolder(name: string): string {
  if (!scratchRoot) {
    const root = (scratchRoot = realpathSync(mkdtempSync(path.join(os.tmpdir(), 'lakewire-conformance-'))))
    process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
  }
  return mkdtempSync(path.join(scratchRoot, `${name}-`))
}

export type Properties = Readonly<Record<string, string | number | boolean>>

export function writeProperties(file: string, properties: Properties): void {
  const lines = Object.entries(properties).map(([key, value]) => `${key}=${value}\n`)
  mkdirSync(path.dirname(file), { recursive: true })
  writeFileSync(file, lines.join(''))
}

/** Writes `<etc>/catalog/NAME.properties`, as Presto, Trino and Lakewire all read them. */
export function writeCatalogs(etc: string, catalogs: Readonly<Record<string, Properties>>): void {
  for (const [name, properties] of Object.entries(catalogs)) {
    writeProperties(path.join(etc, 'catalog', `${name}.properties`), properties)
  }
}
