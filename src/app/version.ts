import { readFileSync } from 'node:fs'

/** This module runs from `dist/src/app`. */
const manifest = new URL('../../../package.json', import.meta.url)

export const VERSION = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version
