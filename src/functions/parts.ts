import { arrayLiteral, box, js, listOf, not, ZERO, type Code, type Emitter, type Value } from '../codegen/index.js'
import { holdsText } from '../types/index.js'
import { decodeText, type SqlValue } from '../values/index.js'

/** Boxing arrays and maps with a loop made for their vector, where `box` would look at the type of every part. */

export function boxWithParts(g: Emitter, value: Value): Code<SqlValue> {
  if (value.form !== 'nested' || value.type.kind === 'row') return box(g, value)
  const boxed = g.variable(js<SqlValue>`null`)
  g.when(not(value.isNull), () => {
    const list = listOf(g, value)
    g.set(boxed, js`new Array(${list.length})`)
    g.forRange(ZERO, list.length, (i) => {
      const part = (index: number) => boxPart(g, list.at(i, index))
      g.set(js<SqlValue>`${boxed}[${i}]`, value.type.kind === 'map' ? arrayLiteral([part(0), part(1)]) : part(0))
    })
  })
  return boxed
}

/** An element, or a map's key or value. */
export function boxPart(g: Emitter, part: Value): Code<SqlValue> {
  if (part.form !== 'bytes' || !holdsText(part.type)) return boxWithParts(g, part)
  const text = g.call(decodeRepeating, part.bytes, part.start, part.end)
  return part.isNull ? js`${part.isNull} ? null : ${text}` : text
}

const LONGEST_KEPT = 32
const SLOTS = 4096

/** ASCII only, so that a string's units are its bytes. */
const recent = Array<string>(SLOTS).fill('')

/** Tags and keys repeat, and recognizing a short text takes a fraction of the time that decoding it does. */
function decodeRepeating(bytes: Uint8Array, start: number, end: number): string {
  const length = end - start
  if (length > LONGEST_KEPT) return decodeText(bytes, start, end)
  let hash = 0
  let allBits = 0
  for (let i = start; i < end; i++) {
    hash = (Math.imul(hash, 31) + bytes[i]) | 0
    allBits |= bytes[i]
  }
  if (allBits >= 0x80) return decodeText(bytes, start, end)
  const slot = hash & (SLOTS - 1)
  const known = recent[slot]
  let isSame = known.length === length
  for (let i = 0; isSame && i < length; i++) isSame = known.charCodeAt(i) === bytes[start + i]
  return isSame ? known : (recent[slot] = decodeText(bytes, start, end))
}
