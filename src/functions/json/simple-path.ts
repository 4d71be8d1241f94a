import { encodeText } from '../../values/index.js'
import type { JsonReader } from '../../values/json-reader.js'

/** The paths that Trino takes, such as `$.a[0]["b c"]`. They only go forward, so following one builds nothing. */

/** A step goes into an object by its text, and into an array if that text is a number. */
interface Step {
  readonly key: Uint8Array
  readonly index: number
}

export type SimplePath = readonly Step[]

const STEP = /\.([\p{L}\p{Nd}_:]+)|\[([\p{L}\p{Nd}_]+)\]|\["((?:[^"\\]|\\["\\])*)"\]/guy

export function parseSimplePath(path: string): SimplePath | undefined {
  const matches = [...path.slice(1).matchAll(STEP)]
  if (`$${matches.map(([written]) => written).join('')}` !== path) return undefined
  return matches.map(([, dotted, bare, quoted]) => {
    const key = dotted ?? bare ?? quoted.replace(/\\(.)/g, '$1')
    return { key: encodeText(key), index: /^\+?\d+$/.test(key) ? Number(key) : -1 }
  })
}

/** The reader must be at an array. */
export function seekElement(reader: JsonReader, index: number): boolean {
  for (let more = reader.enter(), i = 0; more; more = reader.nextElement(), i++) {
    if (i === index) return true
    reader.skip()
  }
  return false
}

function seekMember(reader: JsonReader, key: Uint8Array): boolean {
  for (let more = reader.enter(); more; more = reader.nextMember()) {
    reader.key()
    if (reader.textEquals(key)) return true
    reader.skip()
  }
  return false
}

/** Leaves the reader before the value that the path names, if there is one. */
export function seek(reader: JsonReader, path: SimplePath): boolean {
  for (const { key, index } of path) {
    const kind = reader.peek()
    if (!(kind === 'object' ? seekMember(reader, key) : kind === 'array' && seekElement(reader, index))) return false
  }
  return true
}

/** Checks the next token as far as Presto's parser does until it is asked for its text: of a string, only the quote. */
export function passToken(reader: JsonReader): void {
  const kind = reader.peek()
  if (kind === 'null' || kind === 'boolean' || kind === 'number') reader.skip()
}

/** Reads the next value, and counts its elements or members. */
export function countChildren(reader: JsonReader): number {
  const kind = reader.peek()
  if (kind !== 'array' && kind !== 'object') {
    passToken(reader)
    return 0
  }
  let count = 0
  for (let more = reader.enter(); more; more = kind === 'array' ? reader.nextElement() : reader.nextMember()) {
    if (kind === 'object') reader.key()
    reader.skip()
    count++
  }
  return count
}
