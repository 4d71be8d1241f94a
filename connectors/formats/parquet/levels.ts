import type { Allocator } from '../../../src/vector/index.js'
import { withRoom } from '../words.js'
import type { Position } from './fields.js'
import type { Hybrid } from './hybrid.js'

/** One leaf's repetition and definition levels for a batch, from which every field above it gets its shape. */
export class Levels {
  private repetitions = new Int32Array(0)
  private definitions = new Int32Array(0)
  private flags = new Uint8Array(0)
  private length = 0
  private leaf!: Position
  /** No entry so far is NULL, and the definitions have not been written out. Never so in a list. */
  private isAllDefined = true

  begin(leaf: Position): void {
    this.leaf = leaf
    this.length = 0
    this.isAllDefined = leaf.depth === 0
  }

  /** Comes before `appendDefinitions` of the same entries. */
  appendRepetitions(levels: Int32Array): void {
    this.repetitions = withRoom(this.repetitions, this.length, levels.length)
    this.repetitions.set(levels, this.length)
  }

  /** Returns how many of the `count` entries have a value. */
  appendDefinitions(from: Hybrid | undefined, count: number): number {
    const { length: start } = this
    const { defined } = this.leaf
    const end = (this.length += count)
    if (!from || (this.isAllDefined && from.skipRun(defined, count))) return count
    const definitions = (this.definitions = this.isAllDefined
      ? withRoom(this.definitions, 0, end).fill(defined, 0, start)
      : withRoom(this.definitions, start, count))
    this.isAllDefined = false
    from.read(definitions, start, count)
    let absent = 0
    for (let i = start; i < end; i++) absent += (definitions[i] - defined) >>> 31
    return count - absent
  }

  /** How many values the field has, and which of them are NULL. */
  rowsOf({ depth, placed, defined }: Position, memory: Allocator): { length: number; nulls: Uint8Array | undefined } {
    const { repetitions, definitions, length: entries } = this
    if (this.isAllDefined) return { length: entries, nulls: undefined }
    const flags = (this.flags = withRoom(this.flags, 0, entries))
    let length = 0
    if (this.leaf.depth === 0) for (; length < entries; length++) flags[length] = (definitions[length] - defined) >>> 31
    else {
      for (let i = 0; i < entries; i++) {
        if (repetitions[i] <= depth && definitions[i] >= placed) flags[length++] = (definitions[i] - defined) >>> 31
      }
    }
    if (!flags.subarray(0, length).includes(1)) return { length, nulls: undefined }
    const nulls = memory.allocate(Uint8Array, length)
    nulls.set(flags.subarray(0, length))
    return { length, nulls }
  }

  /** Where each of a field's `length` lists starts among its elements. */
  offsetsOf({ depth, placed, defined }: Position, length: number, memory: Allocator): Int32Array {
    const { repetitions, definitions, length: entries } = this
    const offsets = memory.allocate(Int32Array, length + 1)
    let elements = 0
    for (let i = 0, row = 0; i < entries; i++) {
      if (repetitions[i] <= depth && definitions[i] >= placed) offsets[row++] = elements
      if (repetitions[i] <= depth + 1 && definitions[i] > defined) elements++
    }
    offsets[length] = elements
    return offsets
  }
}
