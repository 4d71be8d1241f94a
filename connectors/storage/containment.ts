import path from 'node:path'
import { realLocation } from './local.js'
import { childOf, isLocal } from './storage.js'

/** Whether the location is the folder or lies below it, either as they are spelt or with their links resolved. */
export function liesIn(location: string, folder: string): boolean {
  const folders = spellingsOf(folder)
  return spellingsOf(location).some((inner) => folders.some((outer) => inner.startsWith(outer)))
}

const spellingsOf = (location: string) =>
  (isLocal(location) ? [location, realLocation(location)] : [location]).map(canonical)

/** One form for the ways to spell a folder, such as `file:/a`, `file:///a/` and `file://localhost/a`. */
const canonical = (location: string) =>
  childOf(path.posix.normalize(location.replace(/^file:(\/\/localhost)?/i, 'file:').replace(/^s3[an]?:/i, 's3:')), '')
