import { ByteBuffer } from '../../../../src/values/index.js'
import type { ListVector, StructVector, Vector } from '../../../../src/vector/index.js'
import { PlainValues } from './plain-values.js'
import type { Leaf, Node } from './schema.js'

/** What a leaf has gathered for its next column chunk. */
export class LeafBuffer {
  readonly definitions = new ByteBuffer(0)
  /** Stays empty outside lists. */
  readonly repetitions = new ByteBuffer(0)
  readonly values: PlainValues

  constructor(readonly leaf: Leaf) {
    this.values = new PlainValues(leaf.element.type!, leaf.type)
  }

  get size(): number {
    return this.definitions.length + this.repetitions.length + this.values.buffer.length
  }
}

/** The entries that every leaf below a field will have, as far as the fields above decide them. */
interface Entries {
  /** Each one's row in the field's vector, or `ENDED`. */
  readonly rows: Int32Array
  readonly definitions: Uint8Array
  readonly repetitions: Uint8Array
  /** How many lists lie above. */
  readonly depth: number
}

/** At a NULL or an empty list further up. */
const ENDED = -1

/** Takes some rows of a column apart into the levels and values of its leaves, a field at a time. */
export function shred(column: Node, vector: Vector, rows: Int32Array, buffers: readonly LeafBuffer[]): void {
  const zeros = new Uint8Array(rows.length)
  visit(column, vector, { rows, definitions: zeros, repetitions: zeros, depth: 0 })

  function visit(node: Node, vector: Vector, above: Entries): void {
    if (vector.kind === 'constant') {
      return visit(node, vector.value, { ...above, rows: above.rows.map((row) => Math.min(row, 0)) })
    }
    const entries = node.isOptional ? pastNulls(above, vector.nulls) : above
    if (node.kind === 'leaf') return append(buffers[node.leaf], vector, entries)
    const below = node.kind === 'list' ? intoLists(entries, vector as ListVector) : entries
    node.children.forEach((child, i) => visit(child, (vector as ListVector | StructVector).children[i], below))
  }
}

function pastNulls(entries: Entries, nulls: Uint8Array | undefined): Entries {
  const rows = entries.rows.slice()
  const definitions = entries.definitions.slice()
  for (let i = 0; i < rows.length; i++) {
    if (rows[i] === ENDED) continue
    if (nulls !== undefined && nulls[rows[i]] === 1) rows[i] = ENDED
    else definitions[i]++
  }
  return { ...entries, rows, definitions }
}

function intoLists(lists: Entries, { offsets }: ListVector): Entries {
  const lengthOf = (row: number) => (row === ENDED ? 0 : offsets[row + 1] - offsets[row])
  const count = lists.rows.reduce((sum, row) => sum + Math.max(1, lengthOf(row)), 0)
  const depth = lists.depth + 1
  const rows = new Int32Array(count).fill(ENDED)
  const definitions = new Uint8Array(count)
  const repetitions = new Uint8Array(count).fill(depth)
  for (let i = 0, at = 0; i < lists.rows.length; i++) {
    const length = lengthOf(lists.rows[i])
    repetitions[at] = lists.repetitions[i]
    if (length === 0) definitions[at++] = lists.definitions[i]
    for (let element = 0; element < length; element++, at++) {
      rows[at] = offsets[lists.rows[i]] + element
      definitions[at] = lists.definitions[i] + 1
    }
  }
  return { rows, definitions, repetitions, depth }
}

function append(buffer: LeafBuffer, vector: Vector, { rows, definitions, repetitions, depth }: Entries): void {
  buffer.definitions.append(definitions, 0, rows.length)
  if (depth > 0) buffer.repetitions.append(repetitions, 0, rows.length)
  const present = new Int32Array(rows.length)
  let count = 0
  for (let i = 0; i < rows.length; i++) if (rows[i] !== ENDED) present[count++] = rows[i]
  buffer.values.append(vector, present.subarray(0, count))
}
